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

// The multiples of a number, or its powers from 1 on.
struct Every {
  Generation number = 1;
  bool powers = false;

  // How many of them lie from 1 to `generation`.
  [[nodiscard]] std::uint64_t count_up_to(Generation generation) const;
  [[nodiscard]] std::string text() const { return (powers ? "x" : "") + std::to_string(number); }
};

// K or xK.
Every parse_every(std::string_view text);

Size parse_page_size(std::string_view text);

// What a job file or the command line asks of a run.
struct JobSettings {
  std::optional<Goal> goal;
  std::optional<Every> every;
  std::optional<Size> page;
  std::optional<Box> window;
};

}  // namespace tilelife::driver
