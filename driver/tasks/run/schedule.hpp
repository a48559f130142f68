#pragma once

#include <optional>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// Which generations a run shows: the first and then the multiples of `every`, or else the first and the last.
struct Schedule {
  Generation first = 0;
  Generation last = 0;
  std::optional<Generation> every;
  // False when carrying on from a snapshot, whose run has dealt with that generation.
  bool shows_first = true;

  [[nodiscard]] bool shows(Generation generation) const {
    if (generation == first) return shows_first;
    return every ? generation % *every == 0 : generation == last;
  }

  // The next one shown after `generation`, or the last if that comes sooner.
  [[nodiscard]] Generation next_after(Generation generation) const {
    return every ? generation + std::min(last - generation, *every - generation % *every) : last;
  }

  [[nodiscard]] std::uint64_t count_after_first() const { return every ? last / *every - first / *every : 1; }
};

}  // namespace tilelife::driver
