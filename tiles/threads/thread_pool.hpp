#pragma once

#include <algorithm>
#include <atomic>
#include <memory>

#include "tiles/threads/platform.hpp"

namespace tilelife::tiles {

class Crew;

// The threads of one engine, map or batch. The number that take part follows the work, which callers give as
// a rough time on one thread. None is started before there has been enough to repay that.
class ThreadPool {
 public:
  explicit ThreadPool(int size) : size_(size) {}
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int size() const { return size_; }
  // No more than have a processor each, since any other would hold up the rest.
  [[nodiscard]] int most_threads() const;
  // How many so much work is worth. Asking counts toward starting them.
  [[nodiscard]] int threads_for(Nanoseconds work) { return size_ == 1 ? 1 : weigh(work); }
  // In which more than one has worked.
  [[nodiscard]] std::chrono::nanoseconds shared_time() const { return shared_time_; }

  // Calls work(0) ... work(threads - 1), each once, and always on the same thread if it can. They may run in
  // turn and not side by side, so one may wait only for what another has begun.
  template <class Work>
  void run(int threads, const Work& work) {
    threads > 1 ? run_shares(threads, std::cref(work)) : static_cast<void>(work(0));
  }
  template <class Work>
  void run(bool, const Work&) = delete;

  // Calls visit(thread, index) once for each index below `count`.
  template <class Visit>
  void for_each_index(Nanoseconds each, std::size_t count, const Visit& visit);

  // Cuts the indices below `count` into even runs, and calls work(thread, first, end) for each.
  template <class Work>
  void for_each_share(int threads, std::size_t count, const Work& work) {
    const auto shares = std::clamp<std::size_t>(count, 1, threads);
    run(static_cast<int>(shares),
        [&](int thread) { work(thread, count * thread / shares, count * (thread + 1) / shares); });
  }

 private:
  int weigh(Nanoseconds work);
  void run_shares(int threads, const std::function<void(int)>& work);
  static std::size_t chunk_size(Nanoseconds each, std::size_t count, int threads);

  int size_;
  mutable std::atomic<int> most_threads_ = 0;
  std::atomic<double> nanoseconds_seen_ = 0;
  std::atomic<bool> is_busy_ = false;  // guards all below
  std::chrono::nanoseconds shared_time_{};
  std::shared_ptr<Crew> crew_;
  StartTask start_;
  int forks_when_hired_ = 0;
};

template <class Visit>
void ThreadPool::for_each_index(Nanoseconds each, std::size_t count, const Visit& visit) {
  const auto threads = static_cast<int>(std::min<std::size_t>(threads_for(each * count), count));
  const std::size_t chunk = threads > 1 ? chunk_size(each, count, threads) : count;
  alignas(64) std::atomic<std::size_t> next = chunk * threads;
  run(threads, [&](int thread) {
    for (std::size_t first = chunk * thread; first < count;) {
      for (std::size_t index = first; index < std::min(count, first + chunk); ++index) visit(thread, index);
      if (chunk * threads >= count) break;
      platform->will_write(&next);
      first = next.fetch_add(chunk, std::memory_order_relaxed);
    }
  });
}

}  // namespace tilelife::tiles
