// The patterns that fit a box. Bit y * width + x of a pattern's number is its cell (x, y).
#pragma once

#include <string>

#include "driver/support/numbers.hpp"

namespace tilelife::driver {

inline constexpr Coord kMostBoxCells = 49;

// Whether this is the lowest number among all placings of its pattern, and perhaps its rotations and
// reflections.
bool stands_for_its_class(std::uint64_t number, Size box, bool with_turns);

// On one line and without a header.
std::string box_pattern_rle(std::uint64_t number, Size box);

}  // namespace tilelife::driver
