// The part of a wrong result that lies around one cell, beside the right one.
#pragma once

#include <string>
#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// Panels of text side by side, below a line that says where they lie. Any may be null, but not the right one
// alone.
std::vector<std::string> difference_lines(const CellSource* start, const CellSource* right,
                                          const CellSource* theirs, Point focus);

// Right live cells are dark. Wrong ones are in the accent colour: solid if alive, and hollow if dead.
std::string difference_png(const CellSource& right, const CellSource& theirs, Point focus);

}  // namespace tilelife::driver
