#include "tiles/model/density_map.hpp"

namespace tilelife::tiles {

DensityMap::DensityMap(const Box& box, Size bin)
    : box_(box),
      bin_(bin),
      columns_(divide_up(box.width(), bin.width)),
      counts_(static_cast<std::size_t>(columns_ * divide_up(box.height(), bin.height))) {}

void DensityMap::add(std::span<const TileView> views) {
  for (const auto& [tile, rows] : views) add(tile_box(tile).corner(), *rows);
}

void DensityMap::add(Point corner, const TileRows& rows) {
  const Box whole = Box::at(corner, kTileSide, kTileSide);
  const Box part = whole.overlap(box_);
  // One rectangle for each bin that the tile meets.
  for (Coord top = part.top, bottom = 0; top <= part.bottom; top = bottom + 1) {
    bottom = top + std::min(part.bottom - top, bin_.height - 1 - (top - box_.top) % bin_.height);
    for (Coord left = part.left, right = 0; left <= part.right; left = right + 1) {
      right = left + std::min(part.right - left, bin_.width - 1 - (left - box_.left) % bin_.width);
      const Word columns = bit_range(left - whole.left, right - whole.left);
      std::uint64_t count = 0;
      for (Coord y = top; y <= bottom; ++y)
        count += static_cast<unsigned>(std::popcount(rows[y - whole.top] & columns));
      if (count != 0) add({left, top}, count);
    }
  }
}

}  // namespace tilelife::tiles
