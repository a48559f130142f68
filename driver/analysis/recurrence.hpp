#pragma once

#include "driver/analysis/fate.hpp"
#include "driver/analysis/replay.hpp"

namespace tilelife::driver {

// Steps the engine until its cells come back, for as long as `go_on(generations so far)` allows.
std::optional<tiles::Motion> find_return(Engine& engine, const std::function<bool(Generation)>& go_on);

// Looks for the whole pattern to come back, within `limit` generations. This needs no notion of
// separate objects, so it serves on bounded grids and under rules that flash. Leaves the engine
// somewhere in the cycle that it finds.
Fate find_recurrence(Engine& engine, Generation limit);

// Fills in where the pattern that was once `before` enters the cycle that it is in by `in_cycle`.
void add_cycle_entry(Pattern before, Generation in_cycle, Engine& engine, Fate& fate);

}  // namespace tilelife::driver
