#pragma once

#include "driver/commands/command.hpp"
#include "driver/tasks/batch/chunk_executor.hpp"

namespace tilelife::driver {

// How the chunks get done: as ChunkExecutor::run does, here or elsewhere.
using ExecuteChunks = std::function<void(const BatchPlan&, const NextChunk&, const TakeResult&)>;

BatchPlan parse_batch_plan(const Arguments& arguments);
int run_batch(const Arguments& arguments, const ExecuteChunks& executor);

}  // namespace tilelife::driver
