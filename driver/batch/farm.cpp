#include "driver/batch/farm.hpp"

#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

namespace tilelife::driver {

void LocalFarm::run(const NextChunk& next, const TakeResult& take) {
  // Enough for the other threads to keep going for a second or two behind a soup that never settles.
  constexpr std::size_t kChunksPerThread = 256;
  constexpr std::size_t kFilesPerThread = 8;
  const auto supply = [&](tbb::flow_control& control) {
    std::optional<Chunk> chunk = next();
    if (!chunk) control.stop();
    return std::move(chunk).value_or(Chunk());
  };
  const auto process = [this](const Chunk& chunk) {
    std::unique_ptr<Clerk>& clerk = clerks_.at(tbb::this_task_arena::current_thread_index());
    if (!clerk) clerk = std::make_unique<Clerk>(job_);
    return clerk->process(chunk);
  };
  team_.host([&] {
    tbb::parallel_pipeline(
        clerks_.size() * (job_.source == BatchJob::Source::kFiles ? kFilesPerThread : kChunksPerThread),
        tbb::make_filter<void, Chunk>(tbb::filter_mode::serial_in_order, supply) &
            tbb::make_filter<Chunk, ChunkResult>(tbb::filter_mode::parallel, process) &
            tbb::make_filter<ChunkResult, void>(tbb::filter_mode::serial_in_order, take));
  });
}

}  // namespace tilelife::driver
