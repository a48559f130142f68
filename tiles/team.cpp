#include "tiles/team.hpp"

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

namespace tilelife::tiles {

struct Team::Threads {
  // More threads than cores takes both a raised global limit and an arena of that size.
  explicit Threads(int size) : arena(size) {
    if (size > tbb::info::default_concurrency()) {
      limit.emplace(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(size));
    }
  }

  std::optional<tbb::global_control> limit;
  tbb::task_arena arena;
};

Team::Team(int size) : size_(size) {}

Team::~Team() = default;

void Team::host(const std::function<void()>& work) {
  if (!threads_) threads_ = std::make_unique<Threads>(size_);
  threads_->arena.execute(work);
}

// The static partitioner hands a member to the same thread each time, where its cache is warm.
void Team::run_all(const std::function<void(int)>& job) {
  host([&] { tbb::parallel_for(0, size_, job, tbb::static_partitioner()); });
}

}  // namespace tilelife::tiles
