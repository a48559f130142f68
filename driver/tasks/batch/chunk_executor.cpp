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

// The threads share one budget, and rows must not depend on them. So this gives nothing for a chunk that may
// have failed for the others' sake.
std::optional<ChunkResult> ChunkExecutor::process_beside_others(Desk& desk, const Chunk& chunk,
                                                                const ChunkSupply& supply) try {
  std::unique_lock lock(desk.in_use);
  while (wanting_solitude_ != 0) {
    lock.unlock();
    tiles::wait_until([&] { return wanting_solitude_ == 0; });
    lock.lock();
  }
  supply.read_ahead();
  const std::uint64_t failures = failed_allocations();
  if (!desk.worker) desk.worker = std::make_unique<BatchWorker>(request_);
  desk.worker->note_earlier_lifespan(longest_lifespan_);
  ChunkResult result = desk.worker->process(chunk);
  if (result.totals.bad_inputs != 0 && failed_allocations() != failures) return std::nullopt;
  return result;
} catch (const std::bad_alloc&) {
  return std::nullopt;
}

ChunkResult ChunkExecutor::process_alone(const Chunk& chunk) {
  ++wanting_solitude_;
  const auto release = [](std::atomic<int>* count) { --*count; };
  const std::unique_ptr<std::atomic<int>, decltype(release)> wanted(&wanting_solitude_, release);
  const std::scoped_lock turn(turn_alone_);
  for (Desk& desk : desks_) {
    const std::scoped_lock lock(desk.in_use);
    desk.worker.reset();
  }
  return BatchWorker(request_).process(chunk);
}

void ChunkExecutor::run(const ChunkSupply& supply, const TakeResult& take) {
  std::atomic<std::size_t> bytes_in_hand = 0;
  const auto next = [&] {
    // Whatever is in hand is being processed by another thread.
    tiles::wait_until([&] { return bytes_in_hand <= request_.memory_per_thread() / 16 * desks_.size(); });
    const Overdraft overdraft;
    std::optional<Chunk> chunk = supply.next();
    if (chunk) bytes_in_hand += chunk->bytes;
    return chunk;
  };
  const auto work = [&](int thread, const Chunk& chunk) {
    const auto release = [&](const Chunk* done) { bytes_in_hand -= done->bytes; };
    const std::unique_ptr<const Chunk, decltype(release)> in_hand(&chunk, release);
    std::optional<ChunkResult> result = process_beside_others(desks_[thread], chunk, supply);
    return result ? std::move(*result) : process_alone(chunk);
  };
  const auto deliver = [&](ChunkResult result) {
    const Overdraft overdraft;
    if (result.totals.longest.lifespan > longest_lifespan_)
      longest_lifespan_ = result.totals.longest.lifespan;
    take(std::move(result));
  };
  tiles::run_pipeline(threads_, threads_.most_threads(), desks_.size() * chunks_in_hand_per_thread(request_),
                      next, work, deliver);
}

}  // namespace tilelife::driver
