#pragma once

#include <ucontext.h>

#include <deque>
#include <unordered_map>
#include <vector>

#include "bench/replay/costs.hpp"
#include "bench/replay/work_clock.hpp"
#include "tiles/store/piece_pool.hpp"

namespace tilelife::replay {

// Plays a machine of many processors on one. Each simulated thread is a coroutine with a clock of its own,
// which runs while its real code does. The invariant: a thread deals with another only when no clock is
// earlier than its own. So work is claimed, stolen and waited for in the order in which it would be.
class Simulation final : public tiles::Platform {
 public:
  // The caller becomes the first thread.
  Simulation(int processors, const Costs& costs);

  [[nodiscard]] int processors() const override { return processors_; }
  [[nodiscard]] bool is_real() const override { return false; }
  tiles::StartTask hire(int count) override;
  void idle(Nanoseconds waited) override;
  void will_read(const void* word, std::size_t bytes) override;
  void will_write(const void* word) override;
  void will_work_in(const void* memory, std::size_t bytes) override;

  // Changing threads at a lock that only one has ever used would charge it for a cold cache.
  void will_use_lock(const void* mutex);
  // For a thread that had to sleep on a lock.
  void charge_waking() { running_->clock += costs_.wake; }
  // By the clock of the thread that asks.
  [[nodiscard]] Nanoseconds now() const { return running_->clock + work_clock_.so_far(); }

 private:
  struct Thread {
    Nanoseconds clock{};
    Nanoseconds idle_since = Nanoseconds::max();
    Nanoseconds misses_since{};  // the first of those that overlap
    int misses = 0;
    std::size_t bytes_worked_in = 0;
    bool has_ended = false;
    bool has_begun = true;
    std::function<void()> task;
    ucontext_t context{};
    tiles::Pages stack;
  };
  struct CacheLine {
    std::vector<Thread*> holders;
    Nanoseconds free_at{};
    bool is_shared_lock = false;
  };

  struct Visit {
    Thread* thread = nullptr;
    std::size_t bytes_worked_in = 0;  // by it, before
  };

  static void run_task();
  void start(std::function<void()> task);
  // These two go round all that is not the program's own work.
  void stop_clock();
  void restart_clock() { work_clock_.start(); }
  void run_earliest();
  CacheLine& line_of(const void* word) { return lines_[reinterpret_cast<std::uintptr_t>(word) / 64]; }

  int processors_;
  Costs costs_;
  std::deque<Thread> threads_;
  Thread* running_;
  std::unordered_map<std::uintptr_t, CacheLine> lines_;
  std::unordered_map<const void*, Visit> last_visits_;
  WorkClock work_clock_;
  Nanoseconds ready_at_{};  // when the first helper can start
};

}  // namespace tilelife::replay
