#include "driver/patterns/readers/board_head.hpp"

#include <algorithm>

#include "driver/patterns/readers/readers.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

using HeadKind = BoardHead::Kind;

constexpr std::string_view kTableSeparators = " \t,;|\"";

bool repeats_one_character(std::string_view line) {
  line = trim(line, kTableSeparators);
  if (line.empty()) return true;
  const std::string_view mark = line.substr(0, first_character(line).bytes);
  while (line.starts_with(mark)) line = trim_start(line.substr(mark.size()), kTableSeparators);
  return line.empty() && !is_digit(mark[0]);
}

bool is_word_list(std::string_view line) {
  const std::vector<std::string_view> all = words(line, kTableSeparators);
  return all.size() > 1 && std::ranges::all_of(all, [](std::string_view word) { return is_letter(word[0]); });
}

// `onward` is the text from the start of the line.
HeadKind classify_head_line(std::string_view whole_line, std::string_view onward) {
  const std::string_view line = trim(whole_line).substr(0, 2048);
  if (line.empty() || line.starts_with("```")) return HeadKind::kBlank;
  if (is_one_of(line[0], "!%") || line.starts_with("//") ||
      (line[0] == '#' && std::ranges::any_of(line, is_letter)))
    return HeadKind::kRemark;
  if (!generation_in_title(line).empty() || count_column_labels(whole_line) != 0) return HeadKind::kRemark;
  if (find_matrix_opening(onward) != std::string_view::npos && (!is_prose(line) || has_any_of(line, "[{=")))
    return HeadKind::kRow;
  if (!size_numbers(line).empty()) return HeadKind::kSize;
  const bool tops_frame = is_table_rule(line) && onward.substr(whole_line.size()).starts_with("\n|");
  if (repeats_one_character(line) || tops_frame) return HeadKind::kRepeated;
  if (line[0] == '#' && !RowSample::of(line)) return HeadKind::kRemark;
  if (resembles_row(line) || is_picture_row(line)) return HeadKind::kRow;
  if (is_prose(line)) return HeadKind::kRemark;
  if (RowSample::of(line)) return HeadKind::kRow;
  return line[0] == '{' || is_word_list(line) ? HeadKind::kRemark : HeadKind::kUnknown;
}

std::string_view text_from(const BoardHead& head, std::size_t line) {
  return {head.lines[line].text.data(), head.text.data() + head.text.size()};
}

std::size_t opening_in(const BoardHead& head, std::size_t line) {
  const std::size_t opening = find_matrix_opening(text_from(head, line));
  return opening == std::string_view::npos ? 0 : opening;
}

std::optional<RowSample> sample_from(const BoardHead& head, std::size_t line) {
  return RowSample::of(text_from(head, line).substr(opening_in(head, line)));
}

// Ruled lines are rows if they are drawn with the marks of the rows below, and do not underline a title.
std::size_t first_repeated_row(const BoardHead& head) {
  std::size_t top = head.first_row;
  for (std::size_t line = top; line-- > 0;) {
    const auto& [text, kind] = head.lines[line];
    if (kind == HeadKind::kRepeated) top = line;
    if (kind != HeadKind::kRepeated && (kind != HeadKind::kSize || !has_only(text, "1 \t,;"))) break;
  }
  const bool is_under_title = top > 0 && head.lines[top - 1].kind == HeadKind::kRemark;
  for (std::size_t line = top; line < std::min(head.first_row, top + 2); ++line) {
    const std::optional<RowSample> sample = sample_from(head, line);
    if (!sample || !sample->style.has_marks) continue;
    const std::string_view last = sample->rows.back()[0];
    if (last.data() < head.lines[head.first_row].text.data() && !sample->is_cut_off) continue;
    const bool underlines = line == top && is_under_title && is_table_rule(head.lines[top].text) &&
                            sample->width() != sample_from(head, line + 1).value_or(*sample).width();
    if (!underlines) return line;
  }
  return head.first_row;
}

// As "3 5" or "3 3 100" does, above rows of as many zeros and ones.
bool states_size_of(const RowSample& sample, const std::vector<Coord>& numbers) {
  return !sample.style.has_marks && numbers.size() > 1 && !sample.has_only_zeros_and_ones() &&
         sample.has_only_zeros_and_ones(1) &&
         (numbers[0] == std::ssize(numbers) || numbers[1] == std::ssize(numbers));
}

}  // namespace

BoardHead BoardHead::of(std::string_view text) {
  BoardHead head = {text};
  std::size_t sizes = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find('\n'));
    Kind kind = classify_head_line(line, rest);
    if (kind == Kind::kUnknown) return head;
    if (kind == Kind::kSize) sizes += size_numbers(line).size();
    if (sizes > SizeLines::kMostNumbers) kind = Kind::kRow;
    if (kind != Kind::kBlank && kind != Kind::kRemark) {
      head.has_rows = true;
      head.first_row = head.lines.size();
    }
    head.lines.push_back({line, kind});
    if (kind == Kind::kRow) return head;
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
  }
  head.is_undecided = true;
  return head;
}

std::optional<RowSample> BoardHead::find_rows(bool is_matrix) {
  first_row = first_repeated_row(*this);
  std::optional<RowSample> sample = sample_from(*this, first_row);
  if (!sample || opening() != 0) return sample;
  for (std::size_t line = first_row; line-- > 0 && lines[line].kind != Kind::kRemark;) {
    if (lines[line].kind != Kind::kSize) continue;
    std::optional<RowSample> longer = sample_from(*this, line);
    if (!longer || longer->width() != sample->width() || longer->style.packed != sample->style.packed ||
        longer->rows.size() < 2)
      break;
    if ((is_matrix || longer->width() != 2) && states_size_of(*longer, size_numbers(lines[line].text))) break;
    first_row = line;
    sample = std::move(longer);
  }
  return sample;
}

std::size_t BoardHead::opening() const { return opening_in(*this, first_row); }

std::size_t BoardHead::count_sizes() const {
  std::size_t count = 0;
  for (const HeadLine& line : std::span(lines).first(first_row)) {
    if (line.kind == Kind::kSize) count += size_numbers(line.text).size();
  }
  return count;
}

bool BoardHead::sizes_could_be_cells() const {
  return std::ranges::all_of(std::span(lines).first(first_row), [](const HeadLine& line) {
    return line.kind != Kind::kSize || (size_numbers(line.text).size() == 2 && !has_any_of(line.text, "xX"));
  });
}

std::size_t BoardHead::count_labels() const {
  for (std::size_t line = first_row; line-- > 0;) {
    if (lines[line].kind == Kind::kRemark) return count_column_labels(lines[line].text);
  }
  return 0;
}

bool BoardHead::names_x_and_y() const {
  return std::ranges::any_of(std::span(lines).first(first_row), [](const HeadLine& line) {
    // "10 rows, 20 columns" is a title.
    return line.kind == Kind::kRemark && !has_any_of(line.text, "#!%0123456789") &&
           CellColumns::names_x_and_y(line.text);
  });
}

}  // namespace tilelife::driver
