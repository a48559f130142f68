#pragma once

#include <cstring>
#include <span>

#include "driver/support/types.hpp"
#include "tiles/model/row_run.hpp"
#include "tiles/model/tile_turns.hpp"

namespace tilelife::driver {

using tiles::RowRun;
using tiles::tiles_in_rows;

// Calls visit(view) for each tile that meets the box, in reading order, without holding them all at once.
template <class Visit>
void for_each_tile(const CellSource& pattern, const Box& box, const Visit& visit) {
  pattern.for_each_band(box, [&](std::span<const TileView> views) { std::ranges::for_each(views, visit); });
}

// Calls visit(start, cells) for each row word that is not zero, in reading order. Bit i of `cells` is the
// cell i to the east of `start`.
template <class Visit>
void for_each_word(const RowRun& run, const Visit& visit) {
  for (std::span<const TileView> views = run.views; !views.empty();) {
    const Coord band_y = views[0].tile.y;
    const auto band_end =
        std::ranges::find_if(views, [&](const TileView& view) { return view.tile.y != band_y; });
    const std::span<const TileView> band(views.begin(), band_end);
    const Coord last = std::min<Coord>(run.bottom - band_y * kTileSide, kTileSide - 1);
    for (Coord row = std::max<Coord>(run.top - band_y * kTileSide, 0); row <= last; ++row) {
      for (const auto& [tile, rows] : band) {
        if (const Word cells = (*rows)[row]; cells != 0)
          visit(Point{tile.x * kTileSide, band_y * kTileSide + row}, cells);
      }
    }
    views = views.subspan(band.size());
  }
}

template <class Visit>
void for_each_cell(const RowRun& run, const Visit& visit) {
  for_each_word(run, [&](Point start, Word cells) {
    for_each_bit(cells, [&](int bit) { visit(Point{start.x + bit, start.y}); });
  });
}

// Between a word of cells and eight bytes of a PBM, in which the high bit comes first.
constexpr Word mirror_each_byte(Word bits) { return __builtin_bswap64(tiles::mirrored(bits)); }

// A bit for each of up to 64 bytes, which is set unless the byte is 0.
inline Word word_of_bytes(const std::uint8_t* bytes, int count = kTileSide) {
  Word cells = 0;
  int first = 0;
#pragma GCC unroll 8
  for (; first + 8 <= count; first += 8) {
    Word eight = 0;
    std::memcpy(&eight, bytes + first, sizeof eight);
    cells |= tiles::occupied_eighths(eight) << first;
  }
  for (; first < count; ++first) cells |= static_cast<Word>(bytes[first] != 0) << first;
  return cells;
}

// The reverse: writes one of two bytes for each bit of `cells`.
inline void spell_word(Word cells, char dead, char live, void* bytes, int count = kTileSide) {
  static constexpr auto kBitsAsBytes = [] {
    std::array<Word, 256> spread{};
    for (Word eight = 1; eight < spread.size(); ++eight) spread[eight] = spread[eight / 2] << 8 | eight % 2;
    return spread;
  }();
  const Word all_dead = Word{0x0101010101010101} * static_cast<unsigned char>(dead);
  int first = 0;
#pragma GCC unroll 8
  for (; first + 8 <= count; first += 8) {
    const Word eight =
        all_dead ^ (kBitsAsBytes[cells >> first & 0xff] * static_cast<unsigned char>(dead ^ live));
    std::memcpy(static_cast<char*>(bytes) + first, &eight, sizeof eight);
  }
  for (; first < count; ++first) static_cast<char*>(bytes)[first] = (cells >> first & 1) != 0 ? live : dead;
}

}  // namespace tilelife::driver
