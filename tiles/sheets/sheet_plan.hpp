// Where sheets would be faster than windows. A cost is the time for one generation, in the time that a band
// takes for one cell.
#pragma once

#include "tiles/sheets/sheet.hpp"

namespace tilelife::tiles {

// A group with something awake in it, and what windows would take for it.
struct AwakeGroup {
  Point key;
  double cost;
};

class Prices {
 public:
  explicit Prices(const Rule& rule);

  [[nodiscard]] const Topology& grid() const { return grid_; }
  // For a group whose windows have so many strips, halos included.
  [[nodiscard]] double of_windows(double strips) const;
  // A guess, from the share of its sampled blocks that are changing, or beside one that is.
  [[nodiscard]] double of_windows(const Group& group, double share) const;
  [[nodiscard]] double of_sheet(const SheetShape& shape) const;
  // Roughly, what a cost of 1 is.
  [[nodiscard]] Nanoseconds time_of_cell(const kernel::Kernel& kernel) const {
    return 0.02ns / overhead_ / kernel.lanes;
  }

 private:
  Topology grid_;
  double overhead_;  // what all but the rule's own logic costs, where under Life it costs 1
};

struct SheetPlan {
  std::vector<SheetShape> shapes;  // which do not overlap
  double gain = 0;
};

// The best of the ways that come of cutting the busy groups in two again and again.
SheetPlan plan_sheets(std::vector<AwakeGroup> groups, const Prices& prices);

}  // namespace tilelife::tiles
