// Whether and where a pattern fits: in memory, and on its grid.
#pragma once

#include <string>

#include "driver/patterns/pattern_copy.hpp"

namespace tilelife::driver {

// Throws BadValue, with the size that it would take, unless so many tiles and groups fit the memory limit.
void require_room(const tiles::EngineOptions& options, double tiles, double groups);

// The corner that centres a rectangle on a bounded grid, and the origin on the open plane.
Point default_corner(const tiles::Topology& grid, Size size);

// What a user should know of a rule, wherever it came from; empty if nothing.
std::string_view rule_caveat(const tiles::Rule& rule);

// Says that cells with these bounds do not all lie on the grid.
std::string off_grid_message(const Box& cells, const tiles::Topology& grid);

}  // namespace tilelife::driver
