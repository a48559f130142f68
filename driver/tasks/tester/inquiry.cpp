#include "driver/tasks/tester/inquiry.hpp"

#include <fmt/format.h>

#include <map>

#include "driver/support/system/stopping.hpp"
#include "driver/tasks/check/diagnosis.hpp"

namespace tilelife::driver {
namespace {

// Several words wide. Its height is cut evenly by most numbers of threads, and never into a power of two.
constexpr Size kTellingSize = {200, 120};
constexpr Generation kLongestRunOfSoups = 8;
constexpr std::size_t kFewestSoups = 6;
constexpr std::size_t kMostSoups = 60;
constexpr std::uint64_t kEnoughWrongCells = 3000;

struct Trait {
  std::string words;  // to follow "the cases"
  std::vector<bool> has;
};

// Tests of one number that all the failing cases pass.
void add_traits(std::string_view name, const std::vector<Coord>& values, const std::vector<bool>& fails,
                bool is_count, std::vector<Trait>& traits) {
  const auto add = [&](const std::string& words, const auto& test) {
    Trait& trait = traits.emplace_back(Trait{fmt::format("whose {} is {}", name, words)});
    std::ranges::transform(values, std::back_inserter(trait.has), test);
  };
  Box range;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (fails[i]) range.include(Point{values[i], 0});
  }
  add(fmt::format("{} or more", range.left), [&](Coord value) { return value >= range.left; });
  add(fmt::format("{} or less", range.right), [&](Coord value) { return value <= range.right; });
  for (const Coord factor : {2, 3, 4, 8, 16, 32, 64}) {
    if (!is_count) break;
    add(factor == 2 ? "even" : fmt::format("a multiple of {}", factor),
        [&](Coord value) { return value % factor == 0; });
    add(factor == 2 ? "odd" : fmt::format("not a multiple of {}", factor),
        [&](Coord value) { return value % factor != 0; });
  }
}

std::vector<Trait> traits_of(const std::vector<const TestCase*>& cases, const std::vector<bool>& fails) {
  std::vector<Trait> traits;
  const auto add = [&](std::string_view name, bool is_count, const auto& value_of) {
    std::vector<Coord> values;
    values.reserve(cases.size());
    for (const TestCase* test : cases) values.push_back(static_cast<Coord>(value_of(*test)));
    add_traits(name, values, fails, is_count, traits);
  };
  add("number of generations", true, [](const TestCase& test) { return test.generations; });
  const bool is_board = cases[0]->start->rule().topology().is_board;
  add("width", is_board, [](const TestCase& test) { return test.size().width; });
  add("height", is_board, [](const TestCase& test) { return test.size().height; });
  add("longer side", false,
      [](const TestCase& test) { return std::max(test.size().width, test.size().height); });
  add("population", false, [](const TestCase& test) { return test.start->summary().population; });
  if (is_board) {
    add("shorter side", false,
        [](const TestCase& test) { return std::min(test.size().width, test.size().height); });
    add("difference of sides", false,
        [](const TestCase& test) { return std::abs(test.size().width - test.size().height); });
    add("area", false, [](const TestCase& test) { return test.size().width * test.size().height; });
    return traits;
  }
  std::map<const TestCase*, Box> visited;
  for (const TestCase* test : cases) {
    Box& box = visited[test] = test->start->summary().bounds;
    box.include(test->right_result()->summary().bounds);
    if (box.empty()) box = Box::at({}, 1, 1);
  }
  add("least x", false, [&](const TestCase& test) { return visited[&test].left; });
  add("least y", false, [&](const TestCase& test) { return visited[&test].top; });
  add("least coordinate", false,
      [&](const TestCase& test) { return std::min(visited[&test].left, visited[&test].top); });
  add("furthest coordinate from 0", false, [&](const TestCase& test) {
    const Box& box = visited[&test];
    return std::max({-box.left, -box.top, box.right, box.bottom});
  });
  return traits;
}

class Inquiry {
 public:
  explicit Inquiry(Subject& subject) : subject_(subject), assignment_(subject.request().assignment) {}

  // Nothing unless some are wrong. Where the wrong cells are few, it takes more soups to show their ways.
  std::vector<Observation> observe_soups(Size size, const Box& box, Generation generations) {
    std::vector<Observation> observations;
    const Stopwatch stopwatch;
    std::uint64_t wrong = 0;
    while (observations.empty() || (wrong < kEnoughWrongCells && observations.size() < kMostSoups &&
                                    stopwatch.seconds() < (wrong == 0 ? 1 : 6))) {
      std::vector<TestCase> soups;
      for (std::size_t i = 0; i < kFewestSoups; ++i)
        soups.push_back(assignment_.make_case(
            "", size, assignment_.soup(box, 0.3 + 0.1 * (i % 3), 1'000'000 + ++soups_made_), generations));
      for (Observation& one : observe(soups)) {
        if (one.difference) wrong += one.difference->cells ? one.difference->cells->wrong : kEnoughWrongCells;
        observations.push_back(std::move(one));
      }
      if (observations.empty()) break;
    }
    return wrong == 0 ? std::vector<Observation>() : observations;
  }

  // Those that end with a result.
  std::vector<Observation> observe(std::span<const TestCase> tests) {
    const auto was_stopped = std::mem_fn(&Outcome::was_stopped);
    std::vector<Outcome> outcomes = subject_.run_all(tests, was_stopped);
    std::vector<Observation> observations;
    for (std::size_t i = 0; i < tests.size(); ++i) {
      if (outcomes[i].kind != Outcome::Kind::kPassed && outcomes[i].kind != Outcome::Kind::kWrong) continue;
      observations.push_back({tests[i].start, tests[i].generations, std::move(outcomes[i].difference),
                              is_right_before(tests[i])});
    }
    return observations;
  }

  bool is_right_before(const TestCase& test) {
    return test.generations == 1 ||
           (!assignment_.generations && passes({"", test.start, test.generations - 1}));
  }
  bool passes(const TestCase& test) { return !subject_.run(test).failed(); }

 private:
  Subject& subject_;
  const Assignment& assignment_;
  std::uint64_t soups_made_ = 0;
};

}  // namespace

// The trait must be far from chance, and most cases that have it must fail. A few trivial cases pass whatever
// is wrong.
std::optional<std::string> find_common_trait(std::span<const TestCase> suite,
                                             std::span<const Outcome> outcomes) {
  std::vector<const TestCase*> cases;
  std::vector<bool> fails;
  for (std::size_t i = 0; i < suite.size(); ++i) {
    if (outcomes[i].kind != Outcome::Kind::kNotRun)
      cases.push_back(&suite[i]), fails.push_back(outcomes[i].failed());
  }
  const auto all = std::ssize(cases);
  const auto failing = std::ranges::count(fails, true);
  std::optional<std::string> best;
  long fewest = all;
  for (const auto& [words, has] : traits_of(cases, fails)) {
    const auto having = std::ranges::count(has, true);
    const bool is_telling = failing == having || (10 * failing >= 7 * having && 5 * having <= 4 * all);
    double chance = 1;
    for (long i = 0; i < failing; ++i)
      chance *= static_cast<double>(having - i) / static_cast<double>(all - i);
    if (having >= fewest || !std::ranges::equal(fails, has, std::less_equal()) || !is_telling ||
        chance > 1e-4)
      continue;
    fewest = having;
    best = fmt::format("it fails {} {} cases {}, and none of the other {}",
                       failing == having ? "all" : fmt::format("{} of the", failing), having, words,
                       all - having);
  }
  return best;
}

std::vector<std::string> inquire(const FailingCase& smallest, const TestCase& largest, Subject& subject) {
  const Assignment& assignment = subject.request().assignment;
  const TestCase& test = smallest.test;
  const Difference& difference = *smallest.outcome.difference;
  Inquiry inquiry(subject);
  std::vector<std::string> findings;
  const bool was_right_before = !smallest.comes_and_goes() && inquiry.is_right_before(test);
  if (was_right_before && test.generations > 1) {
    findings.push_back(
        fmt::format("it is right at generation {}, and wrong at {}", test.generations - 1, test.generations));
    const Pattern before = TestCase{"", test.start, test.generations - 1}.right_result();
    if (inquiry.passes(assignment.make_case("", test.size(), list_cells(*before), 1)))
      findings.back() +=
          "; yet it gets that step right if it starts there, so the fault lies in what it carries from one "
          "generation to the next";
  }

  // Soups show more than the smallest case does, if they go wrong too.
  std::vector<std::pair<Size, Point>> grounds;
  if (assignment.sizes.empty())
    grounds.emplace_back(assignment.allowing(kTellingSize),
                         assignment.board_wraps ? Point{} : Point{-100, -60});
  if (assignment.board_wraps) grounds.insert(grounds.end(), {{largest.size(), {}}, {test.size(), {}}});
  if (!assignment.board_wraps && difference.cells)
    grounds.emplace_back(Size{60, 40}, difference.cells->first_wrong - Point{30, 20});
  std::vector<Observation> observations;
  std::string where = "in the smallest case";
  for (const auto& [size, corner] : grounds) {
    if (!observations.empty() || test.generations > kLongestRunOfSoups) break;
    observations = inquiry.observe_soups(size, Box::at(corner, size.width, size.height), test.generations);
    if (!observations.empty()) where = fmt::format("on soups of {}x{}", size.width, size.height);
  }
  if (observations.empty()) {
    Difference own = difference;
    // A mistake that moves or delays whole results would have shown on soups, and could fit so small a case
    // by chance.
    if (test.generations <= kLongestRunOfSoups) own.fits = nullptr;
    observations = {{test.start, test.generations, own, was_right_before}};
  }
  const tiles::Topology& grid = observations[0].start->rule().topology();
  for (const std::string& finding :
       diagnose(observations, grid.is_board ? grid.box() : Box{}, Allowance({.interrupt = stop_token()})))
    findings.push_back(where + ", " + finding);
  return findings;
}

}  // namespace tilelife::driver
