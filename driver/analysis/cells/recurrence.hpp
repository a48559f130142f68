// Waiting for an engine's cells to come back.
#pragma once

#include "driver/analysis/cells/cell_list.hpp"

namespace tilelife::driver {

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

// Whether `now` is `earlier` moved by `shift`, given that their populations are equal. Two trees take time
// for each distinct way in which their squares overlap, however many cells they have.
bool has_same_cells(const CellSource& now, const CellSource& earlier, Point shift);

// How a pattern has moved since an earlier generation, if it has come back.
std::optional<Motion> return_since(const CellSource& earlier, const CellSource& now);

// Between them, these are told of each generation of a period that is found, and of some when none is.
struct ReturnObserver {
  std::function<void()> on_baby_step;  // of the first few dozen, at which the engine may be read
  tiles::Observer::OnGeneration on_later_generation;
};

// Steps the engine until its cells first come back, or else for `longest` generations.
std::optional<Motion> find_return(Engine& engine, Generation longest, const ReturnObserver& observer = {});

// Searches the run from `before` to generation `last`, of which `holds` is true, for a generation of which it
// is true and was not one earlier. `holds` is asked of the engine's generation, and may step the engine.
// `before` is moved up to the last generation of which it was false.
Generation bisect_run(Pattern& before, Generation last, Engine& engine,
                      const std::function<bool(const CellSource&)>& holds);

}  // namespace tilelife::driver
