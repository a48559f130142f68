#pragma once

#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "tiles/threads/thread_pool.hpp"

namespace tilelife::tiles {

// For turns that are mostly far shorter than it takes to wake a thread. Were a waiter to sleep at once, all
// the others would queue behind its waking.
class alignas(64) BriefMutex {
 public:
  void lock() {
    const auto try_lock = [&] {
      platform->will_read(this, 0);
      if (is_held_.load(std::memory_order_relaxed)) return false;
      platform->will_write(this);
      return mutex_.try_lock();
    };
    if (!wait_until(try_lock, 20ms)) mutex_.lock();
    is_held_.store(true, std::memory_order_relaxed);
  }
  void unlock() {
    is_held_.store(false, std::memory_order_relaxed);
    mutex_.unlock();
  }

 private:
  std::mutex mutex_;
  std::atomic<bool> is_held_ = false;
};

// Calls next() until it gives an empty optional, work(thread, item) on each item side by side, and
// take(result) in the items' order. Neither `next` nor `take` is called twice at once, and at most
// `most_in_hand` items lie between them. If anything throws, no more are begun, and none after it is taken.
template <class Next, class Work, class Take>
void run_pipeline(ThreadPool& pool, int threads, std::size_t most_in_hand, const Next& next, const Work& work,
                  const Take& take) {
  using Item = std::invoke_result_t<Next>;
  using Result = std::invoke_result_t<Work, int, typename Item::value_type&>;
  BriefMutex supplying;
  std::size_t supplied = 0;
  bool has_ended = false;
  BriefMutex finishing;
  std::vector<std::optional<Result>> finished(most_in_hand);
  std::atomic<std::size_t> taken = 0;
  std::atomic<bool> has_failed = false;

  const auto supply = [&]() -> std::pair<std::size_t, Item> {
    const std::scoped_lock lock(supplying);
    wait_until([&] { return has_ended || has_failed || supplied - taken < most_in_hand; });
    // It stays ended if next() throws.
    if (has_failed || std::exchange(has_ended, true)) return {};
    Item item = next();
    has_ended = !item;
    return {supplied++, std::move(item)};
  };
  // Only one thread can find the result whose turn it is, and it goes on to any that were waiting for that.
  const auto finish = [&](std::size_t number, Result result) {
    std::unique_lock lock(finishing);
    finished[number % most_in_hand] = std::move(result);
    while (std::optional<Result> due = std::exchange(finished[taken % most_in_hand], {})) {
      lock.unlock();
      take(std::move(*due));
      lock.lock();
      ++taken;
    }
  };
  pool.run(threads, [&](int thread) {
    try {
      for (;;) {
        auto [number, item] = supply();
        if (!item) return;
        finish(number, work(thread, *item));
      }
    } catch (...) {
      has_failed = true;
      throw;
    }
  });
}

}  // namespace tilelife::tiles
