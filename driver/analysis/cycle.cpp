#include "driver/analysis/cycle.hpp"

#include "driver/analysis/recurrence.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kMostCellsKept = 20'000;

void start_from(const CellList& cells, Universe& universe) {
  universe.clear();
  for (const Point cell : cells) universe.set_cell(cell);
}

}  // namespace

std::optional<Cycle> Cycle::follow(const CellList& cells, Coord longest, Universe& scratch) {
  Cycle cycle(scratch);
  start_from(cells, scratch);
  const std::optional<tiles::Course> course = find_return(scratch, [&](Generation) {
    const tiles::Summary now = scratch.summary();
    cycle.populations_.push_back(now.population);
    cycle.hull_.include(now.bounds);
    if (cycle.cells_kept_ < kMostCellsKept) {
      cycle.phases_.push_back(list_cells(scratch));
      cycle.cells_kept_ += now.population;
    }
    return cycle.period() <= longest && now.population != 0;
  });
  if (!course) return std::nullopt;
  cycle.shift_ = course->shift;
  return cycle;
}

const CellList& Cycle::phase_at(Coord time) const {
  const auto phase = static_cast<Generation>(phase_number(time));
  if (phase < phases_.size()) return phases_[phase];
  // Taken out meanwhile, so that an exception leaves nothing half done.
  std::unique_ptr<Universe> universe = std::move(rerun_);
  if (!universe || universe->generation() > phase) {
    universe = std::make_unique<Universe>(scratch_->options());
    universe->set_rule(scratch_->rule());
    start_from(phases_[0], *universe);
  }
  advance_or_throw(*universe, phase - universe->generation());
  rerun_phase_ = list_cells(*universe);
  rerun_ = std::move(universe);
  return rerun_phase_;
}

Box Cycle::track(Coord span) const {
  Box box = hull_;
  box.include(hull_.moved(offset_at(span - 1)));
  box.include(box_around(phases_[0]).moved(offset_at(span)));
  return box;
}

}  // namespace tilelife::driver
