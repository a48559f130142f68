#pragma once

#include <string>

#include "driver/views/pictures/bitmap.hpp"

namespace tilelife::driver {

inline constexpr Coord kMostPngPixels = Coord{1} << 28;

std::string encode_png(const Bitmap& bitmap);
// Unless a scale is given, it is at most `side` pixels wide and high.
std::string png_of(const CellSource& pattern, const Framing& framing, Coord side = 1600);
void save_png(const CellSource& pattern, const Framing& framing, const std::string& path);

}  // namespace tilelife::driver
