// Single objects as lists of cells, which suit taking them apart better than tiles do.
#pragma once

#include "driver/support/types.hpp"
#include "tiles/periodic/cycle.hpp"

namespace tilelife::driver {

using tiles::kInteractionRange;
using tiles::kNever;
using tiles::Motion;
using tiles::Path;

// Always in reading order.
using CellList = std::vector<Point>;

CellList list_cells(const CellSource& pattern);
Pattern pattern_of(const CellList& cells, const tiles::Rule& rule);
Box box_around(const CellList& cells);
CellList moved(CellList cells, Point by);

// The sets of cells in which each is within range of another.
std::vector<CellList> clusters_of(const CellSource& pattern);
// Lists have the same *form* if they differ only in where they lie.
std::uint64_t hash_of_form(const CellList& cells);

}  // namespace tilelife::driver
