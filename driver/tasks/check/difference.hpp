#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// How a generation differs from what the other program has for it.
struct Difference {
  // If it gave cells that can be laid on the right ones.
  struct Cells {
    Pattern theirs;
    Point first_wrong;
    std::uint64_t wrong;
  };

  Generation generation = 0;
  std::vector<std::string> lines;  // for the user
  // Whether the other program would have been right if these had been the cells. Null if it gave none.
  std::function<bool(const CellSource&)> fits;
  // The rectangle that the other program shows, if that is known.
  std::optional<Box> area;
  // Moves of the right cells that might fit.
  std::vector<Point> likely_shifts;
  std::optional<Cells> cells;
  // The latest generation before, if any but the start, for which it is known to be right.
  Generation right_until = 0;
};

}  // namespace tilelife::driver
