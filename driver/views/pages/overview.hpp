#pragma once

#include <span>
#include <string>
#include <vector>

#include "driver/support/numbers.hpp"
#include "driver/support/types.hpp"

namespace tilelife::driver {

// The cells inside `box`, scaled down to fit `room` together with labels and a legend.
std::vector<std::string> overview_lines(std::span<const TileView> views, const Box& box, Size room);

}  // namespace tilelife::driver
