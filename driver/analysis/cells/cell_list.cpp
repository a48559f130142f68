#include "driver/analysis/cells/cell_list.hpp"

#include "driver/analysis/cells/cell_bitmap.hpp"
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
  for_each_cell({pattern.tiles()}, [&](Point cell) { cells.push_back(cell); });
  return cells;
}

Box box_around(const CellList& cells) {
  Box box;
  for (const Point cell : cells) box.include(cell);
  return box;
}

CellList moved(CellList cells, Point by) {
  for (Point& cell : cells) cell = cell + by;
  return cells;
}

std::vector<CellList> clusters_of(const CellSource& pattern) {
  std::vector<CellList> clusters;
  CellBitmap(pattern).take_clusters([](Point) { return true; },
                                    [&](const CellList& cells, const Box&) {
                                      clusters.push_back(cells);
                                      return true;
                                    });
  std::ranges::sort(clusters, [](const CellList& a, const CellList& b) { return a[0] < b[0]; });
  return clusters;
}

std::uint64_t hash_of_form(const CellList& cells) {
  std::uint64_t hash = 0;
  for (const Point cell : cells) {
    const Point step = cell - cells[0];
    hash = hash * 1'000'003 + static_cast<std::uint64_t>(step.y) * 1'021 +
           static_cast<std::uint64_t>(step.x) + 1;
  }
  return hash;
}

}  // namespace tilelife::driver
