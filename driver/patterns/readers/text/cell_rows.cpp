#include "driver/patterns/readers/text/cell_rows.hpp"

#include <fmt/format.h>

#include <cstring>

#include "driver/patterns/readers/detect/line_kinds.hpp"
#include "driver/support/escape.hpp"

namespace tilelife::driver {

bool CellRows::learn(const Line& line, std::string_view word) {
  if (word == " " && !style_.is_picture)
    line.fail(word, "there is a gap in this row, though the first row has none");
  if (word == " ") {
    dead_ = word;
    return false;
  }
  if (word == "...")
    line.fail(word, "cells have been left out here; save the whole array, as np.savetxt does");
  std::string number(word);
  std::ranges::replace(number, ',', '.');
  const auto [kind, meaning] = CellWord::of(number);
  const bool is_live =
      kind == CellWord::kLive || (kind == CellWord::kZero && !style_.dead.empty() && style_.dead != "0");
  std::string& known = is_live ? style_.live : style_.dead;
  const bool is_number = !style_.is_packed && !style_.is_picture;
  if (is_number && kind == CellWord::kNone)
    line.fail(word, in_quotes(word) + " is not a number, and so neither dead nor alive");
  if (known.empty() || (is_live && style_.takes_any_value && kind == CellWord::kLive)) known = meaning;
  if (is_number && is_live && known != meaning) {
    line.fail(word,
              "with several values besides 0, this could be a table of figures, such as x, y and state; if "
              "every one of them is a live cell, give --from matrix");
  }
  // Nobody could tell O from 0.
  if (kind == CellWord::kNone || known != meaning || (style_.dead == "0" && (word == "o" || word == "O"))) {
    line.fail(word, fmt::format("{} does not belong in this picture, where '{}' is dead and '{}' is alive",
                                describe_character(word), style_.dead.empty() ? " " : style_.dead,
                                live_.empty() ? (style_.dead == "0" ? "1" : "o") : live_));
  }
  (is_live ? live_ : dead_) = word;
  return is_live;
}

// Eight bytes at a time, for as long as they are `dead_bytes` with some marks made live. `mark_bytes` has
// the low bit of each byte that holds a mark.
template <class Add>
std::string_view CellRows::take_blocks(std::string_view text, Word dead_bytes, Word mark_bytes,
                                       const Add& add) const {
  // Until a live cell has been seen, only dead ones match.
  const Word change = live_.size() == 1 ? static_cast<unsigned char>(dead_[0] ^ live_[0]) : 0;
  for (Word bytes = 0; text.size() >= sizeof bytes; text.remove_prefix(sizeof bytes)) {
    std::memcpy(&bytes, text.data(), sizeof bytes);
    const Word alive = tiles::occupied_bytes(bytes ^ dead_bytes) & mark_bytes;
    if ((dead_bytes ^ alive * change) != bytes) break;
    add(alive);
  }
  return text;
}

std::string_view CellRows::add_spaced(std::string_view text) {
  constexpr Word kEvenBytes = 0x0001000100010001;
  if (dead_.size() != 1 || style_.has_decimal_commas) return text;
  const char separator = text[1];
  if (separator != ' ' && separator != ',' && separator != '\t' &&
      (separator != ';' || style_.semicolon_ends_row))
    return text;
  const Word pair = static_cast<unsigned char>(dead_[0]) | static_cast<Word>(separator) << 8;
  // The product gathers bits 0, 16, 32 and 48 in bits 48 to 51.
  return take_blocks(text, pair * kEvenBytes, kEvenBytes,
                     [&](Word alive) { add(alive * 0x0001000200040008 >> 48, 4); });
}

void CellRows::add_packed(const Line& line, std::string_view text) {
  constexpr Word kEveryByte = 0x0101010101010101;
  if (!text.empty() && !tiles::kWholePlane.contains(Box::at(next_, std::ssize(text), 1)))
    line.fail(text, "this row passes the largest coordinate, 2^61 - 1");
  while (!text.empty()) {
    if (dead_.size() == 1) {
      text = take_blocks(text, kEveryByte * static_cast<unsigned char>(dead_[0]), kEveryByte,
                         [&](Word alive) { add(tiles::occupied_eighths(alive), 8); });
    }
    for (int i = 0; i < 8 && !text.empty(); ++i) {
      const std::string_view mark = text.substr(0, (text[0] & 0x80) == 0 ? 1 : first_character(text).bytes);
      add_word(line, mark);
      text.remove_prefix(mark.size());
    }
  }
}

void CellRows::add_line(const Line& line) {
  if (!style_.is_picture) return add_packed(line, trim_end(trim(line.text), ",; \t"));
  // Blanks at the end of a row count only where they are the dead cells.
  const std::string_view row = trim_end(line.text, style_.dead.empty() ? "\t" : kBlanks);
  if (row.empty()) return;
  // Nobody can tell how many cells a tab stands for, unless it indents every row alike.
  const std::size_t indent = style_.indent.value_or(row.find_first_not_of('\t'));
  style_.indent = indent;
  if (row.find_first_not_of(kBlanks) < indent) line.fail(row, "this row is indented less than those above");
  add_packed(line, row.substr(std::min(indent, row.size())));
}

}  // namespace tilelife::driver
