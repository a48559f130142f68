// The one test of whether cells recur, however they are held and stepped.
#pragma once

#include <optional>
#include <span>

#include "tiles/model/rule.hpp"
#include "tiles/model/tile.hpp"

namespace tilelife::tiles {

// Cells further apart than this have no neighbour in common.
inline constexpr Coord kInteractionRange = 2;

// Things with equal motions keep their distance for ever.
struct Motion {
  Generation period;
  Point shift;  // in one period

  // How far the whole periods in so many generations carry it.
  [[nodiscard]] Point shift_in(Generation generations) const {
    const auto periods = static_cast<Coord>(generations / period);
    return {shift.x * periods, shift.y * periods};
  }

  // Given a summary for each generation of the first period.
  [[nodiscard]] Summary summary_after(Generation generations, std::span<const Summary> phases) const {
    const Summary& phase = phases[generations % period];
    return {phase.population, phase.bounds.moved(shift_in(generations))};
  }

  friend bool operator==(const Motion&, const Motion&) = default;
};

// Runs cells until they first stand as they began, moved or not. `step(age)` moves them on from that
// age by one generation and returns their summary, or nothing to give up. Summaries only rule a return
// out: it takes `holds_first(shift)`, which compares the cells, to confirm one.
template <class Step, class HoldsFirst>
std::optional<Motion> find_period(const Rule& rule, const Summary first, const Step& step,
                                  const HoldsFirst& holds_first) {
  for (Generation period = 1;; ++period) {
    const std::optional<Summary> now = step(period - 1);
    if (!now) return std::nullopt;
    if (now->population != first.population) continue;
    if (first.population == 0) return Motion{period, {}};
    const Point shift = now->bounds.corner() - first.bounds.corner();
    if (now->bounds != first.bounds.moved(shift)) continue;
    // The same cells have the same future only under the same table, and as far from the grid's edges.
    if (period % 2 == 1 && rule.alternates()) continue;
    if ((shift.x != 0 && rule.topology().width != 0) || (shift.y != 0 && rule.topology().height != 0))
      continue;
    if (holds_first(shift)) return Motion{period, shift};
  }
}

}  // namespace tilelife::tiles
