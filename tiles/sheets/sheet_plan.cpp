#include "tiles/sheets/sheet_plan.hpp"

namespace tilelife::tiles {
namespace {

// Measured with AVX2, under Life. This is what a cell of a window costs beyond its logic.
constexpr double kOverheadOfWindowCell = 0.7;
constexpr double kCostOfVisit = 20'000;
// Windows cover so many cells for each one in the changing share, and at most this many for each of the
// group.
constexpr double kWindowCellsPerChangingCell = 3;
constexpr double kMostWindowCellsPerCell = 1.5;
// For each cell along an open edge: the halo, the rim, and the windows that it keeps awake.
constexpr double kCostOfOpenSide = 250;
constexpr double kCostOfOpenEnd = 70;

// The rows of a wider band would not stay in the second-level cache.
constexpr Coord kMostGroupsAcross = 32;

double area_of(const Box& box) {
  return static_cast<double>(box.width()) * static_cast<double>(box.height());
}

// Adds the sheet to the plan, in the place of all from `first` on, if it gains more than they do.
void offer(const Box& box, std::span<const AwakeGroup> groups, const Prices& prices, std::size_t first,
           double gain_before, SheetPlan& plan) {
  // A sheet keeps its neighbours awake, and waking one beyond the coordinates would end the run.
  if (box.width() > kMostGroupsAcross * kGroupSide || !kWholePlane.contains(box.grown(kGroupSide))) return;
  const SheetShape shape = shape_of(box, prices.grid());
  double gain = gain_before - prices.of_sheet(shape);
  for (const AwakeGroup& group : groups) gain += group.cost;
  if (gain <= plan.gain) return;
  plan.shapes.resize(first);
  plan.shapes.push_back(shape);
  plan.gain = gain;
}

void cover(std::span<AwakeGroup> groups, const Prices& prices, SheetPlan& plan) {
  Box box;
  for (const AwakeGroup& group : groups) box.include(group_box(group.key));
  const std::size_t first = plan.shapes.size();
  const double gain_before = plan.gain;
  if (groups.size() > 1) {
    const bool cuts_across = box.width() < box.height() && box.width() <= kMostGroupsAcross * kGroupSide;
    const Point middle = {group_of(box.left + box.width() / 2), group_of(box.top + box.height() / 2)};
    const auto second = std::partition(groups.begin(), groups.end(), [&](const AwakeGroup& group) {
      return cuts_across ? group.key.y < middle.y : group.key.x < middle.x;
    });
    cover({groups.begin(), second}, prices, plan);
    cover({second, groups.end()}, prices, plan);
  }
  offer(box, groups, prices, first, gain_before, plan);
}

}  // namespace

Prices::Prices(const Rule& rule) : grid_(rule.topology()) {
  const kernel::Logic logic = rule.program_from(0).logic;
  overhead_ = logic == kernel::Logic::kGeneral ? 0.2 : logic == kernel::Logic::kTotalistic ? 0.6 : 1;
}

double Prices::of_windows(double strips) const {
  return overhead_ * kCostOfVisit + (1 + overhead_ * kOverheadOfWindowCell) * strips * kStripRows * kTileSide;
}

double Prices::of_windows(const Group& group, double share) const {
  if (share == 0) return 0;
  return of_windows(area_of(group.box().overlap(grid_.box())) / (kStripRows * kTileSide) *
                    std::min(kWindowCellsPerChangingCell * share, kMostWindowCellsPerCell));
}

double Prices::of_sheet(const SheetShape& shape) const {
  const auto open = [&](Coord Box::*edge) { return shape.cells.*edge == shape.extent.*edge ? 0 : overhead_; };
  // Closing a row costs as much as stepping a column.
  const double row = static_cast<double>((shape.columns() + 1) * kTileSide) +
                     kCostOfOpenSide * (open(&Box::left) + open(&Box::right));
  return row * static_cast<double>(shape.extent.height()) +
         kCostOfOpenEnd * (open(&Box::top) + open(&Box::bottom)) * static_cast<double>(shape.cells.width());
}

SheetPlan plan_sheets(std::vector<AwakeGroup> groups, const Prices& prices) {
  const Topology& grid = prices.grid();
  const auto quiet = std::partition(groups.begin(), groups.end(), [&](const AwakeGroup& group) {
    return group.cost > area_of(group_box(group.key).overlap(grid.box()));
  });
  SheetPlan plan;
  if (quiet != groups.begin()) cover({groups.begin(), quiet}, prices, plan);
  // A sheet with no open side may be worth some quiet groups.
  if (grid.width != 0 && grid.height != 0) offer(grid.box(), groups, prices, 0, 0, plan);
  return plan;
}

}  // namespace tilelife::tiles
