#pragma once

#include <span>
#include <string>
#include <string_view>

#include "driver/support/types.hpp"

namespace tilelife::driver {

inline constexpr std::string_view kApgcodeDigits = "0123456789abcdefghijklmnopqrstuvwxyz";
inline constexpr int kApgcodeStripRows = 5;

// The part of an apgcode after the underscore, for the cells as they lie.
std::string wechsler_text(std::span<const Point> cells);

}  // namespace tilelife::driver
