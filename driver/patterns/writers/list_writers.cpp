// Plaintext and lists, which spell out every cell.
#include <fmt/format.h>

#include <charconv>

#include "driver/patterns/board.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/io/pieces.hpp"
#include "driver/support/listing.hpp"

namespace tilelife::driver {
namespace {

// Dots between far-apart cells can fill any disk, so they may not outnumber the rest by more than this.
constexpr double kMostPaddingBytes = 1U << 30;

void refuse_vast_plaintext(const CellSource& pattern, const Box& bounds) {
  double bytes = 2 * static_cast<double>(bounds.height());
  Point written = bounds.corner();
  const auto add_word = [&](Point start, Word cells) {
    const Point end = {start.x + tiles::highest_bit(cells) + 1, start.y};
    bytes += static_cast<double>(end.x - (end.y == written.y ? written.x : bounds.left));
    written = end;
  };
  list_tiles(pattern, "as plaintext",
             [&](std::span<const TileView> views) { for_each_word({views}, add_word); });
  if (bytes > kMostPaddingBytes + static_cast<double>(pattern.tile_count()) * kTileSide * kTileSide) {
    throw TooLargeToList(fmt::format(
        "as plaintext this pattern would be {}, nearly all dots; use .rle or .mc", bytes_text(bytes)));
  }
}

void write_repeated(std::string_view text, Coord count, Output& output) {
  for (; count > 0; --count) output.write(text);
}

void write_plaintext_heading(const CellSource& pattern, const PatternInfo& info, const Box& box,
                             Output& output) {
  // Golly knows the format by its first character.
  write_comments(info, {"!Name: ", "!Author: ", "! ", true}, output);
  if (pattern.rule() != tiles::Rule()) output.write(fmt::format("!Rule: {}\n", rule_name(pattern.rule())));
  const tiles::Topology& grid = pattern.rule().topology();
  std::string keys = generation_key(pattern);
  if (grid.bounded() && !grid.is_board && !box.empty()) keys += fmt::format(" Pos={},{}", box.left, box.top);
  // The picture has true states, which a grid under B0 has not.
  if (grid.is_board && pattern.rule().table()[0]) keys += grid.wraps ? " Board=torus" : " Board=walls";
  if (!keys.empty()) output.write_line("!CXRLE" + keys);
}

constexpr std::size_t kMostBytesForPair = 48;

void write_pair(Point cell, char separator, Output& output) {
  std::array<char, kMostBytesForPair> line;
  char* end = std::to_chars(line.begin(), line.begin() + 24, cell.x).ptr;
  *end++ = separator;
  output.write_line({line.data(), std::to_chars(end, line.end(), cell.y).ptr});
}

}  // namespace

void write_plaintext_array(const CellSource& pattern, const PatternInfo& info,
                           const std::optional<Box>& window, Output& output) {
  const Box box = array_box(pattern, window);
  require_sane_array(pattern, box, true);
  write_plaintext_heading(pattern, info, box, output);
  write_picture(pattern, box, output);
}

void write_plaintext(const CellSource& pattern, const PatternInfo& info, Output& output) {
  if (pattern.rule().topology().is_board) return write_plaintext_array(pattern, info, {}, output);
  const Box bounds = pattern.summary().bounds;
  refuse_vast_plaintext(pattern, bounds);
  write_plaintext_heading(pattern, info, bounds, output);

  const std::string dots(kTileSide, '.');
  Point next = bounds.corner();
  const auto write_word = [&](Point start, Word cells) {
    if (start.y != next.y) {
      output.write("\n");
      write_repeated(".\n", start.y - next.y - 1, output);
      next = {bounds.left, start.y};
    }
    const Coord gap = std::max<Coord>(0, start.x - next.x);
    write_repeated(dots, gap / kTileSide, output);
    output.write(std::string_view(dots).substr(0, gap % kTileSide));
    std::array<char, kTileSide> text;
    spell_word(cells, '.', 'O', text.data());
    const int end = tiles::highest_bit(cells) + 1;
    output.write({text.data() + std::max<Coord>(0, next.x - start.x), text.data() + end});
    next.x = start.x + end;
  };
  pattern.for_each_band(tiles::kWholePlane,
                        [&](std::span<const TileView> views) { for_each_word({views}, write_word); });
  output.write(bounds.empty() ? ".\n" : "\n");
}

void write_life_106(const CellSource& pattern, const PatternInfo& info, Output& output) {
  const auto write_heading = [&] {
    output.write("#Life 1.06\n");
    write_comments(info, {"#D Name: ", "#D Author: ", "#D "}, output);
    if (pattern.rule() != tiles::Rule()) output.write(fmt::format("#R {}\n", rule_name(pattern.rule())));
    if (const std::string keys = generation_key(pattern) + board_key(pattern); !keys.empty())
      output.write_line("#CXRLE" + keys);
  };
  const Point offset = offset_for_golly(pattern.rule().topology());
  const auto write_band = [&](std::span<const TileView> views) {
    write_rows(pattern.threads(), views, kTileSide * kMostBytesForPair, output,
               [&](const RowRun& run, Output& piece) {
                 for_each_cell(run, [&](Point cell) { write_pair(cell + offset, ' ', piece); });
               });
  };
  list_tiles(pattern, "as Life 1.06", write_band, write_heading);
}

void write_cell_list(const CellSource& pattern, const PatternInfo& /*info*/, Output& output) {
  // The columns are named only where the list could be taken for nothing, for a matrix of 0 and 1 or 255, or
  // for one with a size.
  const Box bounds = pattern.summary().bounds;
  const bool may_be_greys =
      std::max(bounds.right, bounds.bottom) == 255 && pattern.summary().population <= 10;
  if (bounds.empty() || Box::at({}, 2, 2).contains(bounds) || may_be_greys) output.write_line("# x,y");
  const auto write_run = [&](const RowRun& run, Output& piece) {
    bool is_first = run.top <= bounds.top;
    for_each_cell(run, [&](Point cell) {
      if (std::exchange(is_first, false) && bounds.left >= 0 && bounds.left < cell.y && cell.y < cell.x &&
          bounds.height() > 1)
        piece.write_line("# x,y");
      write_pair(cell, ',', piece);
    });
  };
  list_tiles(pattern, "as a list", [&](std::span<const TileView> views) {
    write_rows(pattern.threads(), views, kTileSide * kMostBytesForPair, output, write_run);
  });
}

}  // namespace tilelife::driver
