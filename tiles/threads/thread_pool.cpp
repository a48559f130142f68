#include "tiles/threads/thread_pool.hpp"

#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <mutex>
#include <optional>
#include <vector>

namespace tilelife::tiles {
namespace {

// oneTBB aborts the process if it cannot start a thread, so we try first. The stacks are several times
// as large as its own, to leave address space for the work.
int threads_to_be_had(int wanted) {
  constexpr std::size_t kStackBytes = std::size_t{16} << 20;
  std::vector<pthread_t> others(static_cast<std::size_t>(wanted) - 1);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto pass_gate = [](void* mutex) -> void* {
    const std::scoped_lock lock(*static_cast<std::mutex*>(mutex));
    return nullptr;
  };
  std::mutex gate;
  gate.lock();
  int started = 0;
  while (started < wanted - 1 && pthread_create(&others[started], &attributes, pass_gate, &gate) == 0)
    ++started;
  gate.unlock();
  for (int i = 0; i < started; ++i) pthread_join(others[i], nullptr);
  pthread_attr_destroy(&attributes);
  return started == wanted - 1 ? wanted : 1 + started / 2;
}

}  // namespace

struct ThreadPool::Threads {
  // More threads than cores takes both a raised global limit and an arena of that size.
  explicit Threads(int size) : arena(size) {
    if (size > tbb::info::default_concurrency()) {
      limit.emplace(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(size));
    }
  }

  std::optional<tbb::global_control> limit;
  tbb::task_arena arena;
};

ThreadPool::ThreadPool(int size) : size_(size) {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::host(const std::function<void()>& work) {
  if (!threads_) threads_ = std::make_unique<Threads>(threads_to_be_had(size_));
  threads_->arena.execute(work);
}

// The static partitioner hands a number to the same thread each time, where its cache is warm.
void ThreadPool::run_all(const std::function<void(int)>& work) {
  host([&] { tbb::parallel_for(0, size_, work, tbb::static_partitioner()); });
}

}  // namespace tilelife::tiles
