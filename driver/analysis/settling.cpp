#include "driver/analysis/settling.hpp"

namespace tilelife::driver {

Generation find_settling(const SavedState& start, const FinalState& state, Universe& universe) {
  const Generation end = state.generation();

  // Go back until the cells differ, or to the start.
  for (Generation back = 140;; back *= 4) {
    start.replay(universe, end - std::min(back, end - start.generation()));
    if (universe.generation() == start.generation() || !state.matches(universe)) break;
  }
  // Populations are quick to compare, and wherever they differ the cells do.
  std::optional<SavedState> later;
  const SavedState& nearby = universe.generation() == start.generation() ? start : later.emplace(universe);
  Generation settled = nearby.generation();
  advance_or_throw(universe, end - nearby.generation(),
                   {{}, [&](Generation generation, const tiles::Summary& summary) {
                      if (summary.population != state.population_at(generation)) settled = generation + 1;
                    }});
  // Once the cells agree and no paths cross any more, they must agree for ever.
  const auto crossing_ago = static_cast<Generation>(state.last_meeting().value_or(tiles::kCoordinateLimit));
  const Generation paths_clear = end - std::min(crossing_ago, end - start.generation());
  for (nearby.replay(universe, settled); universe.generation() < end; advance_or_throw(universe, 1)) {
    if (!state.matches(universe)) settled = universe.generation() + 1;
    if (settled <= universe.generation() && universe.generation() >= paths_clear) break;
  }
  return settled;
}

}  // namespace tilelife::driver
