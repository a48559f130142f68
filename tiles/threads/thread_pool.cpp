#include "tiles/threads/thread_pool.hpp"

#include <pthread.h>

#include <cmath>

#include "tiles/threads/crew.hpp"

namespace tilelife::tiles {
namespace {

// A few times what it takes to hand a share over, and to fetch what other threads wrote.
constexpr Nanoseconds kLeastShare = 3us;
// Threads take chunks from one counter, each in its turn.
constexpr Nanoseconds kTimeBetweenChunks = 500ns;
constexpr double kMostChunksPerThread = 16;

// A forked child has no helpers, whatever its crew remembers.
int count_forks() {
  static std::atomic<int> forks = 0;
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, [] { pthread_atfork(nullptr, nullptr, [] { ++forks; }); });
  return forks;
}

}  // namespace

ThreadPool::~ThreadPool() {
  if (crew_) crew_->dismiss();
}

int ThreadPool::most_threads() const {
  if (most_threads_ == 0) most_threads_ = size_ == 1 ? 1 : std::clamp(platform->processors(), 1, size_);
  return most_threads_;
}

int ThreadPool::weigh(Nanoseconds work) {
  if (work < 2 * kLeastShare) return 1;
  const double enough = platform->work_worth_hiring().count();
  if (nanoseconds_seen_ < enough && (nanoseconds_seen_ += work.count()) < enough) return 1;
  return static_cast<int>(std::min<double>(work / kLeastShare, most_threads()));
}

std::size_t ThreadPool::chunk_size(Nanoseconds each, std::size_t count, int threads) {
  const double turns = std::floor(each * count / threads / (kTimeBetweenChunks * threads));
  const double chunks = threads * std::clamp(turns, 1.0, kMostChunksPerThread);
  return static_cast<std::size_t>(std::ceil(static_cast<double>(count) / chunks));
}

void ThreadPool::run_shares(int threads, const std::function<void(int)>& work) {
  const auto run_in_turn = [&] {
    for (int thread = 0; thread < threads; ++thread) work(thread);
  };
  // Several threads may read one map at once, and so may the shares of a job.
  if (is_busy_.exchange(true, std::memory_order_acquire)) return run_in_turn();
  const auto release = [start = std::chrono::steady_clock::now()](ThreadPool* pool) {
    pool->shared_time_ += std::chrono::steady_clock::now() - start;
    pool->is_busy_.store(false, std::memory_order_release);
  };
  const std::unique_ptr<ThreadPool, decltype(release)> held(this, release);
  if (const int forks = count_forks(); !crew_ || forks != forks_when_hired_) {
    try {
      start_ = platform->hire(std::max(most_threads(), threads) - 1);
      crew_ = std::make_shared<Crew>(size_);
      forks_when_hired_ = forks;
    } catch (const std::bad_alloc&) {
      return run_in_turn();
    }
  }
  crew_->run(threads, work, start_);
}

}  // namespace tilelife::tiles
