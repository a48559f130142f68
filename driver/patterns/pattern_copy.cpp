#include "driver/patterns/pattern_copy.hpp"

#include "tiles/model/tile_turns.hpp"

namespace tilelife::driver {

void Orientation::apply(TileRows& rows) const {
  if (transposed) tiles::transpose(rows);
  if (mirrored_x) std::ranges::transform(rows, rows.begin(), tiles::mirrored);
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

void PatternCopy::put(TileMap& map, Point corner, int thread) const {
  for (const Square& square : squares_) map.add_square(corner + square.corner, square.rows, thread);
}

}  // namespace tilelife::driver
