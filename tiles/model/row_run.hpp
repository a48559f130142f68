// All that is here takes views in reading order.
#pragma once

#include <span>

#include "tiles/model/tile.hpp"

namespace tilelife::tiles {

// Those in the rows of tiles that hold the cells from y = `top` to `bottom`.
inline std::span<const TileView> tiles_in_rows(std::span<const TileView> views, Coord top, Coord bottom) {
  const auto row_of = [](const TileView& view) { return view.tile.y; };
  return {std::ranges::lower_bound(views, tile_of(top), {}, row_of),
          std::ranges::upper_bound(views, tile_of(bottom), {}, row_of)};
}

// Some whole rows of cells, and the tiles that they run through: a thread's share of a list of tiles.
struct RowRun {
  std::span<const TileView> views;
  Coord top = kWholePlane.top;
  Coord bottom = kWholePlane.bottom;

  // Numbers the words of all the tiles in reading order, and takes the rows whose last word is from `first`
  // to before `end`. So runs of words that follow one another give runs of rows that do.
  static RowRun of_words(std::span<const TileView> views, std::size_t first, std::size_t end) {
    if (first == end) return {{}, 0, -1};
    const auto row_of_word = [&](std::size_t word) {
      if (word == views.size() * kTileSide) return tile_box(views.back().tile).bottom + 1;
      const Coord y = views[word / kTileSide].tile.y * kTileSide;
      const std::span<const TileView> across = tiles_in_rows(views, y, y);
      return y + (static_cast<Coord>(word) - (across.data() - views.data()) * kTileSide) / std::ssize(across);
    };
    const Coord top = row_of_word(first);
    const Coord bottom = row_of_word(end) - 1;
    return {tiles_in_rows(views, top, bottom), top, bottom};
  }
};

}  // namespace tilelife::tiles
