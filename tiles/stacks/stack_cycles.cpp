#include "tiles/stacks/stack_cycles.hpp"

#include <map>

#include "tiles/stacks/stack_lanes.hpp"

namespace tilelife::tiles {
namespace {

using Cycles = std::vector<std::optional<BoardCycle>>;

// An engine would begin again, and run each board several times over.
constexpr int kCostOfSearchByEngine = 8;

// Waits for each board to come back to a mark, which moves up now and then, as in Brent's method. Gives the
// periods. Each board of `stack` is left at its `settled_at`, which so far is only known not to be too late.
Cycles find_periods(BoardStack& stack, Generation last_start, Generation longest_period) {
  Cycles cycles(stack.count(), BoardCycle());
  StackLanes lanes(stack);
  BoardSet sought = lanes.all_boards();
  BoardStack last_mark = stack;
  // A glider circles a square torus in so long.
  const Generation shortest_wait =
      4 * std::max(stack.rule().topology().width, stack.rule().topology().height);
  for (Generation age = 0, last_wait = 0;; age += last_wait) {
    const Generation wait =
        age < last_start ? std::min(std::max(shortest_wait, age / 8), last_start - age) : longest_period;
    const StackLanes mark = lanes;
    for (Generation period = 1; period <= wait; ++period) {
      if (!BoardStack::pays(stack.rule().topology(), sought.count * kCostOfSearchByEngine, stack.options())) {
        std::ranges::replace(cycles, 0U, std::nullopt, [](const auto& cycle) { return cycle->period; });
        return cycles;
      }
      lanes.step(1);
      for (const int board : lanes.take_equal(mark, sought)) {
        // Had the board been in its cycle at the last mark, so long a wait would have shown it.
        const bool settled_since = period <= last_wait;
        if (settled_since) stack.copy(board, last_mark);
        cycles[board] = {settled_since ? age - last_wait : 0, period};
      }
    }
    if (age == last_start) return cycles;
    mark.store(last_mark);
    last_wait = wait;
  }
}

}  // namespace

// Each board runs beside a copy that is one period ahead, until the two meet.
Cycles find_cycles(BoardStack& stack, Generation last_start, Generation longest_period) {
  Cycles cycles = find_periods(stack, last_start, longest_period);
  std::map<Generation, std::vector<int>> boards_by_period;
  for (int board = 0; board < stack.count(); ++board)
    boards_by_period[cycles[board].value_or(BoardCycle()).period].push_back(board);

  // A board with no period is its own copy, and so meets it at once.
  StackLanes behind(stack);
  BoardStack all = stack;
  StackLanes runner = behind;
  for (Generation done = 0; const auto& [period, boards] : boards_by_period) {
    runner.step(period - std::exchange(done, period));
    runner.store(all);
    for (const int board : boards) stack.copy(board, all);
  }

  StackLanes ahead(stack);
  BoardSet apart = ahead.all_boards();
  for (Generation later = 0; apart.count != 0; ++later) {
    const std::vector<int> met = behind.take_equal(ahead, apart);
    if (!met.empty()) behind.store(all);
    for (const int board : met) {
      stack.copy(board, all);
      if (std::optional<BoardCycle>& cycle = cycles[board]) cycle->settled_at += later;
    }
    behind.step(1);
    ahead.step(1);
  }
  return cycles;
}

}  // namespace tilelife::tiles
