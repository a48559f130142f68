#include "driver/patterns/writers/array_writers.hpp"

#include <fmt/format.h>

#include "driver/support/row_scan.hpp"

namespace tilelife::driver {
namespace {

// The 64 cells from `x` eastward in one row of a band of tiles. `band` loses the tiles left behind.
Word take_cells(std::span<const TileView>& band, Coord x, int row) {
  const Coord tile = tiles::tile_of(x);
  while (!band.empty() && band[0].tile.x < tile) band = band.subspan(1);
  const int shift = tiles::within_tile(x);
  Word cells = 0;
  for (const TileView& view : band.first(std::min<std::size_t>(2, band.size()))) {
    if (view.tile.x == tile) cells |= (*view.rows)[row] >> shift;
    if (view.tile.x == tile + 1 && shift != 0) cells |= (*view.rows)[row] << (kTileSide - shift);
  }
  return cells;
}

// Calls write(cells, count, ends_row) for each word of each row of the box. Bits past `count` are clear.
template <class Write>
void for_each_word_in(const CellSource& pattern, const Box& box, const Write& write) {
  Coord y = box.top;
  const auto write_rows = [&](Coord last, std::span<const TileView> views) {
    for (; y <= std::min(last, box.bottom); ++y) {
      std::span<const TileView> band = tiles_in_rows(views, y, y);
      for (Coord x = box.left; x <= box.right; x += kTileSide) {
        const Coord count = std::min<Coord>(kTileSide, box.right - x + 1);
        write(take_cells(band, x, tiles::within_tile(y)) & tiles::bit_range(0, count - 1),
              static_cast<std::size_t>(count), x + count > box.right);
      }
    }
  };
  pattern.for_each_band(box, [&](std::span<const TileView> views) {
    if (!views.empty()) write_rows(tiles::tile_box(views.back().tile).bottom, views);
  });
  write_rows(box.bottom, {});
}

void write_bytes(const CellSource& pattern, const Box& box, char dead, char live, std::string_view row_end,
                 Output& output) {
  for_each_word_in(pattern, box, [&](Word cells, std::size_t count, bool ends_row) {
    std::array<char, kTileSide> text;
    spell_word(cells, dead, live, text.data());
    output.write({text.data(), count});
    if (ends_row) output.write(row_end);
  });
}

}  // namespace

void write_matrix(const CellSource& pattern, const Box& box, Output& output) {
  for_each_word_in(pattern, box, [&](Word cells, std::size_t count, bool ends_row) {
    std::array<char, std::size_t{2} * kTileSide> text;
    for (std::size_t i = 0; i < kTileSide; ++i) {
      text[2 * i] = static_cast<char>('0' + ((cells >> i) & 1));
      text[2 * i + 1] = ' ';
    }
    if (ends_row) text[2 * count - 1] = '\n';
    output.write({text.data(), 2 * count});
  });
}

void write_picture(const CellSource& pattern, const Box& box, Output& output) {
  write_bytes(pattern, box, '.', 'O', "\n", output);
}

void write_pbm(const CellSource& pattern, const Box& box, Output& output) {
  output.write(fmt::format("P4\n{} {}\n", box.width(), box.height()));
  for_each_word_in(pattern, box, [&](Word cells, std::size_t count, bool /*ends_row*/) {
    const auto bytes = std::bit_cast<std::array<char, sizeof cells>>(mirror_each_byte(cells));
    output.write({bytes.data(), (count + 7) / 8});
  });
}

void write_pgm(const CellSource& pattern, const Box& box, Output& output) {
  output.write(fmt::format("P5\n{} {}\n255\n", box.width(), box.height()));
  write_bytes(pattern, box, '\0', '\xff', "", output);
}

void write_npy(const CellSource& pattern, const Box& box, Output& output) {
  // Version 1.0, then the length of the rest of a header that fills 128 bytes.
  constexpr std::string_view kOpening("\x93NUMPY\x01\x00\x76\x00", 10);
  output.write(kOpening);
  output.write_line(
      fmt::format("{:<117}", fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}, {}), }}",
                                         box.height(), box.width())));
  write_bytes(pattern, box, '\0', '\1', "", output);
}

}  // namespace tilelife::driver
