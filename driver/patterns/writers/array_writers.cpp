#include "driver/patterns/writers/save.hpp"

#include <fmt/format.h>

#include "driver/support/io/pieces.hpp"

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

// Calls write(cells, count, ends_row, output) for each word of each row of the box, which makes at most
// `bytes_each`. Bits past `count` are clear.
template <class Write>
void write_box(const CellSource& pattern, const Box& box, std::size_t bytes_each, Output& output,
               const Write& write) {
  const Coord across = divide_up(box.width(), kTileSide);
  Coord top = box.top;
  const auto write_rows = [&](Coord last, std::span<const TileView> views) {
    const auto write_run = [&](Coord word, Coord end, Output& piece) {
      while (word < end) {
        const Coord y = top + word / across;
        Coord x = box.left + word % across * kTileSide;
        std::span<const TileView> band = tiles_in_rows(views, y, y);
        band = {std::ranges::lower_bound(band, tiles::tile_of(x), {},
                                         [](const TileView& view) { return view.tile.x; }),
                band.end()};
        for (; x <= box.right && word < end; x += kTileSide, ++word) {
          const Coord count = std::min<Coord>(kTileSide, box.right - x + 1);
          write(take_cells(band, x, tiles::within_tile(y)) & tiles::bit_range(0, count - 1),
                static_cast<std::size_t>(count), x + count > box.right, piece);
        }
      }
    };
    const Coord rows = std::max<Coord>(0, std::min(last, box.bottom) - top + 1);
    write_words(pattern.threads(), rows * across, bytes_each, output, std::cref(write_run));
    top += rows;
  };
  pattern.for_each_band(box, [&](std::span<const TileView> views) {
    if (!views.empty()) write_rows(tiles::tile_box(views.back().tile).bottom, views);
  });
  write_rows(box.bottom, {});
}

void write_bytes(const CellSource& pattern, const Box& box, char dead, char live, std::string_view row_end,
                 Output& output) {
  const auto write = [&](Word cells, std::size_t count, bool ends_row, Output& piece) {
    std::array<char, kTileSide> text;
    spell_word(cells, dead, live, text.data());
    piece.write({text.data(), count});
    if (ends_row) piece.write(row_end);
  };
  write_box(pattern, box, kTileSide + row_end.size(), output, write);
}

}  // namespace

void write_matrix(const CellSource& pattern, const Box& box, Output& output) {
  constexpr std::size_t kBytes = std::size_t{2} * kTileSide;
  write_box(pattern, box, kBytes, output, [&](Word cells, std::size_t count, bool ends_row, Output& piece) {
    std::array<char, kBytes> text;
    for (std::size_t i = 0; i < kTileSide; ++i) {
      text[2 * i] = static_cast<char>('0' + ((cells >> i) & 1));
      text[2 * i + 1] = ' ';
    }
    if (ends_row) text[2 * count - 1] = '\n';
    piece.write({text.data(), 2 * count});
  });
}

void write_picture(const CellSource& pattern, const Box& box, Output& output) {
  write_bytes(pattern, box, '.', 'O', "\n", output);
}

void write_pbm(const CellSource& pattern, const Box& box, Output& output) {
  output.write(fmt::format("P4\n{} {}\n", box.width(), box.height()));
  write_box(pattern, box, sizeof(Word), output, [&](Word cells, std::size_t count, bool, Output& piece) {
    const auto bytes = std::bit_cast<std::array<char, sizeof cells>>(mirror_each_byte(cells));
    piece.write({bytes.data(), (count + 7) / 8});
  });
}

void write_pgm(const CellSource& pattern, const Box& box, Output& output) {
  output.write(fmt::format("P5\n{} {}\n255\n", box.width(), box.height()));
  write_bytes(pattern, box, '\0', '\xff', "", output);
}

std::string npy_header(std::string_view axes) {
  // Version 1.0, then the length of the rest of a header that fills 128 bytes.
  constexpr std::string_view kOpening("\x93NUMPY\x01\x00\x76\x00", 10);
  return fmt::format("{}{:<117}\n", kOpening,
                     fmt::format("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}), }}", axes));
}

void write_npy(const CellSource& pattern, const Box& box, Output& output) {
  output.write(npy_header(fmt::format("{}, {}", box.height(), box.width())));
  write_bytes(pattern, box, '\0', '\1', "", output);
}

}  // namespace tilelife::driver
