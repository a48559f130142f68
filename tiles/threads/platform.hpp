#pragma once

#include <chrono>
#include <cstddef>
#include <functional>

namespace tilelife::tiles {

using Nanoseconds = std::chrono::duration<double, std::nano>;
using namespace std::chrono_literals;

// Has a task run on another thread, sooner or later, or throws.
using StartTask = std::function<void(std::function<void()>)>;

// Threads for so many tasks at once, from oneTBB.
StartTask hire_threads(int count);

// All that parallel code knows of the machine. Tests substitute one with more processors,
// `tilelife bench` one that pins threads, and bench/replay a simulated one.
class Platform {
 public:
  constexpr Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;

  // That this thread may run on.
  [[nodiscard]] virtual int processors() const;
  // Hired threads come after a millisecond or so, and must then find enough left to do.
  [[nodiscard]] virtual Nanoseconds work_worth_hiring() const { return 3ms; }
  virtual StartTask hire(int count) { return hire_threads(count); }
  // For a helper, which does the same share of every job.
  virtual void work_in_seat(int /*seat*/, const std::function<void()>& work) { work(); }
  [[nodiscard]] virtual bool is_real() const { return true; }
  // Between two looks at something that another thread is to do.
  virtual void idle(Nanoseconds waited);

  // These come just before a thread uses a word by which threads take work or wait for each other, and matter
  // only to a simulation. `bytes` is how much else it takes over from the word's last writer.
  virtual void will_read(const void* /*word*/, std::size_t /*bytes*/) {}
  virtual void will_write(const void* /*word*/) {}
  // And this just before it works all over some memory, which on a real machine may still be in its cache.
  virtual void will_work_in(const void* /*memory*/, std::size_t /*bytes*/) {}

 protected:
  ~Platform() = default;
};

// To be changed only while no ThreadPool exists.
extern Platform* platform;

// False if patience runs out first.
template <class IsDone>
bool wait_until(const IsDone& is_done, Nanoseconds patience = Nanoseconds::max()) {
  if (is_done()) return true;
  const auto start = std::chrono::steady_clock::now();
  for (Nanoseconds waited{}; waited <= patience; waited = std::chrono::steady_clock::now() - start) {
    platform->idle(waited);
    if (is_done()) return true;
  }
  return false;
}

}  // namespace tilelife::tiles
