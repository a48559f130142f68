#include "driver/analysis/growth/growth.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <set>

#include "driver/support/io/hashes.hpp"

namespace tilelife::driver {
namespace {

std::vector<std::int64_t> gains_over(std::span<const Population> populations, std::size_t lag) {
  std::vector<std::int64_t> gains;
  for (std::size_t i = lag; i < populations.size(); ++i)
    gains.push_back(static_cast<std::int64_t>(populations[i] - populations[i - lag]));
  return gains;
}

// The shortest period of a sequence is its length less its longest border, as in Knuth-Morris-Pratt.
// Empty unless it is there twice over.
std::optional<std::size_t> shortest_period(std::span<const std::int64_t> values) {
  if (values.empty()) return std::nullopt;
  std::vector<std::size_t> border(values.size());
  for (std::size_t i = 1, length = 0; i < border.size(); ++i) {
    while (length > 0 && values[i] != values[length]) length = border[length - 1];
    if (values[i] == values[length]) ++length;
    border[i] = length;
  }
  const std::size_t period = border.size() - border.back();
  return 2 * period <= border.size() ? std::optional(period) : std::nullopt;
}

}  // namespace

bool ExplosionWatch::is_shown_by(Generation age, const tiles::Summary& now) {
  if (age >= horizon_) return false;
  populations_[age] = now.population;
  // Until it has left its first box far behind, it may only be filling that, or be stopped by what is there.
  if (now.population <= far_beyond(start_.population, kPopulationBeyondAsh) ||
      extent_of(now.bounds) / 4 <= extent_of(start_.bounds))
    return false;
  const auto pace_at = [this](Generation time) {
    const auto [then, population] = *populations_.lower_bound(time);
    return static_cast<double>(population) / static_cast<double>(then) / std::sqrt(then);
  };
  // Steady growth that began late can keep up through whole doublings, but not in the last quarter as well.
  const std::array ages = {age / 8, age / 4, age / 2, age - age / 4, age};
  if (std::ranges::adjacent_find(ages, std::greater_equal(), pace_at) != ages.end()) return false;
  const auto [then, population] = *populations_.lower_bound(age / 2);
  return now.population + (now.population - population) * (horizon_ - age) / (age - then) >
         far_beyond(start_.population, kPopulationOutOfHand);
}

std::optional<Trend> find_trend(std::span<const Population> populations) {
  const std::optional<std::size_t> period = shortest_period(gains_over(populations, 1));
  if (!period) return std::nullopt;
  return Trend{*period, static_cast<std::int64_t>(populations[*period] - populations[0])};
}

// Over a multiple of the periods of all that a source emits, the gain repeats with the source. It may
// do so sooner, as when the source comes back mirrored.
std::vector<Coord> likely_source_periods(std::span<const Population> populations) {
  std::set<Coord> spans;
  for (const std::size_t lag : {1, 4, 12, 96, 60, 84, 480, 3'360}) {
    const std::vector<std::int64_t> gains = gains_over(populations, lag);
    const std::optional<std::size_t> period = gains.size() > lag ? shortest_period(gains) : std::nullopt;
    if (!period || std::accumulate(gains.data(), gains.data() + *period, std::int64_t{0}) <= 0) continue;
    if (*period == 1 && lag > 1) continue;
    for (const Coord factor : {1, 2, 3, 4}) spans.insert(factor * static_cast<Coord>(*period));
  }
  return {spans.begin(), spans.end()};
}

// The label holds the least period in which growth is linear, the period of the gain in that time, and
// the sums of three powers of the gains over the latter. Catagolue's sums wrap at 32 bits.
std::string linear_growth_label(std::span<const Population> populations, std::size_t span) {
  for (std::size_t period = 1; period <= span; ++period) {
    if (span % period != 0) continue;
    const std::optional<std::size_t> lag = shortest_period(gains_over(populations, period));
    if (!lag || period % *lag != 0) continue;
    std::array<std::uint32_t, 3> sums{};
    for (std::size_t i = 0; i < period; ++i) {
      const auto gain = static_cast<std::uint32_t>(populations[i + *lag] - populations[i]);
      sums = {sums[0] + gain, sums[1] + gain * gain, sums[2] + gain * gain * gain};
    }
    const auto sum = [&](int power) { return static_cast<std::int32_t>(sums[power - 1]); };
    return fmt::format("yl{}_{}_{}_{}", period, *lag, sum(1), md5_of(fmt::format("{}#{}", sum(2), sum(3))));
  }
  throw std::logic_error("growth that was taken for linear is not");
}

}  // namespace tilelife::driver
