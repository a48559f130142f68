// The only use of oneTBB.
#include <pthread.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/task_arena.h>

#include <atomic>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "tiles/threads/platform.hpp"

namespace tilelife::tiles {
namespace {

// A forked child inherits oneTBB's locks, perhaps held, and none of its workers. So once oneTBB has been
// used, a child keeps right out of it.
std::atomic<bool> has_lost_tbb = false;

// oneTBB aborts the process if it cannot start a thread, so we try first. The stacks are several times
// as large as its own, to leave address space for the work.
int threads_to_be_had(int wanted) {
  constexpr std::size_t kStackBytes = std::size_t{16} << 20;
  std::vector<pthread_t> threads(static_cast<std::size_t>(wanted));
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
  while (started < wanted && pthread_create(&threads[started], &attributes, pass_gate, &gate) == 0) ++started;
  gate.unlock();
  for (int i = 0; i < started; ++i) pthread_join(threads[i], nullptr);
  pthread_attr_destroy(&attributes);
  return started == wanted ? wanted : started / 2;
}

// Setting oneTBB up takes a millisecond or more, so a thread of its own does that while the caller works.
class TbbThreads {
 public:
  explicit TbbThreads(int count) : recruiter_([this, count] { recruit(count); }) {}

  void start(std::function<void()> task) {
    const std::scoped_lock lock(mutex_);
    is_ready_ ? arena_.enqueue(std::move(task)) : early_tasks_.push_back(std::move(task));
  }

 private:
  void recruit(int count) try {
    // oneTBB keeps the threads that it has started.
    static std::atomic<int> most_had = 0;
    const int workers = count <= most_had ? count : threads_to_be_had(count);
    most_had = std::max<int>(most_had, workers);
    if (workers == 0) return;
    // More threads than cores takes both a raised global limit and an arena of that size. Both count the
    // caller.
    if (workers >= tbb::info::default_concurrency())
      limit_.emplace(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(workers) + 1);
    arena_.initialize(workers + 1);
    const std::scoped_lock lock(mutex_);
    is_ready_ = true;
    for (std::function<void()>& task : std::exchange(early_tasks_, {})) arena_.enqueue(std::move(task));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the caller does all the work
  }

  std::optional<tbb::global_control> limit_;
  tbb::task_arena arena_;
  std::mutex mutex_;
  bool is_ready_ = false;
  std::vector<std::function<void()>> early_tasks_;
  std::jthread recruiter_;
};

}  // namespace

StartTask hire_threads(int count) {
  if (has_lost_tbb) return [](std::function<void()> task) { std::thread(std::move(task)).detach(); };
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(nullptr, nullptr, [] { has_lost_tbb = true; }); });
  try {
    const std::shared_ptr<TbbThreads> threads(new TbbThreads(count), [](TbbThreads* ended) {
      // Even ending an arena takes a lock.
      if (!has_lost_tbb) delete ended;
    });
    return [threads](std::function<void()> task) { threads->start(std::move(task)); };
  } catch (const std::system_error&) {
    return [](const std::function<void()>&) {};
  }
}

}  // namespace tilelife::tiles
