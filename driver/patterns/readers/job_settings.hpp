#pragma once

#include <optional>

#include "driver/support/numbers.hpp"

namespace tilelife::driver {

// The generation to run to: absolute, or counted from the pattern's own.
struct Goal {
  Generation number = 0;
  bool relative = false;

  // Throws BadValue if it has been passed, or lies beyond the last generation that can be counted.
  [[nodiscard]] Generation from(Generation present) const;
};

// N or +N.
Goal parse_goal(std::string_view text);
Size parse_page_size(std::string_view text);

// What a job file or the command line asks of a run.
struct JobSettings {
  std::optional<Goal> goal;
  std::optional<Generation> every;
  std::optional<Size> page;
  std::optional<Box> window;
};

}  // namespace tilelife::driver
