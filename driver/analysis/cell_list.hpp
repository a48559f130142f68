// Single objects as lists of cells, which suit taking them apart better than tiles do.
#pragma once

#include <optional>
#include <vector>

#include "driver/support/types.hpp"
#include "tiles/model/period_finder.hpp"

namespace tilelife::driver {

using tiles::kInteractionRange;

// Always in reading order.
using CellList = std::vector<Point>;

CellList list_cells(const CellSource& pattern);
Pattern pattern_of(const CellList& cells, const tiles::Rule& rule);
Box box_around(const CellList& cells);

// The step that takes `from` to `to`, if they are the same shape.
std::optional<Point> shift_between(const CellList& from, const CellList& to);

}  // namespace tilelife::driver
