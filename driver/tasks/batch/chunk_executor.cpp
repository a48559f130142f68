#include "driver/tasks/batch/chunk_executor.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include "driver/support/system/memory_budget.hpp"

namespace tilelife::driver {

// The threads share one budget, and rows must not depend on them. So a chunk that may have failed for
// the others' sake is run again with all the memory to itself.
ChunkResult ChunkExecutor::process(const Chunk& chunk) {
  std::unique_ptr<BatchWorker>& worker = workers_.at(tbb::this_task_arena::current_thread_index());
  try {
    std::unique_lock turn(turnstile_);
    const std::shared_lock side_by_side(memory_);
    turn.unlock();
    const std::uint64_t failures = failed_allocations();
    if (!worker) worker = std::make_unique<BatchWorker>(plan_);
    worker->note_earlier_lifespan(longest_lifespan_);
    ChunkResult result = worker->process(chunk);
    if (result.totals.bad_inputs == 0 || failed_allocations() == failures) return result;
  } catch (const std::bad_alloc&) {
    // Not even the worker could be made.
  }
  const std::scoped_lock turn(turnstile_);
  const std::scoped_lock alone(memory_);
  std::ranges::generate(workers_, [] { return nullptr; });
  return BatchWorker(plan_).process(chunk);
}

void ChunkExecutor::run(const NextChunk& next, const TakeResult& take) {
  // Enough for the other threads to keep going for a second or two behind a soup that never settles.
  constexpr std::size_t kChunksPerThread = 256;
  constexpr std::size_t kFilesPerThread = 8;
  std::atomic<std::size_t> bytes_in_hand = 0;
  const auto supply = [&](tbb::flow_control& control) {
    // Whatever is in hand is being processed by another thread.
    for (std::size_t bytes = 0; (bytes = bytes_in_hand) > plan_.engine.memory_limit / 16;)
      bytes_in_hand.wait(bytes);
    const Overdraft overdraft;
    std::optional<Chunk> chunk = next();
    if (!chunk) control.stop();
    if (chunk) bytes_in_hand += chunk->bytes.size();
    return std::move(chunk).value_or(Chunk());
  };
  const auto work = [&](const Chunk& chunk) {
    const auto release = [&](const Chunk* done) {
      bytes_in_hand -= done->bytes.size();
      bytes_in_hand.notify_one();
    };
    const std::unique_ptr<const Chunk, decltype(release)> in_hand(&chunk, release);
    return process(chunk);
  };
  const auto deliver = [&](ChunkResult result) {
    const Overdraft overdraft;
    longest_lifespan_ = std::max(longest_lifespan_.load(), result.totals.longest.lifespan);
    take(std::move(result));
  };
  threads_.host([&] {
    tbb::parallel_pipeline(
        workers_.size() *
            (plan_.source == BatchPlan::Source::kFiles || plan_.every ? kFilesPerThread : kChunksPerThread),
        tbb::make_filter<void, Chunk>(tbb::filter_mode::serial_in_order, supply) &
            tbb::make_filter<Chunk, ChunkResult>(tbb::filter_mode::parallel, work) &
            tbb::make_filter<ChunkResult, void>(tbb::filter_mode::serial_in_order, deliver));
  });
}

}  // namespace tilelife::driver
