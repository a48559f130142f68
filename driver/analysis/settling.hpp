#pragma once

#include "driver/analysis/final_state.hpp"
#include "driver/analysis/replay.hpp"

namespace tilelife::driver {

// The first generation from which the pattern that began as `start` is, cell for cell, just the
// pieces of `state` on their paths. Uses `engine` to replay it.
Generation find_settling(const Pattern& start, const FinalState& state, Engine& engine);

}  // namespace tilelife::driver
