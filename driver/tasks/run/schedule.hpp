#pragma once

#include <optional>

#include "driver/patterns/readers/job_settings.hpp"

namespace tilelife::driver {

// Which generations a run shows: the first and then those of `every`, or else the first and the last.
struct Schedule {
  Generation first = 0;
  Generation last = 0;
  std::optional<Every> every;
  // False when carrying on from a snapshot, whose run has dealt with that generation.
  bool shows_first = true;

  [[nodiscard]] bool shows(Generation generation) const;
  // The next one shown after `generation`, or the last if that comes sooner.
  [[nodiscard]] Generation next_after(Generation generation) const;
  [[nodiscard]] std::uint64_t count_after_first() const {
    return every ? every->count_up_to(last) - every->count_up_to(first) : 1;
  }
};

}  // namespace tilelife::driver
