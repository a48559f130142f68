// When each board of a stack begins to repeat, and how often.
#pragma once

#include <optional>

#include "tiles/stacks/board_stack.hpp"

namespace tilelife::tiles {

struct BoardCycle {
  Generation settled_at = 0;  // the first generation that comes back
  Generation period = 0;      // the least; 0 if the board has no cycle within the limits
};

// Finds each board's cycle, if that begins by `last_start` and its period is at most `longest_period`, which
// must be no smaller. A board that has one is left at `settled_at`. The last few may be given up, as an
// engine would be quicker; their answers are empty.
std::vector<std::optional<BoardCycle>> find_cycles(BoardStack& stack, Generation last_start,
                                                   Generation longest_period);

}  // namespace tilelife::tiles
