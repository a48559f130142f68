#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>
#include <shared_mutex>

#include "driver/tasks/batch/batch_worker.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::driver {

using NextChunk = std::function<std::optional<Chunk>()>;
using TakeResult = std::function<void(ChunkResult)>;

// Processes chunks on all of this machine's threads.
class ChunkExecutor {
 public:
  explicit ChunkExecutor(const BatchPlan& plan)
      : plan_(plan), threads_(plan.engine.threads), workers_(plan.engine.threads) {}

  // Calls `next` until it is empty, and `take` with the results in the same order. Neither is
  // called twice at once, and only so many chunks are in hand at any time.
  void run(const NextChunk& next, const TakeResult& take);

 private:
  ChunkResult process(const Chunk& chunk);

  const BatchPlan& plan_;
  tiles::ThreadPool threads_;
  std::vector<std::unique_ptr<BatchWorker>> workers_;
  std::shared_mutex memory_;  // shared while chunks run side by side
  std::mutex turnstile_;      // keeps new chunks from starving one that waits to run alone
  // Of the chunks handed on, which come before all that are still to be processed.
  std::atomic<std::uint64_t> longest_lifespan_ = 0;
};

}  // namespace tilelife::driver
