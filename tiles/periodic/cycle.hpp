// What it is for cells to recur, and what is then known of them, however they are held and stepped.
#pragma once

#include <optional>
#include <vector>

#include "tiles/model/rule.hpp"
#include "tiles/model/tile.hpp"
#include "tiles/periodic/path.hpp"

namespace tilelife::tiles {

// The test of recurrence: whether cells stand as they did `age` generations ago, moved or not, and so will do
// the same again for ever. Summaries only rule that out. It takes `same_cells(shift)` to confirm it.
template <class SameCells>
std::optional<Motion> test_return(const Rule& rule, Coord age, const Summary& first, const Summary& now,
                                  const SameCells& same_cells) {
  if (now.population != first.population) return std::nullopt;
  if (first.population == 0) return Motion{age, {}};
  const Point shift = now.bounds.corner() - first.bounds.corner();
  // The same cells have the same future only under the same table, and as far from the grid's edges.
  const bool same_setting = (age % 2 == 0 || !rule.alternates()) &&
                            (shift.x == 0 || rule.topology().width == 0) &&
                            (shift.y == 0 || rule.topology().height == 0);
  if (same_setting && now.bounds == first.bounds.moved(shift) && same_cells(shift)) return Motion{age, shift};
  return std::nullopt;
}

// A thing that recurs: its motion, and its population and bounds at any time, before or after phase 0.
// Whoever needs its cells keeps those as well.
class Cycle {
 public:
  // Given each generation of one period. None may be empty.
  Cycle(std::vector<Summary> phases, Point shift)
      : motion_{std::ssize(phases), shift}, phases_(std::move(phases)) {
    for (Coord time = 0; time < period(); ++time) {
      const Box& box = phases_[time].bounds;
      const Point corner = (box.corner() - phases_[0].bounds.corner()) * period() - shift * time;
      hull_.include(box);
      even_hull_.include(
          Box::at(corner, (box.width() - 1) * period() + 1, (box.height() - 1) * period() + 1));
    }
  }

  [[nodiscard]] const Motion& motion() const { return motion_; }
  [[nodiscard]] Coord period() const { return motion_.period; }
  [[nodiscard]] bool moves() const { return motion_.shift != Point{}; }
  [[nodiscard]] Coord phase_number(Coord time) const { return time - divide_down(time, period()) * period(); }

  [[nodiscard]] Summary summary_at(Coord time) const {
    const Summary& phase = phases_[phase_number(time)];
    return {phase.population, phase.bounds.moved(motion_.shift_in(time))};
  }

  // A box that stands still, and holds all its cells from a time until `span` generations later.
  [[nodiscard]] Box track(Coord time, Coord span) const {
    Box box = hull_.moved(motion_.shift_in(time));
    box.include(hull_.moved(motion_.shift_in(time + span)));
    return box;
  }

  // The least box that moves evenly and always holds its cells. Its time 0 is this time.
  [[nodiscard]] Path path_at(Coord time) const {
    return {Box::at(phases_[0].bounds.corner() + motion_.shift_in(time), 1, 1), motion_,
            even_hull_.moved(motion_.shift * phase_number(time))};
  }

 private:
  Motion motion_;
  std::vector<Summary> phases_;
  Box hull_;       // of the phases
  Box even_hull_;  // the path's `fraction` at time 0, from the corner of phase 0
};

}  // namespace tilelife::tiles
