// Copies of a pattern at random. docs/testing.md defines them exactly, and they must never change.
#pragma once

#include "driver/patterns/canvas.hpp"

namespace tilelife::driver {

struct Scatter {
  std::uint64_t count = 0;
  Size area;
  std::uint64_t seed = 1;
};

// Throws BadValue if the copies do not suit the area or the rule's grid, or MemoryLimitError.
Pattern make_scatter(const Scatter& scatter, const CellSource& pattern, const tiles::Rule& rule,
                     const tiles::EngineOptions& options, Backend* backend = nullptr);

}  // namespace tilelife::driver
