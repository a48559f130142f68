#include "driver/patterns/readers/detect/row_sample.hpp"

#include "driver/patterns/readers/detect/pattern_lines.hpp"
#include "driver/support/escape.hpp"

namespace tilelife::driver {
namespace {

using Words = std::vector<std::string_view>;

constexpr std::size_t kEnoughBytes = 4096;
constexpr std::size_t kEnoughRows = 4;

bool is_one_character(std::string_view word) { return first_character(word).bytes == word.size(); }

// Several, though some may be faulty; but 0 and 1 beside a mark are marks too.
bool are_numbers(const Words& row) {
  const auto is_mark = [](std::string_view word) {
    return !resembles_number(word) && is_one_character(word) && CellWord::of(word).kind != CellWord::kNone;
  };
  return row.size() > 1 && 2 * std::ranges::count_if(row, resembles_number) >= std::ssize(row) &&
         std::ranges::none_of(row, is_mark);
}

// As in ". o .": blanks between cells, some of which are marked dead.
bool spaces_dead_marks(const Words& row) {
  return row.size() > 1 && std::ranges::any_of(row, [](std::string_view word) {
           const CellWord::Kind kind = CellWord::of(word).kind;
           return kind == CellWord::kDead || kind == CellWord::kZero;
         });
}

// A line of dashes is a row only where they could be the dead cells.
bool continues_rows(std::string_view first, std::string_view line) {
  if (line.empty() || line[0] == '!') return false;
  // The next picture may begin with its size.
  if (!has_only(line, "01 \t,;") && !size_numbers(line).empty() && !are_numbers(words(first, kPunctuation)))
    return false;
  if (!is_ruled_line(line)) return has_only(line, ",;\"") || resembles_row(line);
  const std::string_view above(first.data(), line.data());
  const std::string_view marks = trim(line, "| ");
  return (has_only(marks, "-| ") || has_only(marks, "_| ")) &&
         (line[0] == '|') == trim(above).starts_with('|') &&
         (has_any_of(above, marks.substr(0, 1)) ||
          (!has_any_of(above, ".01\xe2") && marks.size() == trim(first, "| ").size()));
}

void take_lines(std::string_view text, bool is_whole, RowSample& sample) {
  Words& lines = sample.lines;
  const char* const start = text.data();
  for (Coord depth = 0; !text.empty();) {
    const std::string_view line = first_line(text);
    const std::string_view cells = trim(line.starts_with("```") ? "" : without_comment(line));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (sample.is_enclosed || lines.empty() || continues_rows(lines[0], cells)) {
      lines.push_back(without_comment(line));
      sample.end = text.data();
    } else if (trim(line).empty()) {
      // Only a matrix that is spaced out goes on below a blank line.
      if (sample.gaps.empty() && lines.size() > 1 && words(lines[0], kPunctuation).size() > 2 &&
          are_numbers(words(lines[0], kPunctuation)))
        return;
      sample.gaps.push_back(lines.size());
    } else if (is_series_title(line) || line.starts_with("!Name:") || has_prefix(line, "#life") ||
               !(cells.empty() || cells[0] == '!' || (is_ruled_line(cells) && has_any_of(cells, "+|")))) {
      return;
    }
    if (sample.is_enclosed && (depth += brackets_opened(line)) <= 0) return;
    // A text of many small boards must not be searched far for each.
    const auto bytes = static_cast<std::size_t>(text.data() - start);
    sample.is_cut_off = bytes > (lines.size() < kEnoughRows ? 256 : 1) * kEnoughBytes ||
                        (sample.gaps.size() > kEnoughRows && lines.size() > 4 * kEnoughRows);
    if (sample.is_cut_off) return;
  }
  if (!is_whole) throw NeedsMoreText();
}

// In a spreadsheet, people mark the live cells and leave the rest empty. If so, this cuts the rows.
bool find_empty_cells(RowSample& sample) {
  const std::size_t found = sample.lines[0].find_first_of(",;\t");
  if (found == std::string_view::npos || sample.lines.size() < 2) return false;
  const char separator = sample.lines[0][found];
  std::vector<Words> rows;
  std::set<std::string_view> marks;
  bool has_empty = false;
  for (const std::string_view line : sample.lines) {
    const Words& fields = rows.emplace_back(split_quoted(line, separator));
    // An empty last field may be only a separator after every cell.
    has_empty = has_empty || std::find(fields.begin(), fields.end() - 1, "") != fields.end() - 1;
    marks.insert(fields.begin(), fields.end());
    marks.erase("");
    if (marks.size() > 1 || fields.size() != rows[0].size()) break;
  }
  // Tabs before any other mark may be an indent.
  if (!has_empty || marks.size() != 1 || CellWord::of(*marks.begin()).kind != CellWord::kLive ||
      (separator == '\t' && !marks.contains("1")))
    return false;
  sample.style.empty_between = separator;
  sample.rows = std::move(rows);
  return true;
}

void find_separators(RowSample& sample) {
  const std::string_view line = sample.lines[0].substr(0, kLongestLook);
  const bool is_bracketed = has_any_of(line, kOpeningBrackets);
  Words fields = words(line, " \t;\"");
  std::erase(fields, ",");
  if (line.size() == kLongestLook && !fields.empty()) fields.pop_back();
  // As in "0,0;1,0", where some countries' spreadsheets mean 0.0 and 1.0.
  const auto is_decimal = [](std::string_view field) {
    return field.size() > 2 && field[1] == ',' && field[2] == '0' && has_only(field.substr(2), "0eE+");
  };
  sample.style.has_decimal_commas =
      !is_bracketed && fields.size() > 2 && std::ranges::all_of(fields, is_decimal);
  if (sample.style.has_decimal_commas) return;
  sample.style.semicolon_ends_row =
      is_bracketed || has_any_of(trim(line.substr(0, line.find(';')), kPunctuation), " \t,");
  const auto joins_two = [](std::string_view field) { return has_any_of(trim(field, ","), ","); };
  if (!is_bracketed && !has_any_of(line, ";") && fields.size() > 1 && std::ranges::all_of(fields, joins_two))
    sample.doubt = "these commas could part cells, coordinates or thousands; put one x and y on each line";
}

// A row ends at its closing bracket if it has brackets of its own, and otherwise with its line.
std::vector<Words> cut_rows(const RowSample& sample) {
  const std::string ends = std::string(kClosingBrackets) + (sample.style.semicolon_ends_row ? ";" : "");
  std::vector<Words> rows;
  bool has_ended = true;
  Coord depth = 0;
  for (const std::string_view line : sample.lines) {
    for (std::string_view rest = line; !rest.empty(); has_ended = true) {
      const std::string_view part = rest.substr(0, rest.find_first_of(ends));
      for (const auto word : words(part, sample.style.has_decimal_commas ? " \t;\"" : kPunctuation)) {
        if (word != ",")
          (std::exchange(has_ended, false) ? rows.emplace_back() : rows.back()).push_back(word);
      }
      depth += brackets_opened(rest.substr(0, part.size() + 1));
      if (part.size() == rest.size()) break;
      rest.remove_prefix(part.size() + 1);
      // One line may hold a whole board.
      const bool is_enough = rows.size() >= kEnoughRows && line.size() - rest.size() > kEnoughBytes;
      if (is_enough || (sample.is_enclosed && depth <= 0)) return rows;
    }
    has_ended = has_ended || depth < 2;
  }
  return rows;
}

bool is_packed(const RowSample& sample, Reading from) {
  const std::vector<Words>& rows = sample.rows;
  const std::string_view word = rows[0][0];
  const bool is_quoted = word.data() != sample.lines[0].data() && is_one_of(*(word.data() - 1), "\"'");
  const bool is_one_cell = CellWord::of(word).kind != CellWord::kNone && !has_only(word, "01.-");
  if (is_quoted && !is_one_character(word) && !is_one_cell && !sample.has_numbers) return true;
  if (is_quoted && word.size() > 1 && has_only(word, "01")) return true;
  if (sample.has_numbers || (is_one_cell && !is_one_character(word))) return false;
  if (rows[0].size() > 1 && has_any_of({word.data(), rows[0][1].data()}, ",;|\"'")) return false;
  const auto has_single_marks = [](const Words& row) { return std::ranges::all_of(row, is_one_character); };
  return from == Reading::kPlaintext || !std::ranges::all_of(rows, has_single_marks) ||
         std::ranges::none_of(rows, spaces_dead_marks);
}

// Whether every row is "0.0" or "1.0", with any number of zeros.
bool is_column_of_decimals(const RowSample& sample) {
  return std::ranges::all_of(sample.rows, [](const Words& row) {
    return row.size() == 1 && (row[0].starts_with("0.0") || row[0].starts_with("1.0")) &&
           has_only(row[0].substr(2), "0");
  });
}

// Each way in which a cell is spelled, in the order in which they come.
Words spellings_in(const RowSample& sample) {
  Words spellings;
  std::set<std::string_view> seen;
  std::string plain_marks;  // those of one byte
  for (const Words& row : sample.rows) {
    for (std::string_view word : row) {
      if (sample.style.is_packed && has_only(word, plain_marks)) continue;
      for (std::string_view cell; !word.empty(); word.remove_prefix(cell.size())) {
        cell = sample.style.is_packed ? word.substr(0, first_character(word).bytes) : word;
        if (seen.insert(cell).second) spellings.push_back(cell);
        if (cell.size() == 1 && !is_one_of(cell[0], plain_marks)) plain_marks += cell;
      }
    }
  }
  return spellings;
}

void find_marks(RowSample& sample) {
  RowStyle& style = sample.style;
  const Words spellings = spellings_in(sample);
  for (const std::string_view cell : spellings) {
    const auto [kind, meaning] = CellWord::of(style.has_decimal_commas ? cell.substr(0, 1) : cell);
    if (kind == CellWord::kNone) continue;
    (kind == CellWord::kLive ? sample.live : sample.dead).insert(meaning);
    if (std::string& first = kind == CellWord::kLive ? style.live : style.dead; first.empty() || first == "0")
      first = meaning;
  }
  // Beside a dead mark, 0 is a live one. Among numbers, a dash is a missing one.
  if (sample.dead.size() > 1 && !(sample.has_numbers && !sample.live.empty()) &&
      sample.dead.erase("0") != 0) {
    sample.live.insert("0");
    if (style.live.empty()) style.live = "0";
  }
  if (sample.dead.contains("0")) style.dead = "0";
  style.is_picture =
      style.dead.empty() ? style.live.empty() || !is_digit(style.live.back()) : style.dead != "0";
  const auto has = [&](std::string_view mark) { return std::ranges::count(spellings, mark) != 0; };
  const auto has_blanks = [](std::string_view line) { return has_any_of(line, " "); };
  if (sample.dead.empty() && sample.live.size() == 1 && has("X") != has("x") && has("O") != has("o") &&
      std::ranges::none_of(sample.lines, has_blanks))
    sample.doubt = "either X or O could be the dead mark here; draw dead cells as '.'";
}

// Where the dead cells have a mark, an indent is no part of the picture.
void find_margins(RowSample& sample) {
  const Words& lines = sample.lines;
  const std::size_t longest = std::ranges::max(lines, {}, &std::string_view::size).size();
  const auto is_stars = [](std::string_view line) { return trim(line).size() > 3 && has_only(line, "* "); };
  const auto is_unlike_stars = [&](std::string_view line) {
    return !has_only(line, "*. \t") || (line.ends_with('.') && line.size() + 3 < longest);
  };
  if (std::ranges::any_of(lines, is_stars) && std::ranges::any_of(lines, is_unlike_stars))
    sample.doubt =
        "a line of stars here could be cells, or only ruled; remove it, or give --from plaintext for cells";
  if (sample.style.dead.empty()) return;
  const auto indent_of = [](std::string_view line) { return line.find_first_not_of(kBlanks); };
  const auto [least, most] = std::ranges::minmax(lines, {}, indent_of);
  sample.style.indent = indent_of(least);
  if ((indent_of(least) != indent_of(most) && sample.is_even()) ||
      (!has_any_of(lines[0], "\"'|") && std::ranges::any_of(sample.rows, spaces_dead_marks))) {
    sample.doubt =
        "the blanks in this picture could be dead cells, or only set marks apart; remove them, or give "
        "--from plaintext to make them dead cells";
  }
}

}  // namespace

RowSample sample_rows(std::string_view text, bool is_whole, Reading from) {
  const std::string_view line = trim(first_line(text));
  // Brackets around a single row, or a single cell of a list, may be followed by more of the same.
  const auto depth = std::ranges::count_if(text.substr(0, text.find_first_not_of("[{( \t\n")),
                                           [](char c) { return is_one_of(c, kOpeningBrackets); });
  const bool holds_several_rows = brackets_opened(line) > 0 || line.find("\",") < line.size() ||
                                  line.find("',") < line.size() || line.find(';') < line.find(']');
  RowSample sample = {.is_enclosed = depth > 1 || (depth == 1 && holds_several_rows)};
  take_lines(text, is_whole, sample);
  if (!find_empty_cells(sample)) {
    find_separators(sample);
    sample.rows = cut_rows(sample);
    if (sample.rows.empty()) sample.rows.push_back({line});
    sample.has_numbers = are_numbers(sample.rows[0]);
    const bool is_column = from < Reading::kPicture && is_column_of_decimals(sample);
    sample.style.is_packed = !is_column && is_packed(sample, from);
    sample.has_numbers = sample.has_numbers && !sample.style.is_packed;
  }
  find_marks(sample);
  if (from == Reading::kByContent && sample.live.empty() && is_column_of_decimals(sample))
    sample.doubt = "each line could be a number, or a row of marks; give --from matrix or --from picture";
  if (sample.style.is_packed && sample.style.is_picture && !sample.is_enclosed) find_margins(sample);
  return sample;
}

bool RowSample::is_even() const {
  const auto length = [&](std::string_view line) {
    return style.is_packed ? count_characters(trim(line)) : words(line, kPunctuation).size();
  };
  const std::size_t first = length(lines[0]);
  return std::ranges::all_of(lines, [&](std::string_view line) { return length(line) == first; });
}

std::size_t RowSample::width() const {
  if (!style.is_packed) return rows[0].size();
  return count_characters(is_enclosed || !style.is_picture ? rows[0][0] : trim(trim(lines[0]), "|\"',"));
}

}  // namespace tilelife::driver
