// The statistics of timing. docs/benchmarking.md has the method.
#pragma once

#include <optional>
#include <vector>

namespace tilelife::driver {

// Times of one thing, in the order in which they were taken. There must be some.
struct Samples {
  std::vector<double> seconds;

  [[nodiscard]] double median() const;
  [[nodiscard]] double best() const;
  // The share by which that may be off. It is small if the next best are close.
  [[nodiscard]] double doubt_of_best() const;
  // Their range, as a share of the median.
  [[nodiscard]] double spread() const;
  // The share by which the true median may lie above or below, with 95% confidence. One sample gives none.
  [[nodiscard]] std::optional<double> margin() const;
  [[nodiscard]] bool is_noisy() const;
};

inline constexpr double kTightMargin = 0.03;

// That of the ratio of two independent figures.
double margin_of_ratio(double first, double second);

}  // namespace tilelife::driver
