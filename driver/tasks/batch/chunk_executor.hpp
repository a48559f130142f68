#pragma once

#include "driver/tasks/batch/batch_request.hpp"

namespace tilelife::driver {

struct ChunkSupply {
  std::function<std::optional<Chunk>()> next;
  // Does what it can of the work of later calls to `next`. Any thread may call it at any time.
  std::function<void()> read_ahead = [] {};
};
using TakeResult = std::function<void(ChunkResult)>;

// How far each thread may get ahead of the slowest chunk.
std::size_t chunks_in_hand_per_thread(const BatchRequest& request);

// Processes chunks on all of this machine's threads.
class ChunkExecutor {
 public:
  explicit ChunkExecutor(const BatchRequest& request) : request_(request) {}

  // Calls `next` until it is empty, and `take` with the results in the same order. Neither is
  // called twice at once, and only so many chunks are in hand at any time.
  void run(const ChunkSupply& supply, const TakeResult& take) const;

 private:
  const BatchRequest& request_;
};

// Works through chunks on one thread, in their order, with an engine of its own. The longest life of some
// earlier inputs, or 0, spares it working out lifespans that cannot be the longest.
using BatchWorker = std::function<ChunkResult(const Chunk&, Generation earlier_lifespan)>;
BatchWorker make_batch_worker(const BatchRequest& request);

// What comes before the workers' rows.
std::string batch_header(const BatchRequest& request);

}  // namespace tilelife::driver
