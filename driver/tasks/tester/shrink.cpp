#include "driver/tasks/tester/shrink.hpp"

#include "driver/support/system/console.hpp"

namespace tilelife::driver {
namespace {

constexpr double kSecondsToShrink = 30;
// A failure is counted over so many runs, unless a slow program has failed each of the first few.
constexpr int kRunsToCount = 20;
constexpr int kRunsToBeSteady = 4;
constexpr int kMostTriesOfOneCase = 12;
// On a narrower board a cell's neighbours are not all different, and programs fail for other reasons.
constexpr Coord kLeastSide = 3;

// One at a time, so that the runs cannot disturb each other.
void count_failures(FailingCase& failing, Subject& subject) {
  const Stopwatch stopwatch;
  const auto is_steady = [&] {
    return !failing.comes_and_goes() &&
           (failing.outcome.was_stopped || (failing.runs >= kRunsToBeSteady && stopwatch.seconds() > 0.5));
  };
  while (failing.runs < kRunsToCount && !is_steady() && stopwatch.seconds() < kSecondsToShrink) {
    ++failing.runs;
    if (subject.run(failing.test).failed()) ++failing.failures;
  }
}

// The ways to lose so many empty lines of a side: from either end, from both so that the middle stays the
// middle, or from a gap.
std::vector<CellList> closed_up(const CellList& cells, Coord Point::*axis, Coord side, Coord cut) {
  if (cut != 0 && side - cut < kLeastSide) return {};
  if (cut == 0 || cells.empty()) return {cells};
  std::vector<Coord> taken(cells.size());
  std::ranges::transform(cells, taken.begin(), std::mem_fn(axis));
  std::ranges::sort(taken);
  std::vector<CellList> ways;
  const auto move_back = [&](Coord after, Coord by) {
    for (Point& cell : ways.emplace_back(cells)) cell.*axis -= cell.*axis > after ? by : 0;
  };
  const Coord room_after = side - 1 - taken.back();
  if (room_after >= cut) move_back(0, 0);
  if (taken[0] >= cut) move_back(-1, cut);
  if (cut > 1 && std::min(taken[0], room_after) >= cut / 2) move_back(-1, cut / 2);
  const auto gap = std::ranges::adjacent_find(taken, [&](Coord a, Coord b) { return b - a > cut; });
  if (gap != taken.end()) move_back(*gap, cut);
  return ways;
}

class Shrinker {
 public:
  Shrinker(const FailingCase& first, Subject& subject, double patience)
      : subject_(subject),
        assignment_(subject.request().assignment),
        best_(first),
        cells_(list_cells(*first.test.start)),
        patience_(patience),
        tries_(first.comes_and_goes() ? std::min(3 * first.runs / first.failures, kMostTriesOfOneCase) : 1) {}

  FailingCase run() && {
    for (std::uint64_t before = ~std::uint64_t{0}; std::exchange(before, gains_) != gains_;) {
      if (!assignment_.generations) shorten();
      keep_what_is_near_the_fault();
      remove_cells();
      if (!assignment_.board_wraps) move_toward_origin(&Point::x), move_toward_origin(&Point::y);
      if (!assignment_.board_wraps || !assignment_.sizes.empty()) continue;
      assignment_.is_square ? narrow({1, 1}) : (narrow({1, 0}), narrow({0, 1}));
    }
    return std::move(best_);
  }

 private:
  [[nodiscard]] TestCase variant(const CellList& cells, std::optional<Size> size = {},
                                 std::optional<Generation> generations = {}) const {
    return assignment_.make_case(best_.test.name, size.value_or(best_.test.size()), cells,
                                 generations.value_or(best_.test.generations));
  }
  [[nodiscard]] bool has_time() const { return stopwatch_.seconds() < kSecondsToShrink; }
  // Takes the first that fails in the same way, and returns its place.
  std::optional<std::size_t> take_first_failing(const std::vector<TestCase>& tests);

  void shorten();
  void keep_what_is_near_the_fault();
  void remove_cells();
  void narrow(Point direction);
  void move_toward_origin(Coord Point::*axis);

  Subject& subject_;
  const Assignment& assignment_;
  FailingCase best_;
  CellList cells_;  // of that
  double patience_;
  int tries_;
  std::uint64_t gains_ = 0;
  Stopwatch stopwatch_;
};

std::optional<std::size_t> Shrinker::take_first_failing(const std::vector<TestCase>& tests) {
  const auto fails = [this](const Outcome& outcome) {
    return outcome.kind == best_.outcome.kind && outcome.was_silent == best_.outcome.was_silent;
  };
  for (int attempt = 0; attempt < tries_ && !tests.empty() && has_time(); ++attempt) {
    std::vector<Outcome> outcomes = subject_.run_all(
        tests, [&](const Outcome& outcome) { return fails(outcome) || !has_time(); }, patience_);
    const std::size_t found = std::ranges::find_if(outcomes, fails) - outcomes.begin();
    if (found == tests.size()) continue;
    best_ = {tests[found], std::move(outcomes[found])};
    cells_ = list_cells(*best_.test.start);
    ++gains_;
    return found;
  }
  return std::nullopt;
}

// Finds a generation that is wrong after one that is right, and then starts as shortly before it as will do.
void Shrinker::shorten() {
  for (Generation passes = 0; passes + 1 < best_.test.generations;) {
    const Generation middle = std::min(2 * passes + 1, (passes + best_.test.generations) / 2);
    if (!take_first_failing({variant(cells_, {}, middle)})) passes = middle;
  }
  std::vector<TestCase> later_starts;
  for (Generation left = 1; left < best_.test.generations; left += (left + 1) / 2) {
    const Pattern later = variant(cells_, {}, best_.test.generations - left).right_result();
    later_starts.push_back(variant(list_cells(*later), {}, left));
  }
  take_first_failing(later_starts);
}

// Only those within reach of a wrong cell should bear on it.
void Shrinker::keep_what_is_near_the_fault() {
  const std::optional<Difference>& difference = best_.outcome.difference;
  if (!difference || !difference->cells) return;
  const Size size = best_.test.size();
  const auto is_near = [&](Coord distance, Coord side) {
    const auto reach = static_cast<Coord>(best_.test.generations);
    return std::abs(distance) <= reach || (assignment_.board_wraps && side - std::abs(distance) <= reach);
  };
  CellList near;
  std::ranges::copy_if(cells_, std::back_inserter(near), [&](Point cell) {
    const Point apart = cell - difference->cells->first_wrong;
    return is_near(apart.x, size.width) && is_near(apart.y, size.height);
  });
  if (near.size() < cells_.size()) take_first_failing({variant(near)});
}

// Runs of cells in reading order, ever shorter.
void Shrinker::remove_cells() {
  constexpr std::size_t kTriedAtOnce = 16;
  for (std::size_t length = std::bit_ceil(cells_.size()); length > 0; length /= 2) {
    for (std::size_t first = 0; first < cells_.size() && has_time();) {
      std::vector<TestCase> tests;
      for (std::size_t from = first; from < cells_.size() && tests.size() < kTriedAtOnce; from += length) {
        CellList rest = cells_;
        rest.erase(rest.begin() + from, rest.begin() + std::min(from + length, rest.size()));
        tests.push_back(variant(rest));
      }
      first += length * take_first_failing(tests).value_or(tests.size());
    }
  }
}

// Takes out empty columns, rows or both, a power of two at a time so that words stay in line.
void Shrinker::narrow(Point direction) {
  for (auto cut = static_cast<Coord>(
           std::bit_floor<Word>(std::max(best_.test.size().width, best_.test.size().height)));
       cut > 0;) {
    const Size size = best_.test.size();
    const Size smaller = {size.width - direction.x * cut, size.height - direction.y * cut};
    std::vector<TestCase> tests;
    for (const CellList& narrower : closed_up(cells_, &Point::x, size.width, direction.x * cut)) {
      for (const CellList& cells : closed_up(narrower, &Point::y, size.height, direction.y * cut))
        tests.push_back(variant(cells, smaller));
    }
    if (!take_first_failing(tests)) cut /= 2;
  }
}

void Shrinker::move_toward_origin(Coord Point::*axis) {
  for (Coord part = 1; part <= 16 && !cells_.empty() && assignment_.keeps_position;) {
    Point step;
    step.*axis = -(box_around(cells_).corner().*axis / part);
    if (step == Point{} || !take_first_failing({variant(moved(cells_, step))})) part *= 2;
  }
}

}  // namespace

// A hang is looked for with less patience, and what is found must then outlast the whole timeout.
FailingCase shrink(FailingCase first, Subject& subject, std::optional<double> slowest_pass) {
  count_failures(first, subject);
  if (first.failures == 1 && first.comes_and_goes()) return first;
  if ((first.outcome.was_stopped || first.outcome.was_silent) && !slowest_pass) return first;
  const bool hangs = first.outcome.kind == Outcome::Kind::kTimeout;
  const double patience =
      hangs ? 0.1 + 3 * *slowest_pass : 1 + 20 * std::max(first.outcome.seconds, slowest_pass.value_or(0));
  FailingCase smallest = Shrinker(first, subject, patience).run();
  if (&*smallest.test.start == &*first.test.start && smallest.test.generations == first.test.generations)
    return first;
  if (hangs) smallest.outcome = subject.run(smallest.test);
  if (!smallest.outcome.failed()) return first;
  count_failures(smallest, subject);
  return smallest.failures == 1 && smallest.comes_and_goes() ? first : smallest;
}

}  // namespace tilelife::driver
