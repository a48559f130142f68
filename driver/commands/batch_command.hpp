#pragma once

#include "driver/batch/farm.hpp"
#include "driver/commands/command.hpp"

namespace tilelife::driver {

// How the chunks get done: as LocalFarm::run does, here or elsewhere.
using Farm = std::function<void(const BatchJob&, const NextChunk&, const TakeResult&)>;

BatchJob parse_batch_job(const Arguments& arguments);
int run_batch(const Arguments& arguments, const Farm& farm);

}  // namespace tilelife::driver
