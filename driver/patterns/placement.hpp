// Whether and where a pattern fits: in memory, and on its grid.
#pragma once

#include "driver/patterns/pattern_copy.hpp"

namespace tilelife::driver {

// Throws MemoryLimitError, with the size that it would take, unless so many tiles and groups fit the limit.
void require_room(const tiles::EngineOptions& options, double tiles, double groups);
// The same for all that meet the box.
void require_room_to_fill(const tiles::EngineOptions& options, const Box& box);

// The corner that centres a rectangle on a bounded grid, and the origin on a board or the open plane.
Point default_corner(const tiles::Topology& grid, Size size);

// What a user should know of a rule, wherever it came from; empty if nothing.
std::string_view rule_caveat(const tiles::Rule& rule);

// Throws BadValue unless each side is from 1 to 2^61.
void check_size(Size size);
// Throws BadValue unless cells with these bounds all lie on the grid.
void require_on_grid(const Box& cells, const tiles::Topology& grid);

}  // namespace tilelife::driver
