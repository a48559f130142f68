#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "driver/tasks/batch/batch_worker.hpp"
#include "tiles/threads/thread_pool.hpp"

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
  explicit ChunkExecutor(const BatchRequest& request)
      : request_(request), threads_(request.engine.threads), desks_(threads_.most_threads()) {}

  // Calls `next` until it is empty, and `take` with the results in the same order. Neither is
  // called twice at once, and only so many chunks are in hand at any time.
  void run(const ChunkSupply& supply, const TakeResult& take);

 private:
  struct alignas(64) Desk {
    std::mutex in_use;
    std::unique_ptr<BatchWorker> worker;
  };

  std::optional<ChunkResult> process_beside_others(Desk& desk, const Chunk& chunk, const ChunkSupply& supply);
  ChunkResult process_alone(const Chunk& chunk);

  const BatchRequest& request_;
  tiles::ThreadPool threads_;
  std::vector<Desk> desks_;
  std::mutex turn_alone_;
  std::atomic<int> wanting_solitude_ = 0;  // while any thread does, no desk is taken up
  // Of the chunks handed on, which come before all that are still to be processed.
  std::atomic<std::uint64_t> longest_lifespan_ = 0;
};

}  // namespace tilelife::driver
