#pragma once

#include <ctime>

#include "bench/replay/costs.hpp"

// The plain name leads to the simulated clocks.
int real_clock(clockid_t clock, timespec* time) __asm__("__real_clock_gettime");

namespace tilelife::replay {

// Times pieces of work on one real thread, less its interruptions. One that held up a single simulated thread
// would hold up all the rest, and count as many times over as there are.
class WorkClock {
 public:
  WorkClock();

  void start();
  [[nodiscard]] Nanoseconds so_far() const;
  Nanoseconds stop();

 private:
  Nanoseconds started_at_{};
  Nanoseconds last_tick_{};
  Nanoseconds time_away_{};  // the wall clock less the processor time, when last asked
  Nanoseconds time_to_read_{};
  Nanoseconds time_of_tick_{};
};

}  // namespace tilelife::replay
