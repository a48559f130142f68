#pragma once

#include "driver/analysis/final_state.hpp"
#include "driver/analysis/saved_state.hpp"

namespace tilelife::driver {

// The first generation from which the pattern that began as `start` is, cell for cell, just the
// pieces of `state` on their paths. Uses `universe` to replay it.
Generation find_settling(const SavedState& start, const FinalState& state, Universe& universe);

}  // namespace tilelife::driver
