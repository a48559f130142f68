#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cstring>

#include "driver/patterns/board.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/io/pieces.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kLongestRleLine = 70;
// A letter for each cell, and two long counts.
constexpr std::size_t kMostRleBytesForWord = kTileSide + 40;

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

// Breaks an endless line of items. Doing so apart keeps the loop over runs short, and lets rows be written
// without knowing those before.
class LineBreaker final : public Output {
 public:
  explicit LineBreaker(Output& output) : output_(output) {}

  void finish() override {
    flush();
    output_.write_line(rest_);
  }

 private:
  void deliver(std::string_view items) override {
    rest_.append(items);
    // A count has at most 19 digits.
    lines_.resize(std::max(lines_.size(), rest_.size() + rest_.size() / (kLongestRleLine - 19)));
    char* out = lines_.data();
    std::string_view line = rest_;
    while (line.size() > kLongestRleLine) {
      std::size_t length = kLongestRleLine - static_cast<std::size_t>(is_digit(line[kLongestRleLine - 1]));
      while (is_digit(line[length - 1])) --length;
      std::memcpy(out, line.data(), kLongestRleLine);
      out += length;
      *out++ = '\n';
      line.remove_prefix(length);
    }
    output_.write({lines_.data(), out});
    rest_.erase(0, rest_.size() - line.size());
  }

  Output& output_;
  std::string rest_;
  std::string lines_;
};

// The last row above `y` that holds life, or `least` if none after that does.
Coord live_row_above(std::span<const TileView> views, Coord y, Coord least) {
  while (--y > least && !(views = tiles_in_rows(views, least, y)).empty()) {
    y = std::min(y, tiles::tile_box(views.back().tile).bottom);
    const auto has_life = [&](const TileView& view) { return (*view.rows)[tiles::within_tile(y)] != 0; };
    if (std::ranges::any_of(tiles_in_rows(views, y, y), has_life)) return y;
  }
  return least;
}

// Writes the items of some whole rows, on one endless line.
class BodyWriter {
 public:
  // From the left end of the last row that has been written.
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
    if (end_ - items_.data() > kItemsPerFlush) pass_on();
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
    pass_on();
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

  void pass_on() { output_.write({items_.data(), std::exchange(end_, items_.data())}); }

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
  const Box live = pattern.summary().bounds;
  const Box bounds = grid.is_board ? grid.box() : live;
  const Point corner = bounds.empty() ? Point{} : bounds.corner();
  const Point position = corner + offset_for_golly(grid);
  const auto write_heading = [&] {
    output.write(fmt::format("#CXRLE Pos={},{} Gen={}{}\n", position.x, position.y, pattern.generation(),
                             board_key(pattern)));
    write_comments(info, {"#N ", "#O ", "#C "}, output);
    output.write(fmt::format("x = {}, y = {}, rule = {}\n", bounds.width(), bounds.height(),
                             rule_name(pattern.rule())));
  };
  LineBreaker lines(output);
  Coord last_row = corner.y;  // of the bands before
  const auto write_band = [&](std::span<const TileView> views) {
    write_rows(pattern.threads(), views, kMostRleBytesForWord, lines, [&](const RowRun& run, Output& items) {
      std::optional<BodyWriter> body;
      for_each_word(run, [&](Point start, Word cells) {
        if (!body) body.emplace(items, Point{corner.x, live_row_above(views, start.y, last_row)});
        body->add_word(start, cells);
      });
      if (body) body->finish();
    });
    if (!views.empty() && views.back().tile.y != tiles::tile_of(live.bottom))
      last_row = live_row_above(views, live.bottom, last_row);
  };
  list_tiles(pattern, "as RLE", write_band, write_heading);
  lines.write("!");
  lines.finish();
}

}  // namespace tilelife::driver
