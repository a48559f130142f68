// The statistics of timing. docs/benchmarking.md has the method.
#pragma once

#include <cmath>
#include <vector>

#include "driver/support/system/stopping.hpp"

namespace tilelife::driver {

inline constexpr double kTightMargin = 0.03;

// Times of one thing, in the order in which they were taken. There must be some.
struct Samples {
  std::vector<double> seconds;

  // Under a StopHold, so that a run that is stopped can be told of.
  void add(double time) {
    const StopHold hold = hold_off_stop();
    seconds.push_back(time);
  }

  // The best is at place 0.
  [[nodiscard]] double ranked(std::size_t place) const {
    std::vector<double> times = seconds;
    std::ranges::nth_element(times, times.begin() + static_cast<long>(place));
    return times[place];
  }
  [[nodiscard]] double median() const {
    return (ranked(seconds.size() / 2) + ranked((seconds.size() - 1) / 2)) / 2;
  }
  [[nodiscard]] double rate() const { return 1 / median(); }
  // Their range, as a share of the median.
  [[nodiscard]] double spread() const { return (std::ranges::max(seconds) - best()) / median(); }

  [[nodiscard]] double best() const { return std::ranges::min(seconds); }
  // The share by which that may be off. It is small if the next best are close.
  [[nodiscard]] double doubt_of_best() const {
    return std::pow(ranked(std::min<std::size_t>(2, seconds.size() / 2)) / best(), 1.5) - 1;
  }

  // The share by which the true median may lie above or below, with 95% confidence. One sample gives none.
  //
  // McKean and Schrader's standard error comes from two samples that stand either side of the median. So it
  // assumes no shape, and a few interruptions do not widen it. Student's t is by Wallace's approximation,
  // which errs on the safe side.
  [[nodiscard]] std::optional<double> margin() const {
    constexpr double kDeviations = 1.96;
    if (seconds.size() < 2) return std::nullopt;
    const auto freedom = static_cast<double>(seconds.size() - 1);
    const auto outside = std::max(0L, std::lround((freedom - kDeviations * std::sqrt(freedom + 1)) / 2));
    const double error = std::log(ranked(seconds.size() - 1 - outside) / ranked(outside)) / (2 * kDeviations);
    const double scaled = kDeviations * (8 * freedom + 3) / (8 * freedom + 1);
    const double students_t = std::sqrt(freedom * std::expm1(scaled * scaled / freedom));
    return std::expm1(std::min(students_t * error, std::log(1000)));
  }
  [[nodiscard]] bool is_noisy() const { return margin().value_or(1) > kTightMargin; }
};

// That of the ratio of two independent figures.
inline double margin_of_ratio(double first, double second) {
  return std::expm1(std::hypot(std::log1p(first), std::log1p(second)));
}

}  // namespace tilelife::driver
