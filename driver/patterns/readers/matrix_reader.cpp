// Matrices of numbers, and pictures whose marks or spacing Golly's formats do not have.
#include <fmt/format.h>

#include <array>
#include <cstring>

#include "driver/patterns/readers/cell_rows.hpp"
#include "driver/patterns/readers/readers.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr auto kEndsMatrixWord = [] {
  std::array<bool, 256> ends{};
  for (const char c : kMatrixPunctuation) ends[static_cast<unsigned char>(c)] = true;
  return ends;
}();

// The start of a line is enough to tell, and rows may be long.
bool is_remark_below(std::string_view text) {
  text = text.substr(0, 256);
  return std::ranges::any_of(text, is_letter) && is_prose(text) && !resembles_row(text);
}

// A row ends at its closing bracket if it has brackets of its own, and otherwise with its line.
class MatrixReader {
 public:
  MatrixReader(const MatrixStyle& style, bool warns_of_values, PatternBuilder& builder)
      : style_(style),
        warns_of_values_(warns_of_values),
        builder_(builder),
        rows_(builder.map()),
        dead_(style.dead),
        live_(style.live) {}

  Size read(TextReader& reader) {
    while (const std::optional<Line> line = reader.next_line()) read_line(*line);
    if (depth_ != 0) throw InputError(reader.place(), "a bracket is still open; the file is cut short");
    return {width_, rows_.next().y};
  }

 private:
  void read_line(const Line& line) {
    line_ = &line;
    std::string_view text = trim(line.text);
    if (text.empty() || is_frame(text)) return note_gap();
    if (is_comment(text)) {
      refuse_false_comments(line, text);
      if (!generation_in_title(text.substr(1)).empty()) ended_ = true;
      return note_gap();
    }
    if (ended_ && resembles_row(text)) refuse_second_board(text);
    if (depth_ == 0 && rows_.next().y > 0 && (ended_ || is_remark_below(text))) return pass_over(text);
    if (style_.empty_between != '\0') return read_fields(text);
    while (!text.empty()) text = take_item(text);
    if (depth_ < 2) end_row(line.text.substr(line.text.size()));
  }

  [[nodiscard]] bool is_frame(std::string_view text) const {
    return is_table_rule(text) && (style_.dead != "-" || has_any_of(text, "+="));
  }

  [[nodiscard]] bool is_comment(std::string_view text) const {
    if (text[0] == '#' && style_.live == "#") return std::ranges::any_of(text, is_letter);
    return is_one_of(text[0], "#%!") || text.starts_with("//");
  }

  void note_gap() { after_gap_ = true; }

  [[noreturn]] void refuse_second_board(std::string_view text) const {
    line_->fail(text, "more rows follow the end of the board; a file may hold only one");
  }

  // What follows the last row.
  void pass_over(std::string_view text) {
    ended_ = true;
    if (const std::size_t opening = find_matrix_opening(text); opening != std::string_view::npos)
      refuse_second_board(text.substr(opening));
    text = trim(text, kMatrixPunctuation);
    if (std::ranges::any_of(text, is_letter) && !has_prefix(text, "dtype") && !is_comment(text))
      builder_.warn(line_->place_of(text), in_quotes(text) + " is passed over");
  }

  void read_fields(std::string_view text) {
    for (const std::string_view field : split_quoted(line_->text, style_.empty_between)) {
      if (field.empty()) {
        rows_.add(0, 1);
      } else {
        add_cell(field);
      }
    }
    end_row(text.substr(text.size()));
  }

  // Returns the text after the item.
  std::string_view take_item(std::string_view text) {
    const char c = text[0];
    if (!kEndsMatrixWord[static_cast<unsigned char>(c)]) return take_cells(text);
    if (c == ' ') return text.substr(1);
    if (c == ';' && style_.semicolon_ends_row) {
      end_row(text);
    } else if (c == ',' || c == ';') {
      ++separators_;
    } else if (is_one_of(c, kOpeningBrackets)) {
      if (rows_.next().x != 0) line_->fail(text, "a bracket opens in the middle of a row");
      ++depth_;
    } else if (is_one_of(c, kClosingBrackets)) {
      return close_bracket(text);
    }
    return text.substr(1);
  }

  std::string_view close_bracket(std::string_view text) {
    if (depth_ == 0) line_->fail(text, "this bracket closes nothing");
    const bool closes_row = rows_.next().x != 0 && rows_.next().y == first_row_in_bracket_;
    end_row(text);
    first_row_in_bracket_ = rows_.next().y;
    --depth_;
    // Otherwise the bracket was around all the rows.
    if (closes_row && depth_ + 1 == cell_depth_ && (depth_ > 0 || !is_remark_below(text.substr(1))))
      return text.substr(1);
    ended_ = true;
    if (depth_ > 0) return text.substr(1);
    pass_over(text.substr(1));
    return {};
  }

  std::string_view take_cells(std::string_view text) {
    if (text[0] == '%' || text.starts_with("//") || (text[0] == '#' && style_.live != "#")) return {};
    if (rows_.next().x == 0) {
      if (style_.has_index && !std::exchange(has_passed_index_, true)) return text.substr(word_length(text));
      begin_row(text);
    } else if (separators_ > 1) {
      line_->fail(text, "the cell before this one is empty; write 0 for a dead cell");
    }
    separators_ = 0;
    if (style_.packed) return take_packed_row(text);
    if (const std::string_view rest = take_spaced_blocks(text); rest.size() < text.size()) return rest;
    const std::size_t length = word_length(text);
    add_cell(text.substr(0, length));
    return text.substr(length);
  }

  [[nodiscard]] std::size_t word_length(std::string_view text) const {
    std::size_t length = 1;
    while (length < text.size() && (!kEndsMatrixWord[static_cast<unsigned char>(text[length])] ||
                                    (text[length] == ',' && style_.decimal_comma)))
      ++length;
    return length;
  }

  void begin_row(std::string_view text) {
    if (ended_) refuse_second_board(text);
    if (rows_.next().y == 0) cell_depth_ = depth_;
    if (depth_ != cell_depth_) line_->fail(text, "this row is not in the same brackets as the first");
    if (after_gap_ && rows_since_gap_ > 1 && depth_ == 0)
      builder_.warn_once(line_->place_of(text), "the rows above and below a gap are read as one board");
    rows_since_gap_ = std::exchange(after_gap_, false) ? 1 : rows_since_gap_ + 1;
  }

  // The fast way: eight bytes at a time, for as long as they are `dead_bytes` with some marks made live.
  // `mark_bytes` has the low bit of each byte that holds a mark.
  template <class Add>
  [[nodiscard]] std::string_view take_blocks(std::string_view text, Word dead_bytes, Word mark_bytes,
                                             const Add& add) const {
    const Word change = static_cast<unsigned char>(dead_[0] ^ live_[0]);
    for (Word bytes = 0; text.size() >= sizeof bytes; text.remove_prefix(sizeof bytes)) {
      std::memcpy(&bytes, text.data(), sizeof bytes);
      const Word alive = tiles::occupied_bytes(bytes ^ dead_bytes) & mark_bytes;
      if ((dead_bytes ^ alive * change) != bytes) break;
      add(alive);
    }
    return text;
  }

  [[nodiscard]] bool has_short_marks() const { return dead_.size() == 1 && live_.size() == 1; }

  std::string_view take_spaced_blocks(std::string_view text) {
    constexpr Word kEvenBytes = 0x0001000100010001;
    if (text.size() < 8 || !has_short_marks() || text[3] != text[1] || style_.decimal_comma) return text;
    const char separator = text[1];
    if (separator != ' ' && separator != ',' && separator != '\t' &&
        (separator != ';' || style_.semicolon_ends_row))
      return text;
    if (!style_.has_marks && !live_value_) return text;
    const Word pair = static_cast<unsigned char>(dead_[0]) | static_cast<Word>(separator) << 8;
    // The product gathers bits 0, 16, 32 and 48 in bits 48 to 51.
    const std::string_view rest = take_blocks(text, pair * kEvenBytes, kEvenBytes, [&](Word alive) {
      rows_.add(alive * 0x0001000200040008 >> 48, 4);
    });
    if (rest.size() < text.size() && (separator == ',' || separator == ';')) separators_ = 1;
    return rest;
  }

  std::string_view take_packed_row(std::string_view text) {
    constexpr Word kEveryByte = 0x0101010101010101;
    if (has_short_marks()) {
      text = take_blocks(text, kEveryByte * static_cast<unsigned char>(dead_[0]), kEveryByte,
                         [&](Word alive) { rows_.add(tiles::occupied_eighths(alive), 8); });
    }
    while (!text.empty() && !kEndsMatrixWord[static_cast<unsigned char>(text[0])]) {
      const std::string_view mark = text.substr(0, first_character(text).bytes);
      add_cell(mark);
      text.remove_prefix(mark.size());
    }
    if (const std::string_view next = trim_start(text, " \t|");
        !next.empty() && !is_one_of(next[0], ",;\"')]}%/") && (next[0] != '#' || style_.live == "#"))
      line_->fail(text, "there is a gap in this row, though the first row has none");
    end_row(text);
    return text;
  }

  // Most words repeat the last that meant the same, and so need no parsing.
  void add_cell(std::string_view word) {
    const bool is_known_live = word == live_ && (style_.has_marks || live_value_);
    rows_.add(is_known_live || (word != dead_ && is_live_number(word)) ? 1 : 0, 1);
  }

  bool is_live_number(std::string_view word) {
    if (style_.has_marks) {
      line_->fail(word,
                  fmt::format("{} does not belong in this picture, where '{}' is dead and '{}' is alive",
                              in_quotes(word), dead_, live_));
    }
    std::string number(word);
    std::ranges::replace(number, ',', '.');
    const std::optional<double> value = matrix_value(number);
    if (!value) {
      line_->fail(word, word == "..."
                            ? "cells have been left out here; save the whole array, as np.savetxt does"
                            : in_quotes(word) + " is not a number, and so neither dead nor alive");
    }
    (*value == 0 ? dead_ : live_) = word;
    if (*value == 0) return false;
    if (live_value_.value_or(*value) != *value && std::exchange(warns_of_values_, false)) {
      builder_.warn(line_->place_of(word),
                    "this is read as a matrix, in which every value but 0 is alive; --from matrix says so");
    }
    live_value_ = value;
    return true;
  }

  void end_row(std::string_view place) {
    const Coord length = rows_.next().x;
    has_passed_index_ = false;
    if (length == 0) return;
    // As in other pictures, a row may leave out the dots at its end.
    const bool may_be_ragged = style_.dead == "." && !style_.packed;
    if (rows_.next().y > 0 && length != width_ && !may_be_ragged) {
      line_->fail(place, fmt::format("this row has {}, and the first has {}",
                                     counted(static_cast<Population>(length), "cell"),
                                     grouped(static_cast<Population>(width_))));
    }
    width_ = std::max(width_, length);
    rows_.end_row();
  }

  const MatrixStyle& style_;
  bool warns_of_values_;
  PatternBuilder& builder_;
  CellRows rows_;
  const Line* line_ = nullptr;
  std::string dead_;
  std::string live_;
  std::optional<double> live_value_;
  Coord width_ = 0;
  Coord depth_ = 0;       // of brackets
  Coord cell_depth_ = 0;  // that of the first cell
  Coord first_row_in_bracket_ = 0;
  Coord separators_ = 0;  // commas since the last cell
  Coord rows_since_gap_ = 0;
  bool after_gap_ = false;
  bool has_passed_index_ = false;
  bool ended_ = false;
};

}  // namespace

void read_matrix(TextReader& reader, const Layout& layout, const Preamble& preamble,
                 const LoadOptions& options, PatternBuilder& builder) {
  const Size size = MatrixReader(layout.matrix, options.from != Reading::kMatrix, builder).read(reader);
  preamble.sizes.fit_rows(size, builder);
}

}  // namespace tilelife::driver
