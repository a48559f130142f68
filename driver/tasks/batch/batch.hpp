// The task of `batch`: runs many patterns, and writes their rows and census so that it can be carried on.
#pragma once

#include "driver/tasks/batch/chunk_executor.hpp"

namespace tilelife::driver {

// How the chunks get done: as ChunkExecutor::run does, here or elsewhere.
using ExecuteChunks = std::function<void(const BatchRequest&, const ChunkSupply&, const TakeResult&)>;

// The request must have been checked. Returns the exit status.
int run_batch(const BatchRequest& request, const ExecuteChunks& execute);

}  // namespace tilelife::driver
