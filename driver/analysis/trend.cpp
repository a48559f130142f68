#include "driver/analysis/trend.hpp"

#include <vector>

namespace tilelife::driver {

// The shortest period of a sequence is its length less its longest border, as in Knuth-Morris-Pratt.
std::optional<Trend> find_trend(std::span<const std::uint64_t> populations) {
  if (populations.size() < 3) return std::nullopt;
  const auto change = [&](std::size_t i) { return populations[i + 1] - populations[i]; };
  std::vector<std::size_t> border(populations.size() - 1);
  for (std::size_t i = 1, length = 0; i < border.size(); ++i) {
    while (length > 0 && change(i) != change(length)) length = border[length - 1];
    if (change(i) == change(length)) ++length;
    border[i] = length;
  }
  const std::size_t period = border.size() - border.back();
  if (2 * period > border.size()) return std::nullopt;
  return Trend{period, static_cast<std::int64_t>(populations[period] - populations[0])};
}

}  // namespace tilelife::driver
