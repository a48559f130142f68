#pragma once

#include <optional>

#include "driver/patterns/readers/job_settings.hpp"

namespace tilelife::driver {

// Which generations a run shows: the first and then those of `every`, or else the first and the last.
struct Schedule {
  Generation first = 0;
  Generation last = 0;
  std::optional<Every> every;
  Generation shows_from = 0;  // those before it have been shown by an earlier run
  bool shows_last = !every;

  [[nodiscard]] bool shows(Generation generation) const;
  // The next one shown after `generation`, or the last if that comes sooner.
  [[nodiscard]] Generation next_after(Generation generation) const;
  // For a picture of the whole run. Without `every`, it has the last generation and up to so many others.
  [[nodiscard]] Schedule spread_over(std::uint64_t most) const;
  [[nodiscard]] std::uint64_t count_after_first() const {
    return every ? every->count_up_to(last) - every->count_up_to(first) : 1;
  }
};

}  // namespace tilelife::driver
