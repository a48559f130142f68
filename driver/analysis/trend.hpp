// What a run of populations suggests. These only ever prompt a closer look, or are reported as observations.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

namespace tilelife::driver {

struct Trend {
  std::size_t period;
  std::int64_t gain;  // in each period
};

// The shortest period with which the changes in population repeat, if they do so at least twice over.
std::optional<Trend> find_trend(std::span<const std::uint64_t> populations);

}  // namespace tilelife::driver
