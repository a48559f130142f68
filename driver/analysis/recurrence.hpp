#pragma once

#include "driver/analysis/fate.hpp"
#include "driver/analysis/replay.hpp"
#include "tiles/model/period_finder.hpp"

namespace tilelife::driver {

// Between them, these are told of each generation of a period that is found, and of some when none is.
struct ReturnObserver {
  std::function<void()> on_baby_step;  // of the first few dozen, at which the engine may be read
  tiles::Observer::OnGeneration on_later_generation;
};

// Steps the engine until its cells first come back, or else for `longest` generations.
std::optional<tiles::Motion> find_return(Engine& engine, Generation longest,
                                         const ReturnObserver& observer = {});

// Looks for the whole pattern to come back, within `limit` generations. This needs no notion of
// separate objects, so it serves on bounded grids and under rules that flash. Leaves the engine
// somewhere in the cycle that it finds.
Fate find_recurrence(Engine& engine, Generation limit);

// Fills in where the pattern that was once `before` enters the cycle that it is in by `in_cycle`.
void add_cycle_entry(Pattern before, Generation in_cycle, Engine& engine, Fate& fate);

}  // namespace tilelife::driver
