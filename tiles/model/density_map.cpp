#include "tiles/model/density_map.hpp"

#include <optional>

#include "tiles/model/row_run.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::tiles {

DensityMap::DensityMap(const Box& box, Size bin)
    : box_(box),
      bin_(bin),
      columns_(divide_up(box.width(), bin.width)),
      counts_(static_cast<std::size_t>(columns_ * divide_up(box.height(), bin.height))) {}

// Each thread takes some rows of cells. If those begin inside a row of bins, that is another's to write, so
// their head is counted apart.
void DensityMap::add(std::span<const TileView> views, ThreadPool& pool) {
  constexpr Nanoseconds kTimeToCountTile = 300ns;
  // Heads must be small beside the tiles.
  const Coord most_heads = std::ssize(views) * 16 / columns_;
  const auto threads =
      static_cast<int>(std::min<Coord>(pool.threads_for(views.size() * kTimeToCountTile), most_heads + 1));
  std::vector<std::optional<DensityMap>> heads(threads - 1);
  pool.for_each_share(threads, views.size() * kTileSide, [&](int thread, std::size_t first, std::size_t end) {
    const RowRun run = RowRun::of_words(views, first, end);
    Box own = box_.overlap({box_.left, run.top, box_.right, run.bottom});
    if (own.empty()) return;
    if (const Coord above = (own.top - box_.top) % bin_.height; thread > 0 && above != 0) {
      const Box box = Box::at(own.corner(), own.width(), std::min(own.height(), bin_.height - above));
      DensityMap& head = heads[thread - 1].emplace(box, bin_);
      for (const auto& [tile, rows] : tiles_in_rows(run.views, box.top, box.bottom))
        head.add(tile_box(tile).corner(), *rows);
      own.top = box.bottom + 1;
    }
    for (const auto& [tile, rows] : run.views) add_within(own, tile_box(tile).corner(), *rows);
  });
  for (const std::optional<DensityMap>& head : heads) {
    for (Coord column = 0; head && column < columns_; ++column)
      add(head->box_.corner() + Point{column * bin_.width, 0}, head->counts_[column]);
  }
}

void DensityMap::add_within(const Box& clip, Point corner, const TileRows& rows) {
  const Box whole = Box::at(corner, kTileSide, kTileSide);
  const Box part = whole.overlap(clip);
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
