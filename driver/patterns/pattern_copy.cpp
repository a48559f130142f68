#include "driver/patterns/pattern_copy.hpp"

namespace tilelife::driver {
namespace {

// For each power of two, the bits whose position lacks it.
constexpr std::pair<int, Word> kHalves[] = {{32, 0x00000000ffffffff}, {16, 0x0000ffff0000ffff},
                                            {8, 0x00ff00ff00ff00ff},  {4, 0x0f0f0f0f0f0f0f0f},
                                            {2, 0x3333333333333333},  {1, 0x5555555555555555}};

// Exchanges the off-diagonal quarters of the square, then of each quarter, and so on.
void transpose(TileRows& rows) {
  for (const auto& [size, west_half] : kHalves) {
    for (int row = 0; row < kTileSide; row = (row + size + 1) & ~size) {
      const Word difference = ((rows[row] >> size) ^ rows[row + size]) & west_half;
      rows[row] ^= difference << size;
      rows[row + size] ^= difference;
    }
  }
}

void mirror_x(TileRows& rows) {
  for (const auto& [size, west_half] : kHalves) {
    for (Word& row : rows) row = ((row & west_half) << size) | ((row >> size) & west_half);
  }
}

}  // namespace

void Orientation::apply(TileRows& rows) const {
  if (transposed) transpose(rows);
  if (mirrored_x) mirror_x(rows);
  if (mirrored_y) std::ranges::reverse(rows);
}

PatternCopy::PatternCopy(const CellSource& pattern)
    : width_(pattern.summary().bounds.width()), height_(pattern.summary().bounds.height()) {
  const Point origin = pattern.summary().bounds.corner();
  const std::vector<TileView> views = pattern.tiles();
  squares_.reserve(views.size());
  for (const auto& [tile, rows] : views) squares_.push_back({tiles::tile_box(tile).corner() - origin, *rows});
}

PatternCopy PatternCopy::turned(Orientation orientation) const {
  PatternCopy result = *this;
  if (orientation.transposed) std::swap(result.width_, result.height_);
  for (auto& [corner, rows] : result.squares_) {
    corner = orientation.apply(Box::at(corner, kTileSide, kTileSide), width_, height_).corner();
    orientation.apply(rows);
  }
  return result;
}

void PatternCopy::put(TileMap& map, Point corner) const {
  for (const Square& square : squares_) map.add_square(corner + square.corner, square.rows);
}

}  // namespace tilelife::driver
