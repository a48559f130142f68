#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstring>

#include "driver/patterns/board.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/row_scan.hpp"

namespace tilelife::driver {
namespace {

constexpr std::ptrdiff_t kLongestRleLine = 70;

// The text of a run that fits in a word, ready to be copied whole.
struct ShortItem {
  std::array<char, 3> text;
  std::uint8_t length;
};

constexpr auto kShortItems = [] {
  std::array<std::array<ShortItem, 2>, kTileSide> items{};
  for (int run = 1; run < kTileSide; ++run) {
    for (const int live : {0, 1}) {
      ShortItem& item = items[run][live];
      if (run >= 10) item.text[item.length++] = static_cast<char>('0' + run / 10);
      if (run > 1) item.text[item.length++] = static_cast<char>('0' + run % 10);
      item.text[item.length++] = live == 1 ? 'o' : 'b';
    }
  }
  return items;
}();

// Writes items on one endless line, and breaks it afterwards; that keeps the loop over runs short.
class BodyWriter {
 public:
  BodyWriter(Output& output, Point corner)
      : output_(output), left_(corner.x), y_(corner.y), run_start_(corner.x), next_x_(corner.x) {}

  void add_word(Point start, Word cells) {
    if (live_ && (start.y != y_ || start.x != next_x_)) end_run(next_x_);
    if (start.y != y_) {
      add_item(start.y - std::exchange(y_, start.y), '$');
      run_start_ = left_;
    }
    next_x_ = start.x + kTileSide;
    // A bit for each cell that differs from its western neighbour.
    Word edges = cells ^ ((cells << 1) | (live_ ? 1 : 0));
    if (end_ - items_.data() > kItemsPerFlush) write_full_lines();
    if (edges == 0) return;
    int previous = tiles::lowest_bit(edges);
    end_run(start.x + previous);
    char* out = end_;
    unsigned live = live_ ? 1 : 0;
    while ((edges &= edges - 1) != 0) {
      const int edge = tiles::lowest_bit(edges);
      const ShortItem& item = kShortItems[edge - std::exchange(previous, edge)][live];
      std::memcpy(out, &item, sizeof item);
      out += item.length;
      live ^= 1U;
    }
    end_ = out;
    live_ = live != 0;
    run_start_ = start.x + previous;
  }

  void finish() {
    if (live_) end_run(next_x_);
    add_item(1, '!');
    write_full_lines();
    output_.write_line({items_.data(), end_});
  }

 private:
  static constexpr std::ptrdiff_t kItemsPerFlush = 4096;

  void add_item(Coord count, char tag) {
    if (count > 1) end_ = std::to_chars(end_, items_.end(), count).ptr;
    if (count > 0) *end_++ = tag;
  }

  void end_run(Coord x) {
    add_item(x - std::exchange(run_start_, x), live_ ? 'o' : 'b');
    live_ = !live_;
  }

  void write_full_lines() {
    char* line = items_.data();
    while (end_ - line > kLongestRleLine) {
      char* line_end = line + kLongestRleLine;
      while (line_end[-1] >= '0' && line_end[-1] <= '9') --line_end;
      output_.write_line({line, line_end});
      line = line_end;
    }
    end_ = line == items_.data() ? end_ : std::copy(line, end_, items_.data());
  }

  Output& output_;
  Coord left_;
  Coord y_;
  Coord run_start_;
  Coord next_x_;
  bool live_ = false;
  std::array<char, 2 * kItemsPerFlush> items_;
  char* end_ = items_.data();
};

}  // namespace

void write_rle(const CellSource& pattern, const PatternInfo& info, Output& output) {
  const tiles::Topology& grid = pattern.rule().topology();
  const Box bounds = grid.is_board ? grid.box() : pattern.summary().bounds;
  const Point corner = bounds.empty() ? Point{} : bounds.corner();
  const Point position = corner + offset_for_golly(grid);
  const auto write_heading = [&] {
    output.write(fmt::format("#CXRLE Pos={},{} Gen={}\n", position.x, position.y, pattern.generation()));
    write_comments(info, {"#N ", "#O ", "#C "}, output);
    output.write(fmt::format("x = {}, y = {}, rule = {}\n", bounds.width(), bounds.height(),
                             rule_name(pattern.rule())));
  };
  BodyWriter body(output, corner);
  const auto write_band = [&](std::span<const TileView> views) {
    for_each_word(views, [&](Point start, Word cells) { body.add_word(start, cells); });
  };
  list_tiles(pattern, "as RLE", write_band, write_heading);
  body.finish();
}

}  // namespace tilelife::driver
