#include "driver/tasks/batch/chunk_executor.hpp"

#include "driver/support/system/memory_budget.hpp"
#include "tiles/threads/pipeline.hpp"

namespace tilelife::driver {

// Enough for the other threads to keep going for a second or two behind an input that never settles.
std::size_t chunks_in_hand_per_thread(const BatchRequest& request) {
  const bool has_large_results = request.every || request.writes_boards || request.soups_to_stack() != 0 ||
                                 (request.source == BatchRequest::Source::kFiles && request.reading.board);
  return has_large_results ? 8 : 256;
}

void ChunkExecutor::run(const ChunkSupply& supply, const TakeResult& take) const {
  struct alignas(64) Desk {
    std::mutex in_use;
    BatchWorker worker;
  };
  tiles::ThreadPool threads(request_.engine.threads);
  std::vector<Desk> desks(threads.most_threads());
  tiles::BriefMutex door;  // on the way to a desk; a thread that works alone keeps it shut
  std::atomic<std::size_t> bytes_in_hand = 0;
  std::atomic<Generation> longest_lifespan = 0;  // of the chunks handed on

  const auto next = [&] {
    // Whatever is in hand is being processed by another thread.
    tiles::wait_until([&] { return bytes_in_hand <= request_.memory_per_thread() / 16 * desks.size(); });
    const Overdraft overdraft;
    std::optional<Chunk> chunk = supply.next();
    if (chunk) bytes_in_hand += chunk->bytes;
    return chunk;
  };
  // The threads share one budget, and rows must not depend on them. So a chunk that may have failed for the
  // others' sake is run again alone.
  const auto work = [&](int thread, const Chunk& chunk) {
    const auto release = [&](const Chunk* done) { bytes_in_hand -= done->bytes; };
    const std::unique_ptr<const Chunk, decltype(release)> in_hand(&chunk, release);
    std::unique_lock at_door(door);
    try {
      auto& [in_use, worker] = desks[thread];
      const std::scoped_lock at_desk(in_use);
      at_door.unlock();
      supply.read_ahead();
      const std::uint64_t failures = failed_allocations();
      if (!worker) worker = make_batch_worker(request_);
      ChunkResult result = worker(chunk, longest_lifespan);
      if (result.totals.bad_inputs == 0 || failed_allocations() == failures) return result;
    } catch (const std::bad_alloc&) {
      // Likewise.
    }
    at_door.lock();
    for (auto& [in_use, worker] : desks) {
      const std::scoped_lock at_desk(in_use);
      worker = nullptr;
    }
    return make_batch_worker(request_)(chunk, 0);
  };
  const auto deliver = [&](ChunkResult result) {
    const Overdraft overdraft;
    if (result.totals.longest.lifespan > longest_lifespan) longest_lifespan = result.totals.longest.lifespan;
    take(std::move(result));
  };
  tiles::run_pipeline(threads, threads.most_threads(), desks.size() * chunks_in_hand_per_thread(request_),
                      next, work, deliver);
}

}  // namespace tilelife::driver
