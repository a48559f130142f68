// Copies of a pattern at random. docs/reference-output.md defines them exactly, and they must never change.
#pragma once

#include "driver/base/numbers.hpp"
#include "driver/base/stamp.hpp"

namespace tilelife::driver {

struct Scatter {
  std::uint64_t count = 0;
  Size area;
  std::uint64_t seed = 1;
};

// Throws BadValue if the copies do not suit the area, or the universe's grid or memory limit.
void add_scatter(const Scatter& scatter, const Stamp& stamp, Universe& universe);

}  // namespace tilelife::driver
