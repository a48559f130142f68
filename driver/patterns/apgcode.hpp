#pragma once

#include <string_view>

namespace tilelife::driver {

inline constexpr std::string_view kApgcodeDigits = "0123456789abcdefghijklmnopqrstuvwxyz";
inline constexpr int kApgcodeStripRows = 5;

}  // namespace tilelife::driver
