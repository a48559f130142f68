#include "driver/tasks/bench/samples.hpp"

#include <algorithm>
#include <cmath>

namespace tilelife::driver {
namespace {

// Of a normal distribution, either side of its middle 95%.
constexpr double kDeviations = 1.96;

std::vector<double> sorted_times(std::vector<double> times) {
  std::ranges::sort(times);
  return times;
}

// Wallace's approximation, which errs on the safe side.
double students_t(double freedom) {
  const double scaled = kDeviations * (8 * freedom + 3) / (8 * freedom + 1);
  return std::sqrt(freedom * std::expm1(scaled * scaled / freedom));
}

}  // namespace

double Samples::median() const {
  const std::vector<double> times = sorted_times(seconds);
  return (times[times.size() / 2] + times[(times.size() - 1) / 2]) / 2;
}

double Samples::best() const { return std::ranges::min(seconds); }

double Samples::doubt_of_best() const {
  const std::vector<double> times = sorted_times(seconds);
  const double third_best = times[std::min<std::size_t>(2, times.size() / 2)];
  return std::pow(third_best / times[0], 1.5) - 1;
}

double Samples::spread() const { return (std::ranges::max(seconds) - std::ranges::min(seconds)) / median(); }

// McKean and Schrader's standard error of a median, from two samples that stand either side of it. So it
// assumes no shape, and a few interruptions do not widen it.
std::optional<double> Samples::margin() const {
  if (seconds.size() < 2) return std::nullopt;
  constexpr double kDeviationsBetween = 2 * kDeviations;
  const std::vector<double> times = sorted_times(seconds);
  const auto count = static_cast<double>(times.size());
  const auto outside = std::max(0L, std::lround((count - 1) / 2 - kDeviationsBetween / 4 * std::sqrt(count)));
  const double error = std::log(times[times.size() - 1 - outside] / times[outside]) / kDeviationsBetween;
  return std::expm1(std::min(students_t(count - 1) * error, std::log(1000)));
}

bool Samples::is_noisy() const { return margin().value_or(1) > kTightMargin; }

double margin_of_ratio(double first, double second) {
  return std::expm1(std::hypot(std::log1p(first), std::log1p(second)));
}

}  // namespace tilelife::driver
