// Gathers the evidence for a diagnosis: from the suite, and from further runs.
#include <fmt/format.h>

#include "driver/support/system/stopping.hpp"
#include "driver/tasks/check/diagnosis.hpp"
#include "driver/tasks/tester/verdict.hpp"

namespace tilelife::driver {
namespace {

// Several words wide. Its height is cut evenly by most numbers of threads, and never into a power of two.
constexpr Size kTellingSize = {200, 120};
constexpr Generation kLongestRunOfSoups = 8;
constexpr int kSoupsAtOnce = 6;
constexpr int kMostSoups = 60;
constexpr std::uint64_t kEnoughWrongCells = 3000;

struct Measure {
  std::string_view name;
  Coord value;
  bool may_be_divided = false;  // so its factors may matter
};

// The same kinds for all cases of a suite.
std::vector<Measure> measures_of(const TestCase& test) {
  const auto [width, height] = test.size();
  const bool is_board = test.start->rule().topology().is_board;
  std::vector<Measure> all = {{"number of generations", static_cast<Coord>(test.generations), true},
                              {"width", width, is_board},
                              {"height", height, is_board},
                              {"longer side", std::max(width, height)},
                              {"population", static_cast<Coord>(test.start->summary().population)}};
  if (is_board) {
    all.insert(all.end(), {{"shorter side", std::min(width, height)},
                           {"difference of sides", std::abs(width - height)},
                           {"area", width * height}});
    return all;
  }
  Box box = test.start->summary().bounds;
  box.include(test.right_result()->summary().bounds);
  if (box.empty()) box = Box::at({}, 1, 1);
  all.insert(all.end(),
             {{"least x", box.left},
              {"least y", box.top},
              {"least coordinate", std::min(box.left, box.top)},
              {"furthest coordinate from 0", std::max({-box.left, -box.top, box.right, box.bottom})}});
  return all;
}

// A trait that all failing cases have must be far from chance, and most cases that have it must fail. A few
// trivial cases pass whatever is wrong.
bool is_telling_trait(long failing, long having, long all) {
  double chance = 1;
  for (long i = 0; i < failing; ++i) chance *= static_cast<double>(having - i) / static_cast<double>(all - i);
  return chance <= 1e-4 && (failing == having || (10 * failing >= 7 * having && 5 * having <= 4 * all));
}

// What best sets the failing cases apart, such as their width. Empty if nothing does.
std::string find_common_trait(const Verdict& verdict) {
  const std::vector<Measure> kinds = measures_of(verdict.suite[0]);
  std::vector<std::vector<Coord>> values(kinds.size());
  std::vector<std::vector<Coord>> failing(kinds.size());
  for (std::size_t i = 0; i < verdict.suite.size(); ++i) {
    if (verdict.outcomes[i].kind == Outcome::Kind::kNotRun) continue;
    for (std::size_t kind = 0; const Measure& measure : measures_of(verdict.suite[i])) {
      if (verdict.outcomes[i].failed()) failing[kind].push_back(measure.value);
      values[kind++].push_back(measure.value);
    }
  }
  const long all = std::ssize(values[0]);
  const long failures = std::ssize(failing[0]);
  long fewest = all;
  std::string best;
  const auto consider = [&](std::size_t kind, const std::string& trait, const auto& has) {
    const long having = std::ranges::count_if(values[kind], has);
    if (having >= fewest || !std::ranges::all_of(failing[kind], has) ||
        !is_telling_trait(failures, having, all))
      return;
    fewest = having;
    best = fmt::format("it fails {} {} cases whose {} is {}, and none of the other {}",
                       failures == having ? "all" : fmt::format("{} of the", failures), having,
                       kinds[kind].name, trait, all - having);
  };
  for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
    const auto range = std::ranges::minmax(failing[kind]);
    consider(kind, fmt::format("{} or more", range.min), [&](Coord value) { return value >= range.min; });
    consider(kind, fmt::format("{} or less", range.max), [&](Coord value) { return value <= range.max; });
    if (!kinds[kind].may_be_divided) continue;
    for (const Coord factor : {2, 3, 4, 8, 16, 32, 64}) {
      const std::string multiple = fmt::format("a multiple of {}", factor);
      consider(kind, factor == 2 ? "even" : multiple, [&](Coord value) { return value % factor == 0; });
      consider(kind, factor == 2 ? "odd" : "not " + multiple,
               [&](Coord value) { return value % factor != 0; });
    }
  }
  return best;
}

bool is_right_before(const TestCase& test, Subject& subject) {
  return test.generations == 1 || (!subject.request().assignment.generations &&
                                   !subject.run({"", test.start, test.generations - 1}).failed());
}

// Nothing unless some are wrong. Where the wrong cells are few, it takes more soups to show their ways.
std::vector<Observation> observe_soups(const Box& box, Generation generations, Subject& subject) {
  const Assignment& assignment = subject.request().assignment;
  const Stopwatch stopwatch;
  std::vector<Observation> observations;
  std::uint64_t wrong = 0;
  for (int made = 0;
       made < kMostSoups && wrong < kEnoughWrongCells && stopwatch.seconds() < (wrong == 0 ? 1 : 6);) {
    std::vector<TestCase> soups;
    for (; soups.size() < kSoupsAtOnce; ++made) {
      const CellList cells = assignment.soup(box, 0.3 + 0.1 * (made % 3), 1'000'001 + made);
      soups.push_back(assignment.make_case("", {box.width(), box.height()}, cells, generations));
    }
    for (std::size_t i = 0; const Outcome& outcome : subject.run_all(soups, &Outcome::was_stopped)) {
      const TestCase& soup = soups[i++];
      const std::optional<Difference>& difference = outcome.difference;
      if (difference) wrong += difference->cells ? difference->cells->wrong : kEnoughWrongCells;
      if (difference || outcome.kind == Outcome::Kind::kPassed)
        observations.push_back({soup.start, soup.generations, difference, is_right_before(soup, subject)});
    }
    if (observations.empty()) break;
  }
  return wrong == 0 ? std::vector<Observation>() : observations;
}

// Where soups may go wrong too, with the most telling first.
std::vector<Box> places_for_soups(const TestCase& smallest, const Difference& difference,
                                  const Verdict& verdict) {
  const Assignment& assignment = verdict.request.assignment;
  const auto box_of = [](Size size) { return Box::at({}, size.width, size.height); };
  std::vector<Box> boxes;
  if (assignment.sizes.empty()) boxes = {box_of(assignment.allowing(kTellingSize))};
  if (!assignment.board_wraps) {
    boxes[0] = boxes[0].moved({-kTellingSize.width / 2, -kTellingSize.height / 2});
    if (difference.cells) boxes.push_back(Box::at(difference.cells->first_wrong - Point{30, 20}, 60, 40));
    return boxes;
  }
  Size largest = {};
  for (std::size_t i = 0; i < verdict.suite.size(); ++i) {
    const Size size = verdict.suite[i].size();
    if (verdict.outcomes[i].difference &&
        std::min(size.width, size.height) >= std::min(largest.width, largest.height))
      largest = size;
  }
  boxes.insert(boxes.end(), {box_of(largest), box_of(smallest.size())});
  return boxes;
}

Findings diagnose_wrong_result(const FailingCase& smallest, Difference difference, const Verdict& verdict,
                               Subject& subject) {
  const TestCase& test = smallest.test;
  const Generation last = test.generations;
  Findings findings;
  const bool was_right_before = !smallest.comes_and_goes() && is_right_before(test, subject);
  if (was_right_before && last > 1) {
    findings = {fmt::format("it is right at generation {}, and wrong at {}", last - 1, last)};
    const CellList before = list_cells(*TestCase{"", test.start, last - 1}.right_result());
    if (!subject.run(verdict.request.assignment.make_case("", test.size(), before, 1)).failed())
      findings[0] +=
          "; yet it gets that step right if it starts there, so the fault lies in what it carries from one "
          "generation to the next";
  }
  const auto add_findings = [&](const std::string& where, const std::vector<Observation>& observations) {
    const tiles::Topology& grid = observations[0].start->rule().topology();
    const Allowance allowance({.interrupt = stop_token()});
    for (const std::string& finding : diagnose(observations, grid.is_board ? grid.box() : Box{}, allowance))
      findings.push_back(where + finding);
    return findings;
  };
  // Soups show more than the smallest case does, if they go wrong too.
  if (last <= kLongestRunOfSoups) {
    for (const Box& box : places_for_soups(test, difference, verdict)) {
      if (const auto soups = observe_soups(box, last, subject); !soups.empty())
        return add_findings(fmt::format("on soups of {}x{}, ", box.width(), box.height()), soups);
    }
    // A mistake that moves or delays whole results would have shown on those, and could fit so small a case
    // by chance.
    difference.fits = nullptr;
  }
  return add_findings("in the smallest case, ", {{test.start, last, difference, was_right_before}});
}

}  // namespace

Findings inquire_into(const FailingCase& smallest, const Verdict& verdict, Subject& subject) {
  const std::optional<Difference>& difference = smallest.outcome.difference;
  Findings findings =
      difference ? diagnose_wrong_result(smallest, *difference, verdict, subject) : Findings();
  if (smallest.comes_and_goes()) {
    findings.insert(findings.begin(),
                    fmt::format("the failure comes and goes: this case failed {} of {} runs",
                                smallest.failures, smallest.runs));
    if (smallest.failures == 1 && verdict.request.jobs > 1)
      findings[0] += ". Only that one was beside other runs; if they share a file, try -j 1";
  }
  if (const std::string trait = find_common_trait(verdict); !trait.empty()) findings.push_back(trait);
  return findings;
}

}  // namespace tilelife::driver
