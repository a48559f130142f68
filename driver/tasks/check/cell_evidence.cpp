#include "driver/tasks/check/cell_evidence.hpp"

#include "driver/support/row_scan.hpp"

namespace tilelife::driver {

CellGrid::CellGrid(const CellSource& cells, const Box& area, const tiles::Topology& grid)
    : box_(area.grown(1)), cells_(box_.width() * box_.height()) {
  for_each_cell({cells.tiles_in(box_)}, [&](Point cell) {
    if (box_.contains(cell)) cells_[index_of(cell)] = true;
  });
  const auto look_across_join = [&](Point place) {
    if (grid.wraps && !grid.box().contains(place)) cells_[index_of(place)] = cells.cell(grid.cell_at(place));
  };
  for (const Coord y : {box_.top, box_.bottom}) {
    for (Coord x = box_.left; x <= box_.right; ++x) look_across_join({x, y});
  }
  for (Coord y = box_.top; y <= box_.bottom; ++y)
    look_across_join({box_.left, y}), look_across_join({box_.right, y});
}

unsigned CellGrid::around(Point cell) const {
  unsigned index = 0;
  for (int i = 0; i < 9; ++i) index = 2 * index + (at(cell + Point{i % 3 - 1, i / 3 - 1}) ? 1 : 0);
  return index;
}

void CellEvidence::add(const CellSource* earlier, const CellSource& before, const CellSource& right,
                       const CellSource& theirs) {
  allowance.require_time();
  results.push_back({std::nullopt, {before, area, grid}, {right, area, grid}, {theirs, area, grid}});
  if (earlier != nullptr) results.back().earlier.emplace(*earlier, area, grid);
}

int CellEvidence::count_wrong_in(const Box& box) const {
  int count = 0;
  const auto add_if_wrong = [&](const Generations& result, Point cell) {
    count += result.theirs.at(cell) != result.right.at(cell) ? 1 : 0;
    return true;
  };
  return holds_in(box, add_if_wrong) ? count : 0;
}

std::string direction_name(Point step) {
  const std::string across = step.x < 0 ? "left" : "right";
  if (step.y == 0) return "to the " + across;
  return (step.y < 0 ? "above" : "below") + (step.x == 0 ? "" : " " + across);
}

}  // namespace tilelife::driver
