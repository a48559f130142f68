// Waiting for an engine's cells to come back.
#pragma once

#include "driver/analysis/cells/cell_list.hpp"
#include "tiles/engines/comparison.hpp"

namespace tilelife::driver {

using tiles::has_same_cells;

// A run that falls short, for want of memory or coordinates, must not be taken for a result.
inline void advance_or_throw(Engine& engine, Generation generations, const tiles::Observer& observer = {}) {
  if (engine.advance(generations, observer) != tiles::Stop::kArrived) throw tiles::MemoryLimitError();
}

// Brings the engine from a snapshot to a later generation.
inline void replay(const Pattern& earlier, Engine& engine, Generation generation) {
  engine.load(earlier);
  advance_or_throw(engine, generation - earlier->generation());
}

// For work that looks at every generation, which is far quicker on tiles. An engine that chooses its method
// begins with the one that it is given, and would be slow to find this out.
void reload_as_tiles(Engine& engine);

// Steps the engine until its cells first come back, or else for `longest` generations. `on_phase` is told of
// each generation of a period that is found, and of some when none is.
std::optional<Motion> find_return(Engine& engine, Generation longest,
                                  const tiles::Observer::OnGeneration& on_phase = {});

// Searches the run from `before` to generation `last`, of which `holds` is true, for a generation of which it
// is true and was not one earlier. `holds` is asked of the engine's generation, and may step the engine.
// `before` is moved up to the last generation of which it was false.
Generation bisect_run(Pattern& before, Generation last, Engine& engine,
                      const std::function<bool(const CellSource&)>& holds);

}  // namespace tilelife::driver
