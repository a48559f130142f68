#include "driver/patterns/readers/detect/row_sample.hpp"

#include <algorithm>

#include "driver/patterns/readers/detect/pattern_lines.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kEnoughBytes = 4096;
constexpr std::size_t kEnoughRows = 4;

bool is_one_character(std::string_view word) { return first_character(word).bytes == word.size(); }

// Several, though some may be faulty; but 0 and 1 beside a mark are marks too.
bool are_numbers(const std::vector<std::string_view>& row) {
  const auto is_mark = [](std::string_view word) {
    return !resembles_number(word) && is_one_character(word) && CellWord::of(word).kind != CellWord::kNone;
  };
  return row.size() > 1 && 2 * std::ranges::count_if(row, resembles_number) >= std::ssize(row) &&
         std::ranges::none_of(row, is_mark);
}

// As in ". o .": blanks between cells, some of which are marked dead.
bool spaces_dead_marks(const std::vector<std::string_view>& row) {
  return row.size() > 1 && std::ranges::any_of(row, [](std::string_view word) {
           const CellWord::Kind kind = CellWord::of(word).kind;
           return kind == CellWord::kDead || kind == CellWord::kZero;
         });
}

}  // namespace

RowSample::RowSample(std::string_view text, bool is_whole, Reading from) {
  const std::string_view line = trim(text.substr(0, text.find('\n')));
  // Brackets around a single row, or a single cell of a list, may be followed by more of the same.
  const auto depth = std::ranges::count_if(text.substr(0, text.find_first_not_of("[{( \t\n")),
                                           [](char c) { return is_one_of(c, kOpeningBrackets); });
  is_enclosed =
      depth > 1 || (depth == 1 && (brackets_opened(line) > 0 || line.find("\",") < line.size() ||
                                   line.find("',") < line.size() || line.find(';') < line.find(']')));
  take_lines(text, is_whole);
  if (!find_empty_cells()) {
    find_separators();
    cut_rows();
    if (rows.empty()) rows.push_back({line});
    has_numbers = are_numbers(rows[0]);
    style.is_packed = is_packed(from);
    has_numbers = has_numbers && !style.is_packed;
  }
  find_marks();
  if (style.is_packed && style.is_picture && !is_enclosed) find_margins();
  find_use_of_blank_lines();
  if (from == Reading::kPlaintext) doubt = {};
}

void RowSample::take_lines(std::string_view text, bool is_whole) {
  const char* const start = text.data();
  for (Coord depth = 0; !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n'));
    const std::string_view cells = trim(line.starts_with("```") ? "" : without_comment(line));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (is_enclosed || lines.empty() || continues_rows(cells)) {
      lines.push_back(without_comment(line));
      end = text.data();
    } else if (trim(line).empty()) {
      // Only a matrix that is spaced out goes on below a blank line.
      if (gaps.empty() && lines.size() > 1 && words(lines[0], kPunctuation).size() > 2 &&
          are_numbers(words(lines[0], kPunctuation)))
        return;
      gaps.push_back(lines.size());
    } else if (is_series_title(line) || line.starts_with("!Name:") || has_prefix(line, "#life") ||
               !(cells.empty() || cells[0] == '!' || (is_ruled_line(cells) && has_any_of(cells, "+|")))) {
      return;
    }
    if (is_enclosed && (depth += brackets_opened(line)) <= 0) return;
    // A text of many small boards must not be searched far for each.
    const auto bytes = static_cast<std::size_t>(text.data() - start);
    is_cut_off = bytes > (lines.size() < kEnoughRows ? 256 : 1) * kEnoughBytes ||
                 (gaps.size() > kEnoughRows && lines.size() > 4 * kEnoughRows);
    if (is_cut_off) return;
  }
  if (!is_whole) throw NeedsMoreText();
}

// A line of dashes is a row only where they could be the dead cells.
bool RowSample::continues_rows(std::string_view line) const {
  if (line.empty() || line[0] == '!') return false;
  // The next picture may begin with its size.
  if (!has_only(line, "01 \t,;") && !size_numbers(line).empty() &&
      !are_numbers(words(lines[0], kPunctuation)))
    return false;
  if (!is_ruled_line(line)) return has_only(line, ",;\"") || resembles_row(line);
  const std::string_view above(lines[0].data(), line.data());
  const std::string_view marks = trim(line, "| ");
  return (has_only(marks, "-| ") || has_only(marks, "_| ")) &&
         (line[0] == '|') == trim(above).starts_with('|') &&
         (has_any_of(above, marks.substr(0, 1)) ||
          (!has_any_of(above, ".01\xe2") && marks.size() == trim(lines[0], "| ").size()));
}

// In a spreadsheet, people mark the live cells and leave the rest empty.
bool RowSample::find_empty_cells() {
  const std::size_t found = lines[0].find_first_of(",;\t");
  if (found == std::string_view::npos || lines.size() < 2) return false;
  const char separator = lines[0][found];
  std::set<std::string_view> marks;
  bool has_empty = false;
  for (const std::string_view line : lines) {
    const std::vector<std::string_view>& fields = rows.emplace_back(split_quoted(line, separator));
    // An empty last field may be only a separator after every cell.
    has_empty = has_empty || std::find(fields.begin(), fields.end() - 1, "") != fields.end() - 1;
    marks.insert(fields.begin(), fields.end());
    marks.erase("");
    if (marks.size() > 1 || fields.size() != rows[0].size()) break;
  }
  // Tabs before any other mark may be an indent.
  if (has_empty && marks.size() == 1 && CellWord::of(*marks.begin()).kind == CellWord::kLive &&
      (separator != '\t' || marks.contains("1"))) {
    style.empty_between = separator;
    return true;
  }
  rows.clear();
  return false;
}

void RowSample::find_separators() {
  const std::string_view line = lines[0].substr(0, kLongestLook);
  const bool is_bracketed = has_any_of(line, kOpeningBrackets);
  std::vector<std::string_view> fields = words(line, " \t;\"");
  std::erase(fields, ",");
  if (line.size() == kLongestLook && !fields.empty()) fields.pop_back();
  // As in "0,0;1,0", where some countries' spreadsheets mean 0.0 and 1.0.
  style.has_decimal_commas =
      !is_bracketed && fields.size() > 2 && std::ranges::all_of(fields, [](auto field) {
        return field.size() > 2 && field[1] == ',' && field[2] == '0' && has_only(field.substr(2), "0eE+");
      });
  if (style.has_decimal_commas) return;
  style.semicolon_ends_row =
      is_bracketed || has_any_of(trim(line.substr(0, line.find(';')), kPunctuation), " \t,");
  const auto joins_two = [](std::string_view field) { return has_any_of(trim(field, ","), ","); };
  if (!is_bracketed && !has_any_of(line, ";") && fields.size() > 1 && std::ranges::all_of(fields, joins_two))
    doubt = "these commas could part cells, coordinates or thousands; put one x and y on each line";
}

// A row ends at its closing bracket if it has brackets of its own, and otherwise with its line.
void RowSample::cut_rows() {
  const std::string ends = std::string(kClosingBrackets) + (style.semicolon_ends_row ? ";" : "");
  Coord depth = 0;
  std::vector<std::string_view> row;
  const auto end_row = [&] {
    if (!row.empty()) rows.push_back(std::exchange(row, {}));
  };
  for (const std::string_view line : lines) {
    for (std::string_view rest = line; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find_first_of(ends));
      for (const std::string_view word : words(part, style.has_decimal_commas ? " \t;\"" : kPunctuation)) {
        if (word != ",") row.push_back(word);
      }
      depth += brackets_opened(rest.substr(0, part.size() + 1));
      if (part.size() == rest.size()) break;
      end_row();
      if (is_enclosed && depth <= 0) return;
      rest.remove_prefix(part.size() + 1);
      // One line may hold a whole board.
      if (rows.size() >= kEnoughRows && static_cast<std::size_t>(rest.data() - line.data()) > kEnoughBytes)
        return;
    }
    if (depth < 2) end_row();
  }
  end_row();
}

bool RowSample::is_packed(Reading from) const {
  const std::string_view word = rows[0][0];
  const bool is_quoted = word.data() != lines[0].data() && is_one_of(*(word.data() - 1), "\"'");
  const bool is_one_cell = CellWord::of(word).kind != CellWord::kNone && !has_only(word, "01.-");
  if (is_quoted && !is_one_character(word) && !is_one_cell && !has_numbers) return true;
  if (is_quoted && word.size() > 1 && has_only(word, "01")) return true;
  if (has_numbers || (is_one_cell && !is_one_character(word))) return false;
  if (rows[0].size() > 1 && has_any_of({word.data(), rows[0][1].data()}, ",;|\"'")) return false;
  const auto has_single_marks = [](const auto& row) { return std::ranges::all_of(row, is_one_character); };
  return from == Reading::kPlaintext || !std::ranges::all_of(rows, has_single_marks) ||
         std::ranges::none_of(rows, spaces_dead_marks);
}

void RowSample::add_mark(std::string_view cell) {
  const auto [kind, meaning] = CellWord::of(style.has_decimal_commas ? cell.substr(0, 1) : cell);
  if (kind == CellWord::kNone) return;
  (kind == CellWord::kLive ? live : dead).insert(meaning);
  std::string& first = kind == CellWord::kLive ? style.live : style.dead;
  if (first.empty() || first == "0") first = meaning;
}

// Returns their spellings.
std::set<std::string_view> RowSample::add_marks() {
  std::set<std::string_view> spellings;
  std::string plain_marks;  // those of one byte
  for (const std::vector<std::string_view>& row : rows) {
    for (std::string_view word : row) {
      if (style.is_packed && has_only(word, plain_marks)) continue;
      for (std::string_view cell; !word.empty(); word.remove_prefix(cell.size())) {
        cell = style.is_packed ? word.substr(0, first_character(word).bytes) : word;
        if (!spellings.insert(cell).second) continue;
        add_mark(cell);
        if (cell.size() == 1) plain_marks += cell;
      }
    }
  }
  return spellings;
}

void RowSample::find_marks() {
  const std::set<std::string_view> spellings = add_marks();
  // Beside a dead mark, 0 is a live one. Among numbers, a dash is a missing one.
  if (dead.size() > 1 && !(has_numbers && !live.empty()) && dead.erase("0") != 0) {
    live.insert("0");
    if (style.live.empty()) style.live = "0";
  }
  if (dead.contains("0")) style.dead = "0";
  style.is_picture =
      style.dead.empty() ? style.live.empty() || !is_digit(style.live.back()) : style.dead != "0";
  const auto has_blanks = [](std::string_view line) { return has_any_of(line, " "); };
  if (dead.empty() && live.size() == 1 && spellings.contains("X") != spellings.contains("x") &&
      spellings.contains("O") != spellings.contains("o") && std::ranges::none_of(lines, has_blanks))
    doubt = "either X or O could be the dead mark here; draw dead cells as '.'";
}

// Where the dead cells have a mark, an indent is no part of the picture.
void RowSample::find_margins() {
  const auto is_stars = [](std::string_view line) { return trim(line).size() > 3 && has_only(line, "* "); };
  const auto has_other_marks = [](std::string_view line) { return !has_only(line, "*. \t"); };
  const auto is_shorter_and_padded = [&](std::string_view line) {
    return line.ends_with('.') &&
           line.size() + 3 < std::ranges::max(lines, {}, &std::string_view::size).size();
  };
  if (std::ranges::any_of(lines, is_stars) &&
      (std::ranges::any_of(lines, has_other_marks) || std::ranges::any_of(lines, is_shorter_and_padded)))
    doubt =
        "a line of stars here could be cells, or only ruled; remove it, or give --from plaintext for cells";
  if (style.dead.empty()) return;
  const auto indent_of = [](std::string_view line) { return line.find_first_not_of(kBlanks); };
  const auto [least, most] = std::ranges::minmax(lines, {}, indent_of);
  style.indent = indent_of(least);
  if ((indent_of(least) != indent_of(most) && is_even()) ||
      (!has_any_of(lines[0], "\"'|") && std::ranges::any_of(rows, spaces_dead_marks))) {
    doubt =
        "the blanks in this picture could be dead cells, or only set marks apart; remove them, or give "
        "--from plaintext to make them dead cells";
  }
}

bool RowSample::is_even() const {
  const auto length = [&](std::string_view line) {
    return style.is_packed ? count_characters(trim(line)) : words(line, kPunctuation).size();
  };
  return std::ranges::all_of(lines, [&](std::string_view line) { return length(line) == length(lines[0]); });
}

void RowSample::find_use_of_blank_lines() {
  const bool has_lone_row = !gaps.empty() && gaps[0] == 1 && lines.size() > 1;
  if (style.is_picture && style.is_packed && !has_any_of(lines[0], "|\"'")) {
    // Whoever writes out the dead cells at the end of a row writes out an empty row too.
    const auto ends_dead = [&](std::string_view line) { return trim_end(line).ends_with(style.dead); };
    if (style.dead.empty() || !is_even() || std::ranges::none_of(lines, ends_dead)) {
      style.blank_line = RowStyle::BlankLine::kIsEmptyRow;
    } else if (has_lone_row) {
      style.blank_line = RowStyle::BlankLine::kIsEmptyRow;
      doubt =
          "the blank line below could be an empty row, or only spacing; remove it, or give --from plaintext "
          "for a row";
    }
    return;
  }
  // Equal rows are more likely a pattern that is one row high, in several generations.
  if (has_lone_row && gaps.size() > 1 && gaps[1] == 2 && lines.size() > 2 && width() > 1 && is_even() &&
      (is_cut_off || std::ranges::count(lines, lines[0]) != std::ssize(lines)))
    style.blank_line = RowStyle::BlankLine::kSpacesRows;
}

std::size_t RowSample::width() const {
  if (!style.is_packed) return rows[0].size();
  return count_characters(is_enclosed || !style.is_picture ? rows[0][0] : trim(trim(lines[0]), "|\"',"));
}

}  // namespace tilelife::driver
