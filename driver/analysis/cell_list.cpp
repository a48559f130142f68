#include "driver/analysis/cell_list.hpp"

#include "driver/support/row_scan.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::driver {

Pattern pattern_of(const CellList& cells, const tiles::Rule& rule) {
  auto map = std::make_shared<tiles::TileMap>();
  map->set_rule(rule);
  for (const Point cell : cells) map->set_cell(cell);
  return Pattern(std::move(map));
}

CellList list_cells(const CellSource& pattern) {
  CellList cells;
  cells.reserve(pattern.summary().population);
  for_each_cell(pattern, [&](Point cell) { cells.push_back(cell); });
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
