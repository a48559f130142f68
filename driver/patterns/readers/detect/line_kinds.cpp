#include "driver/patterns/readers/detect/line_kinds.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "driver/support/escape.hpp"

namespace tilelife::driver {
namespace {

// Of the characters of a text, how many are marks or punctuation, and how many are not.
struct MarkCount {
  std::size_t marks = 0;
  std::size_t others = 0;

  explicit MarkCount(std::string_view text) {
    for (std::string_view mark; !text.empty(); text.remove_prefix(mark.size())) {
      mark = text.substr(0, first_character(text).bytes);
      const bool is_mark = is_digit(mark[0]) ? mark[0] < '2' : CellWord::of(mark).kind != CellWord::kNone;
      ++(is_mark || is_one_of(mark[0], kPunctuation) ? marks : others);
    }
  }
  [[nodiscard]] bool is_mostly_marks() const { return marks > 3 * others; }
};

// Programs write these where a number is missing.
bool is_missing_value(std::string_view word) {
  constexpr std::string_view kNames[] = {"nan", "na", "n/a", "inf", "null", "none"};
  return std::ranges::find(kNames, lower(word)) != std::end(kNames);
}

bool resembles_cells(std::string_view word) {
  return CellWord::of(word).kind != CellWord::kNone || MarkCount(word).is_mostly_marks() ||
         is_missing_value(word);
}

}  // namespace

CellWord CellWord::of(std::string_view word) {
  constexpr std::string_view kDeadMarks = ".-_·□░○◻";
  constexpr std::string_view kUsualLiveMarks = "oO*xX@•";
  constexpr std::string_view kOtherLiveMarks = "#■█▓●◼";
  if (word.empty()) return {};
  if (has_only(word, kDigits) && word.size() < 16 && word[0] != '0') return {kLive, std::string(word)};
  if (const Character first = first_character(word); first.bytes == word.size() && first.code != U'\ufffd') {
    if (kDeadMarks.find(word) != std::string_view::npos) return {kDead, std::string(word)};
    if (kUsualLiveMarks.find(word) != std::string_view::npos) return {kLive, "o"};
    if (kOtherLiveMarks.find(word) != std::string_view::npos) return {kLive, std::string(word)};
    if (is_digit(word[0])) return {word == "0" ? kZero : kLive, std::string(word)};
  }
  if (word.size() == 4 && has_prefix(word, "true")) return {kLive, "1"};
  if (word.size() == 5 && has_prefix(word, "false")) return {kZero, "0"};
  take_prefix(word, "+");
  double value = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  // "010" is three cells, not ten.
  const bool is_padded = word.size() > 1 && word[0] == '0' && is_digit(word[1]) && value > 1;
  if (error != std::errc() || end != word.data() + word.size() || !std::isfinite(value) || is_padded)
    return {};
  return value == 0 ? CellWord{kZero, "0"} : CellWord{kLive, fmt::to_string(value)};
}

bool resembles_number(std::string_view word) {
  return has_any_of(word, kDigits) && has_only(word, "0123456789+-.eE^_") && !is_letter(word[0]) &&
         !is_letter(word.back());
}

bool resembles_row(std::string_view line) {
  const std::vector<std::string_view> all = words(without_comment(line).substr(0, 256), kPunctuation);
  const auto cells = std::ranges::count_if(
      all, [](std::string_view word) { return resembles_number(word) || resembles_cells(word); });
  if (all.empty()) return line.starts_with('|');
  // Numbers alone are cells, but "20 by 30" and "x = 3" are not.
  const auto is_bit = [](std::string_view word) { return !resembles_number(word) || has_only(word, "01."); };
  return 2 * cells > std::ssize(all) && (cells == std::ssize(all) || std::ranges::all_of(all, is_bit));
}

std::string_view without_comment(std::string_view line) {
  line = line.substr(0, std::min(line.find('%'), line.find("//")));
  const std::size_t hash = line.find('#');
  if (hash == std::string_view::npos) return line;
  const std::string_view rest = line.substr(hash, 256);
  if (has_only(rest, "#.- ")) return line;
  // One stray character in a row of marks is a fault, and no comment.
  const MarkCount count(rest);
  const bool is_remark = count.others > (rest.size() == 256 ? 2 : 1) || !count.is_mostly_marks() ||
                         (count.others == 1 && rest[1] == ' ') || has_prefix(rest, "#o");
  return is_remark || has_any_of(rest.substr(1, 1), "CDNPR") ? line.substr(0, hash) : line;
}

bool is_prose(std::string_view line) {
  line = line.substr(0, 256);
  const auto is_telling = [](char c) { return (is_letter(c) && !is_one_of(c, "oOxX")) || (c & 0x80) != 0; };
  if (std::ranges::none_of(line, is_telling) || resembles_row(line)) return false;
  // As in "t = 3", or a key of JSON.
  if (is_letter(trim_start(line, "{\"")[0]) && has_any_of(line, ":=")) return true;
  if (const MarkCount count(line); !has_any_of(line, kBlanks) && count.marks >= count.others) return false;
  if (line.size() > 2 && line[0] != to_lower(line[0]) && std::ranges::all_of(line, is_letter)) return true;
  const auto is_word = [](std::string_view word) {
    const auto letters = std::ranges::count_if(word, [](char c) { return is_letter(c) || (c & 0x80) != 0; });
    // Full-width digits begin with these bytes.
    return letters > 1 && !word.starts_with("\xef\xbc") && !has_only(word, "boxyBOXY") &&
           !MarkCount(word).is_mostly_marks();
  };
  // A row that has run into something else begins with cells, but a title may begin with decoration.
  const std::string_view first = first_word(line);
  const bool is_decorated = first.size() < line.size() && has_only(first, "-=*") && line.ends_with(first);
  return std::ranges::any_of(words(line, " \t.,;:*$!#0123456789\"'()[]"), is_word) &&
         (is_decorated || !has_any_of(trim_start(line, "([{\"").substr(0, 1), "0123456789+-.*"));
}

bool is_ruled_line(std::string_view line) { return has_only(line, "+-=_~|: ") && has_any_of(line, "-=_~"); }

bool is_doubtful_row(std::string_view line) {
  return !size_numbers(line).empty() || is_ruled_line(line) || has_only(line, "[]{}(),;\" \t") ||
         (line.starts_with('#') && has_only(line, "#-= \t"));
}

std::string_view generation_in_title(std::string_view line) {
  line = trim(line, " \t:=#%/!-*.,;\"[]");
  if (!take_prefix(line, "generation") && !take_prefix(line, "gen")) return {};
  line = trim_start(line, " \t:=#.\"");
  return has_only(line, kDigits) ? line : std::string_view();
}

bool is_series_title(std::string_view line) {
  const std::string lowered = lower(line.substr(0, 80));
  const std::vector<std::string_view> all = words(lowered, " \t:=#%/-*.,;");
  const auto names_time = [](std::string_view word) {
    constexpr std::string_view kStems[] = {"gen", "step", "iter", "frame", "time", "tick"};
    return word == "t" ||
           std::ranges::any_of(kStems, [&](std::string_view stem) { return word.starts_with(stem); });
  };
  return !generation_in_title(line).empty() || (all.size() < 4 && std::ranges::any_of(all, names_time) &&
                                                std::ranges::any_of(all, resembles_number));
}

std::vector<Coord> size_numbers(std::string_view line) {
  // A spreadsheet pads a short row with separators.
  line = trim_end(trim_start(without_comment(line), " \t\""), " \t,;\"");
  if (line.empty() || line.size() > 100 || !has_only(line, "0123456789 \t,;\"xX") || !is_digit(line[0]) ||
      !is_digit(line.back()) || line.find(",,") != std::string_view::npos)
    return {};
  std::vector<Coord> numbers;
  for (const std::string_view word : words(line, " \t,;\"xX")) {
    if ((word[0] == '0' && has_only(word, "01")) || word.size() > 18) return {};
    numbers.push_back(parse_coordinate(word));
  }
  // A size, a number of generations and a count are four.
  return numbers.size() <= 4 ? numbers : std::vector<Coord>();
}

std::size_t count_column_labels(std::string_view line) {
  const std::vector<std::string_view> labels = words(line, " \t,;|\"");
  if (labels.size() < 2) return 0;
  const auto is_name = [](std::string_view label) { return is_letter(label[0]) && !resembles_cells(label); };
  const bool leaves_corner = has_any_of(trim_start(line, "\"").substr(0, 1), ",;");
  if (leaves_corner && is_name(labels[0]) && is_name(labels[1])) return labels.size();
  const std::string stem(trim_end(labels[0], kDigits));
  if (stem.empty() ? labels.size() < (leaves_corner ? 2 : 3) : !is_letter(stem[0])) return 0;
  std::size_t number = labels[0].ends_with('1') ? 1 : 0;
  const auto is_next = [&](std::string_view label) { return label == stem + std::to_string(number++); };
  return std::ranges::all_of(labels, is_next) ? labels.size() : 0;
}

std::optional<CellColumns> columns_named_by(std::string_view line) {
  const std::string lowered = lower(trim(line.substr(0, kLongestLook), " #%"));
  const std::size_t first = lowered.find_first_of(",;\t");
  char separator = first == std::string::npos ? ' ' : lowered[first];
  std::vector<std::string_view> names = words(lowered, kPunctuation);
  // A first column without a name is an index.
  if (names.size() == 2 && !has_any_of(trim_start(lowered, "\"").substr(0, 1), ",;")) {
    separator = ' ';
  } else {
    names = split_quoted(lowered, separator);
  }
  const auto index_of = [&](std::string_view axis, std::string_view word) {
    // "rows, columns" stands above a size.
    const auto is_axis = [&](std::string_view name) {
      return name == word.substr(0, 1) || (name.starts_with(word) && !name.ends_with('s'));
    };
    auto found = std::ranges::find(names, axis);
    if (found == names.end() && std::ranges::count_if(names, is_axis) == 1)
      found = std::ranges::find_if(names, is_axis);
    return static_cast<std::size_t>(found - names.begin());
  };
  const CellColumns columns = {index_of("x", "col"), index_of("y", "row"), names.size(), separator};
  return std::max(columns.x, columns.y) < names.size() ? std::optional(columns) : std::nullopt;
}

std::size_t find_opening(std::string_view text) {
  const std::string_view line = first_line(text.substr(0, kLongestLook));
  for (std::size_t at = 0; (at = line.find_first_of(kOpeningBrackets, at)) != std::string_view::npos; ++at) {
    // The brackets of "int board[3][3]" and of "glider (5 cells)" open nothing.
    const std::string_view before = trim(line.substr(0, at));
    if (!before.empty() && line[at] != '{' && !is_one_of(before.back(), line[at] == '[' ? "=(:" : "="))
      continue;
    const std::string_view inside = trim_start(text.substr(at), "[{( \t\n\"'").substr(0, 64);
    const std::string_view word = inside.substr(0, inside.find_first_of(kPunctuation));
    // In JSON, "x" may be a key.
    if (!word.empty() && resembles_cells(word) &&
        !trim_start(inside.substr(word.size()), "\"' ").starts_with(':'))
      return at;
  }
  return std::string_view::npos;
}

bool is_rle_header(std::string_view line) {
  if (!take_prefix(line, "x") && !take_prefix(line, "y")) return false;
  line = trim_start(line, " \t\n");
  // A program may call its array x.
  return take_prefix(line, "=") && !has_any_of(trim_start(line).substr(0, 1), "[{(an");
}

bool is_rle_body(std::string_view line) {
  const std::string_view body = line.substr(0, line.find('!'));
  const bool has_structure = has_any_of(body, "$23456789") || body.size() < line.size();
  return has_structure && has_any_of(body, "oO$") &&
         (has_only(body, "0123456789bo$ \t") || has_only(body, "0123456789BO$ \t"));
}

std::size_t find_rle_header(std::string_view line) {
  for (std::size_t at = 0; (at = line.find_first_of("xX", at)) != std::string_view::npos; ++at) {
    if (!is_rle_header(line.substr(at))) continue;
    std::string_view rest = trim_start(line.substr(at + 1), " \t=0123456789");
    if (take_prefix(rest, ",") && is_rle_header(trim_start(rest))) return at;
  }
  return std::string_view::npos;
}

}  // namespace tilelife::driver
