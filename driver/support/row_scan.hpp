#pragma once

#include <cstring>
#include <span>

#include "driver/support/types.hpp"
#include "tiles/model/tile_turns.hpp"

namespace tilelife::driver {

// Of views in reading order, those in the rows of tiles that hold the cells from y = `top` to `bottom`.
inline std::span<const TileView> tiles_in_rows(std::span<const TileView> views, Coord top, Coord bottom) {
  const auto row_of = [](const TileView& view) { return view.tile.y; };
  return {std::ranges::lower_bound(views, tiles::tile_of(top), {}, row_of),
          std::ranges::upper_bound(views, tiles::tile_of(bottom), {}, row_of)};
}

// Calls visit(start, cells) for each row word that is not zero, in reading order. `views` must be
// in reading order too; bit i of `cells` is the cell i to the east of `start`.
template <class Visit>
void for_each_word(std::span<const TileView> views, const Visit& visit) {
  while (!views.empty()) {
    const Coord band_y = views[0].tile.y;
    const auto band_end =
        std::ranges::find_if(views, [&](const TileView& view) { return view.tile.y != band_y; });
    const std::span<const TileView> band(views.begin(), band_end);
    for (int row = 0; row < kTileSide; ++row) {
      for (const auto& [tile, rows] : band) {
        if (const Word cells = (*rows)[row]; cells != 0)
          visit(Point{tile.x * kTileSide, band_y * kTileSide + row}, cells);
      }
    }
    views = views.subspan(band.size());
  }
}

template <class Visit>
void for_each_cell(std::span<const TileView> views, const Visit& visit) {
  for_each_word(views, [&](Point start, Word cells) {
    for_each_bit(cells, [&](int bit) { visit(Point{start.x + bit, start.y}); });
  });
}

template <class Visit>
void for_each_cell(const CellSource& pattern, const Visit& visit) {
  for_each_cell(pattern.tiles(), visit);
}

// Between a word of cells and eight bytes of a PBM, in which the high bit comes first.
constexpr Word mirror_each_byte(Word bits) { return __builtin_bswap64(tiles::mirrored(bits)); }

// Writes 64 characters, one for each bit of `cells`.
inline void spell_word(Word cells, char dead, char live, char* text) {
  constexpr Word kEveryByte = 0x0101010101010101;
  const Word all_dead = kEveryByte * static_cast<unsigned char>(dead);
  for (int block = 0; block < 8; ++block, cells >>= 8, text += 8) {
    // Copy the eight bits to every byte, and keep bit i in byte i.
    const Word alive = tiles::occupied_bytes(((cells & 0xff) * kEveryByte) & 0x8040201008040201);
    const Word characters = all_dead ^ (alive * static_cast<unsigned char>(dead ^ live));
    std::memcpy(text, &characters, sizeof characters);
  }
}

}  // namespace tilelife::driver
