// What a word or a line can be, judged by itself. Lines come without the blanks around them.
#pragma once

#include <algorithm>

#include "driver/patterns/readers/detect/layout.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

inline constexpr std::string_view kOpeningBrackets = "[{(";
inline constexpr std::string_view kClosingBrackets = "]})";
inline constexpr std::string_view kPunctuation = " \t\n,;|\"'[]{}()";
// The start of a line says all that is needed of it.
inline constexpr std::size_t kLongestLook = 2048;

inline std::string_view first_line(std::string_view text) { return text.substr(0, text.find('\n')); }
// Up to the first blank or line break.
inline std::string_view first_word(std::string_view text) {
  return text.substr(0, leading(text, " \t\f\v\n", false));
}

// As a line of its own, in the same place.
inline Line part_of_line(const Line& line, std::string_view part) {
  return {part, line.file, line.number,
          line.first_column + count_characters({line.text.data(), part.data()})};
}

// A mark, a number, True or False.
struct CellWord {
  // Zero is alive beside a dead mark, and otherwise dead.
  enum Kind { kNone, kDead, kZero, kLive };

  Kind kind = kNone;
  std::string meaning;  // the same for 1, 1.0 and True, and for all the live marks that Golly knows

  static CellWord of(std::string_view word);
};

// Whether the word is written like a number, though it may be no valid one.
bool resembles_number(std::string_view word);
// Whether most of the words are cells, so that a fault in the line must not make it a title.
bool resembles_row(std::string_view line);
// Up to any `%`, `//`, or `#` that is not a live mark.
std::string_view without_comment(std::string_view line);
inline bool is_comment(std::string_view line) {
  return line.starts_with('!') || without_comment(line).empty();
}
// Whether it has a word that no format could spell, and does not begin as cells do.
bool is_prose(std::string_view line);
// Such as "-----" or "+---+".
bool is_ruled_line(std::string_view line);
// Whether the line could be a row, but also a size, a ruled line or a comment.
bool is_doubtful_row(std::string_view line);
// Whether a line above the cells is a title: no comment, and no doubtful row.
inline bool is_title(const Line& line) {
  const std::string_view text = trim(line.text);
  return !text.starts_with('#') && !is_comment(text) && !is_doubtful_row(text);
}

// The number in a title such as "Generation 7:" or "# gen 7", or empty.
std::string_view generation_in_title(std::string_view line);
// Whether it is such a title, or one like "# step 7" or "# after 7 iterations", which begins one of a series.
bool is_series_title(std::string_view line);
// Of a line such as "30 20", "30,20" or "30x20"; empty unless it holds only whole numbers above 0.
std::vector<Coord> size_numbers(std::string_view line);
// How many columns a line such as "0,1,2", "V1 V2" or ",A,B" labels; 0 if it is no such line.
std::size_t count_column_labels(std::string_view line);
// From a line such as "x,y", "row;col" or "id,x,y,Remarks".
std::optional<CellColumns> columns_named_by(std::string_view line);
// Where brackets open on cells in the first line of `text`, behind any "board = np.array(", or npos.
std::size_t find_opening(std::string_view text);

bool is_rle_header(std::string_view line);
bool is_rle_body(std::string_view line);
// Where a header begins inside a line that has swallowed it, or npos.
std::size_t find_rle_header(std::string_view line);

}  // namespace tilelife::driver
