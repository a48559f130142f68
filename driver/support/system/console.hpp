#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "driver/support/numbers.hpp"
#include "driver/support/pinned.hpp"

namespace tilelife::driver {

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

// Says yes once in each interval.
class IntervalTimer {
 public:
  explicit IntervalTimer(double interval) : interval_(interval), next_(interval) {}

  bool due(double now) {
    if (now < next_) return false;
    restart(now);
    return true;
  }
  void restart(double now) { next_ = now + interval_; }

 private:
  double interval_;
  double next_;
};

// The size of the terminal that standard output goes to, if it goes to one.
std::optional<Size> terminal_size();

// Standard error. Whatever is said is made printable first.
class Console : Pinned {
 public:
  explicit Console(bool quiet);
  ~Console() { clear_progress(); }

  void warn(std::string_view line);
  // Gives a message only once in a command, however many files or frames call for it.
  void warn_once(std::string_view place, std::string_view message);
  [[nodiscard]] bool is_quiet() const { return quiet_; }
  // Dropped when quiet.
  void note(std::string_view line);

  // Rewrites one line, on a terminal only and not in the first second. `rate_unit` is what
  // `done` and `total` count.
  void show_progress(std::string_view position, double done, std::optional<double> total,
                     std::string_view rate_unit, double seconds);
  void clear_progress();

 private:
  bool quiet_;
  bool on_terminal_;
  // All consoles share the one line.
  static inline bool progress_shown_ = false;
  // Where things stood a few seconds ago, since rates drift over a long run.
  std::pair<double, double> older_mark_;
  std::pair<double, double> newer_mark_;
};

// Inside a `catch`: tells the user what went wrong, and returns the exit status for it.
int report_failure(std::string_view program);

}  // namespace tilelife::driver
