// Shrinks a failing case in generations, cells and size.
#include "driver/support/system/console.hpp"
#include "driver/tasks/tester/verdict.hpp"

namespace tilelife::driver {
namespace {

constexpr double kSecondsToShrink = 30;
// A failure is counted over so many runs, unless a slow program has failed each of the first few.
constexpr int kRunsToCount = 20;
constexpr int kRunsToBeSteady = 4;
constexpr int kMostTriesOfOneCase = 12;
// On a narrower board a cell's neighbours are not all different, and programs fail for other reasons.
constexpr Coord kLeastSide = 3;

// One at a time, so that the runs cannot disturb each other. Returns false if it fails in none of several
// more.
bool fails_again(FailingCase& failing, Subject& subject) {
  const Stopwatch stopwatch;
  const auto is_steady = [&] {
    return !failing.comes_and_goes() &&
           (failing.outcome.was_stopped || (failing.runs >= kRunsToBeSteady && stopwatch.seconds() > 0.5));
  };
  for (; failing.runs < kRunsToCount && !is_steady() && stopwatch.seconds() < kSecondsToShrink;
       ++failing.runs) {
    if (subject.run(failing.test).failed()) ++failing.failures;
  }
  return failing.failures > 1 || !failing.comes_and_goes();
}

// The ways to lose so many empty lines of a side: from either end, from both so that the middle stays the
// middle, or from a gap.
std::vector<CellList> closed_up(const CellList& cells, Coord Point::*axis, Coord side, Coord cut) {
  if (cut != 0 && side - cut < kLeastSide) return {};
  if (cut == 0 || cells.empty()) return {cells};
  std::vector<Coord> taken(cells.size());
  std::ranges::transform(cells, taken.begin(), axis);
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

struct Shrinker {
  FailingCase best;
  Subject& subject;
  double patience;
  const Assignment& assignment = subject.request().assignment;
  int tries = best.comes_and_goes() ? std::min(3 * best.runs / best.failures, kMostTriesOfOneCase) : 1;
  CellList live = list_cells(*best.test.start);
  bool has_gained = true;
  Stopwatch stopwatch;

  void run() {
    while (std::exchange(has_gained, false)) {
      if (!assignment.generations) shorten();
      keep_what_is_near_the_fault();
      remove_cells();
      if (!assignment.board_wraps) move_toward_origin(&Point::x), move_toward_origin(&Point::y);
      if (!assignment.board_wraps || !assignment.sizes.empty()) continue;
      assignment.is_square ? narrow({1, 1}) : (narrow({1, 0}), narrow({0, 1}));
    }
  }

  [[nodiscard]] TestCase variant(const CellList& cells, std::optional<Size> size = {}) const {
    return assignment.make_case("", size.value_or(best.test.size()), cells, best.test.generations);
  }
  [[nodiscard]] bool has_time() const { return stopwatch.seconds() < kSecondsToShrink; }

  // Takes the first that fails in the same way, and returns its place.
  std::optional<std::size_t> take_first_failing(const std::vector<TestCase>& tests) {
    const auto fails = [this](const Outcome& outcome) {
      return outcome.kind == best.outcome.kind && outcome.was_silent == best.outcome.was_silent;
    };
    const auto is_enough = [&](const Outcome& outcome) { return fails(outcome) || !has_time(); };
    for (int attempt = 0; attempt < tries && !tests.empty() && has_time(); ++attempt) {
      const std::vector<Outcome> outcomes = subject.run_all(tests, is_enough, patience);
      const std::size_t found = std::ranges::find_if(outcomes, fails) - outcomes.begin();
      if (found == tests.size()) continue;
      best = {tests[found], outcomes[found]};
      live = list_cells(*best.test.start);
      has_gained = true;
      return found;
    }
    return std::nullopt;
  }

  // Finds a generation that is wrong after one that is right, and then starts as shortly before it as will
  // do.
  void shorten() {
    for (Generation passes = 0; passes + 1 < best.test.generations;) {
      const Generation middle = std::min(2 * passes + 1, (passes + best.test.generations) / 2);
      if (!take_first_failing({{"", best.test.start, middle}})) passes = middle;
    }
    std::vector<TestCase> later_starts;
    for (Generation left = 1; left < best.test.generations; left += (left + 1) / 2) {
      const Pattern later = TestCase{"", best.test.start, best.test.generations - left}.right_result();
      later_starts.push_back(assignment.make_case("", best.test.size(), list_cells(*later), left));
    }
    take_first_failing(later_starts);
  }

  // Only those within reach of a wrong cell should bear on it.
  void keep_what_is_near_the_fault() {
    const std::optional<Difference>& difference = best.outcome.difference;
    if (!difference || !difference->cells) return;
    const auto is_far = [&, reach = static_cast<Coord>(best.test.generations)](Coord distance, Coord side) {
      return std::abs(distance) > reach && (!assignment.board_wraps || side - std::abs(distance) > reach);
    };
    CellList near = live;
    std::erase_if(near, [&, size = best.test.size()](Point cell) {
      const Point apart = cell - difference->cells->first_wrong;
      return is_far(apart.x, size.width) || is_far(apart.y, size.height);
    });
    if (near != live) take_first_failing({variant(near)});
  }

  // Runs of cells in reading order, ever shorter.
  void remove_cells() {
    constexpr std::size_t kTriedAtOnce = 16;
    for (std::size_t length = std::bit_ceil(live.size()); length > 0; length /= 2) {
      for (std::size_t first = 0; first < live.size() && has_time();) {
        std::vector<TestCase> tests;
        for (std::size_t from = first; from < live.size() && tests.size() < kTriedAtOnce; from += length) {
          CellList rest = live;
          rest.erase(rest.begin() + from, rest.begin() + std::min(from + length, rest.size()));
          tests.push_back(variant(rest));
        }
        first += length * take_first_failing(tests).value_or(tests.size());
      }
    }
  }

  // Takes out empty columns, rows or both, a power of two at a time so that words stay in line.
  void narrow(Point direction) {
    for (Coord cut = std::bit_floor<Word>(std::max(best.test.size().width, best.test.size().height));
         cut > 0;) {
      const auto [width, height] = best.test.size();
      std::vector<TestCase> tests;
      for (const CellList& narrower : closed_up(live, &Point::x, width, direction.x * cut)) {
        for (const CellList& cells : closed_up(narrower, &Point::y, height, direction.y * cut))
          tests.push_back(variant(cells, Size{width - direction.x * cut, height - direction.y * cut}));
      }
      if (!take_first_failing(tests)) cut /= 2;
    }
  }

  void move_toward_origin(Coord Point::*axis) {
    for (Coord part = 1; part <= 16 && !live.empty() && assignment.keeps_position;) {
      Point step;
      step.*axis = -(box_around(live).corner().*axis / part);
      if (step == Point{} || !take_first_failing({variant(moved(live, step))})) part *= 2;
    }
  }
};

}  // namespace

// A hang is looked for with less patience, and what is found must then outlast the whole timeout.
FailingCase shrink_first_failure(const Verdict& verdict, Subject& subject) {
  FailingCase first = {verdict.suite[verdict.first_failure()], verdict.outcomes[verdict.first_failure()]};
  double slowest_pass = 0;
  for (const Outcome& outcome : verdict.outcomes) {
    if (outcome.kind == Outcome::Kind::kPassed) slowest_pass = std::max(slowest_pass, outcome.seconds);
  }
  if (!fails_again(first, subject)) return first;
  if ((first.outcome.was_stopped || first.outcome.was_silent) && slowest_pass == 0) return first;
  const bool hangs = first.outcome.kind == Outcome::Kind::kTimeout;
  Shrinker shrinker = {
      first, subject,
      hangs ? 0.1 + 3 * slowest_pass : 1 + 20 * std::max(first.outcome.seconds, slowest_pass)};
  shrinker.run();
  FailingCase& smallest = shrinker.best;
  if (&*smallest.test.start == &*first.test.start && smallest.test.generations == first.test.generations)
    return first;
  if (hangs) smallest.outcome = subject.run(smallest.test);
  return smallest.outcome.failed() && fails_again(smallest, subject) ? smallest : first;
}

}  // namespace tilelife::driver
