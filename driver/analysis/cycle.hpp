#pragma once

#include "driver/analysis/cell_list.hpp"
#include "driver/analysis/fate.hpp"

namespace tilelife::driver {

// Cells that, alone on the plane, come back as they were.
struct Cycle {
  std::vector<CellList> phases;
  Point shift;  // over one period
  // The objects that it consists of, each with a count of 1.
  std::vector<CensusEntry> objects;

  [[nodiscard]] Coord period() const { return std::ssize(phases); }

  // At any time before or after phase 0.
  [[nodiscard]] const CellList& phase_at(Coord time) const {
    return phases[(time % period() + period()) % period()];
  }
  [[nodiscard]] Point offset_at(Coord time) const {
    const Coord periods = time / period() - (time % period() < 0 ? 1 : 0);
    return {shift.x * periods, shift.y * periods};
  }
};

// Phase 0 of each of the parts that would run just the same without the others.
std::vector<CellList> separate_objects(const Cycle& cycle, const kernel::RuleTable& table);

// The same for every phase, position and orientation.
std::string canonical_apgcode(const Cycle& cycle);

}  // namespace tilelife::driver
