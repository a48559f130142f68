#include "driver/views/pictures/bitmap.hpp"

#include <fmt/format.h>

#include <cmath>

#include "driver/support/listing.hpp"
#include "driver/support/numbers.hpp"

namespace tilelife::driver {

constexpr std::array<Colour, kPaletteSize> kPalette = [] {
  std::array<Colour, kPaletteSize> colours{};
  for (int index = 0; index < kPaletteSize; ++index) {
    const auto blend = [&](int ink) {
      return static_cast<std::uint8_t>(255 + (ink - 255) * index / (kPaletteSize - 1));
    };
    colours[index] = {blend(8), blend(24), blend(72)};
  }
  colours[kGridLine] = {230, 232, 238};
  colours[kAccent] = {196, 78, 0};
  return colours;
}();

Box picture_box(const Box& cells, const tiles::Topology& grid) {
  if (grid.width != 0 && grid.height != 0) return grid.box();
  const Box some = cells.empty() ? Box::at({}, 1, 1) : cells;
  return some.grown(1 + longer_side(some) / 100).overlap(grid.box());
}

Coord bin_to_fit(const Box& box, Coord side) {
  return static_cast<Coord>(std::bit_ceil(static_cast<Word>(divide_up(longer_side(box), side))));
}

View View::fitting(const Box& box, Coord side) {
  constexpr Coord kLargestMagnified = 1024;
  return {box, bin_to_fit(box, side),
          std::clamp<Coord>(std::min(side, kLargestMagnified) / longer_side(box), 1, kLargestZoom)};
}

void Bitmap::fill(const Box& box, std::uint8_t colour) {
  const Box part = box.overlap(Box::at({}, size.width, size.height));
  for (Coord y = part.top; y <= part.bottom; ++y)
    std::fill_n(&pixels[y * size.width + part.left], part.width(), colour);
}

void require_drawable(const Box& box, Coord scale, Coord most_pixels) {
  constexpr Coord kLongestSide = 65'535;
  if (longer_side(box) <= kLongestSide / scale && box.width() * box.height() * scale * scale <= most_pixels)
    return;
  throw TooLargeToList(fmt::format(
      "{} by {} cells at --scale {} pass the limit of {} pixels, or {} on a side; choose a smaller scale or "
      "--window",
      grouped(box.width()), grouped(box.height()), scale, grouped(most_pixels), grouped(kLongestSide)));
}

void render(const DensityMap& map, Coord zoom, bool allows_lines, std::uint64_t fullest, Point corner,
            Bitmap& bitmap) {
  constexpr Coord kZoomForGridLines = 6;
  const Coord side = allows_lines && zoom >= kZoomForGridLines && map.bin().width == 1 ? zoom - 1 : zoom;
  bitmap.fill(Box::at(corner, map.columns() * zoom, map.rows() * zoom), kGridLine);
  for (Coord y = 0; y < map.rows(); ++y) {
    for (Coord x = 0; x < map.columns(); ++x) {
      const auto count = static_cast<double>(map.counts()[y * map.columns() + x]);
      const double shade = count == 0 ? kPaper
                                      : kFaintestInk + std::round((kDarkestInk - kFaintestInk) * count /
                                                                  static_cast<double>(fullest));
      bitmap.fill(Box::at(corner + Point{x * zoom, y * zoom}, side, side), static_cast<std::uint8_t>(shade));
    }
  }
}

}  // namespace tilelife::driver
