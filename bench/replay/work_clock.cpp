#include "bench/replay/work_clock.hpp"

#include <algorithm>
#include <utility>
#include <vector>

namespace tilelife::replay {
namespace {

using namespace std::chrono_literals;

Nanoseconds read_clock(clockid_t clock) {
  timespec time{};
  real_clock(clock, &time);
  // A double must hold it to the nanosecond.
  constexpr time_t kSecondsKept = 1 << 22;
  return std::chrono::seconds(time.tv_sec % kSecondsKept) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

// The system's timer ticks when its coarse clock moves on.
WorkClock::WorkClock() {
  std::vector<Nanoseconds> quiet_pieces;
  std::vector<Nanoseconds> ticks;
  while (ticks.size() < 9 || quiet_pieces.empty()) {
    start();
    const Nanoseconds tick = last_tick_;
    const Nanoseconds taken = so_far();
    if (read_clock(CLOCK_MONOTONIC_COARSE) != tick)
      ticks.push_back(read_clock(CLOCK_MONOTONIC) - started_at_);
    if (quiet_pieces.size() < 1000) quiet_pieces.push_back(taken);
  }
  time_to_read_ = median(quiet_pieces);
  time_of_tick_ = median(ticks);
}

void WorkClock::start() {
  if (const Nanoseconds tick = read_clock(CLOCK_MONOTONIC_COARSE); tick != std::exchange(last_tick_, tick))
    time_away_ = read_clock(CLOCK_MONOTONIC) - read_clock(CLOCK_THREAD_CPUTIME_ID);
  started_at_ = read_clock(CLOCK_MONOTONIC);
}

Nanoseconds WorkClock::so_far() const { return read_clock(CLOCK_MONOTONIC) - started_at_; }

Nanoseconds WorkClock::stop() {
  Nanoseconds taken = so_far() - time_to_read_;
  const bool has_ticked = read_clock(CLOCK_MONOTONIC_COARSE) != last_tick_;
  if (has_ticked || taken > 100us) {
    const Nanoseconds away = read_clock(CLOCK_MONOTONIC) - read_clock(CLOCK_THREAD_CPUTIME_ID);
    taken -= std::max<Nanoseconds>(away - std::exchange(time_away_, away), 0ns) +
             (has_ticked ? time_of_tick_ : 0ns);
  }
  return std::max<Nanoseconds>(taken, 1ns);
}

}  // namespace tilelife::replay
