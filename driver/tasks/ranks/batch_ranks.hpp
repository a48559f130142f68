// A batch over ranks. Rank 0 reads the inputs, keeps a few chunks queued at every rank, itself included, and
// puts the results back in order. Each rank's ChunkExecutor runs from the first chunk to the last.
#pragma once

#include "driver/tasks/batch/chunk_executor.hpp"
#include "driver/tasks/ranks/link.hpp"

namespace tilelife::driver {

// On rank 0. False if it was stopped and some rank did not answer in time, which only aborting the job can
// end.
bool lead_batch(Link& link, const BatchRequest& request, const ChunkSupply& supply, const TakeResult& take);
// On the others.
void serve_batch(Link& link, const BatchRequest& request);

}  // namespace tilelife::driver
