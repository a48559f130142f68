#pragma once

#include <utility>

#include "driver/patterns/pattern_copy.hpp"
#include "driver/patterns/readers/detect/layout.hpp"

namespace tilelife::driver {

// Draws cells in reading order, a word at a time. All dead cells must mean the same, and so must all live
// ones.
class CellRows {
 public:
  CellRows(TileMap& map, RowStyle style, Point corner = {})
      : map_(map), style_(std::move(style)), corner_(corner), next_(corner) {}

  // Where the next cell goes, from the corner.
  [[nodiscard]] Point next() const { return next_ - corner_; }

  // Adds the low `count` bits of `cells`, fewer than 64. Its other bits must be 0.
  void add(Word cells, int count) {
    const int bit = tiles::within_tile(next_.x);
    word_ |= cells << bit;
    if (bit + count >= kTileSide) {
      flush();
      word_ = cells >> (kTileSide - bit);
    }
    next_.x += count;
  }
  void end_row() {
    flush();
    next_ = {corner_.x, next_.y + 1};
  }

  // These take parts of `line`.
  void add_word(const Line& line, std::string_view word) {
    const auto is = [&](const std::string& known) {
      return known.size() == word.size() && known[0] == word[0] && (word.size() == 1 || known == word);
    };
    add(is(live_) || (!is(dead_) && learn(line, word)) ? 1 : 0, 1);
  }
  // A character for each cell.
  void add_packed(const Line& line, std::string_view text);
  // The same for a whole line, less its indent.
  void add_line(const Line& line);
  // The fast way for text that begins like "0 1 0 0 ", as far as it goes. Returns the rest of the text.
  std::string_view add_spaced(std::string_view text);

 private:
  void flush() { map_.add_word(tiles::tile_of(next_.x), next_.y, std::exchange(word_, 0)); }
  // Of a word that is not the last dead or live one: whether it is alive.
  bool learn(const Line& line, std::string_view word);
  template <class Add>
  std::string_view take_blocks(std::string_view text, Word dead_bytes, Word mark_bytes, const Add& add) const;

  TileMap& map_;
  RowStyle style_;
  Point corner_;
  Point next_;
  Word word_ = 0;
  // As last spelled.
  std::string dead_;
  std::string live_;
};

}  // namespace tilelife::driver
