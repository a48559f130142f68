#include "driver/analysis/cell_list.hpp"

#include "driver/base/row_scan.hpp"

namespace tilelife::driver {

CellList list_cells(const Universe& universe) {
  CellList cells;
  cells.reserve(universe.summary().population);
  for_each_cell(universe, [&](Point cell) { cells.push_back(cell); });
  return cells;
}

Box box_around(const CellList& cells) {
  Box box;
  for (const Point cell : cells) box.include(cell);
  return box;
}

std::optional<Point> shift_between(const CellList& from, const CellList& to) {
  if (from.size() != to.size()) return std::nullopt;
  const Point shift = from.empty() ? Point{} : to[0] - from[0];
  return std::ranges::equal(from, to, [shift](Point a, Point b) { return a + shift == b; })
             ? std::optional(shift)
             : std::nullopt;
}

}  // namespace tilelife::driver
