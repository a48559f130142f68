#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

namespace tilelife::tiles {

// The only door to threads. None is started before the first parallel call.
class ThreadPool {
 public:
  explicit ThreadPool(int size);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  [[nodiscard]] int size() const { return size_; }

  // Calls work(0) ... work(size - 1) side by side if `parallel`, and otherwise work(0) alone. Threads
  // may start late or in turn, so each should take its work from a common supply.
  template <class Work>
  void run(bool parallel, const Work& work) {
    if (parallel && size_ > 1) {
      run_all(std::cref(work));
    } else {
      work(0);
    }
  }

  // Calls visit(thread, index) once for each index below `count`.
  template <class Visit>
  void for_each_index(bool parallel, std::size_t count, const Visit& visit) {
    const std::size_t chunk = std::max<std::size_t>(1, count / (16 * static_cast<std::size_t>(size_)));
    std::atomic<std::size_t> next = 0;
    run(parallel, [&](int thread) {
      for (std::size_t first = 0; (first = next.fetch_add(chunk, std::memory_order_relaxed)) < count;) {
        for (std::size_t index = first; index < std::min(count, first + chunk); ++index) visit(thread, index);
      }
    });
  }

  // Runs `work` where any oneTBB algorithm that it starts has just this pool's threads.
  void host(const std::function<void()>& work);

 private:
  struct Threads;

  void run_all(const std::function<void(int)>& work);

  int size_;
  std::unique_ptr<Threads> threads_;
};

}  // namespace tilelife::tiles
