#include "driver/patterns/readers/detect/pattern_lines.hpp"

#include <numeric>

#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {

Coord brackets_opened(std::string_view line) {
  line = without_comment(line);
  // With no branch, the compiler takes many characters at a time.
  return std::transform_reduce(line.begin(), line.end(), 0, std::plus(), [](char c) {
    const auto is = [c](char bracket) { return static_cast<std::int8_t>(c == bracket); };
    return static_cast<std::int8_t>(is('[') + is('{') + is('(') - is(']') - is('}') - is(')'));
  });
}

std::optional<Line> next_trailing_key(TextReader& reader, const Layout& layout) {
  if (!layout.is_enclosed || !trim_start(reader.peek(kLongestLook)).starts_with('"')) return std::nullopt;
  return reader.next_line();
}

std::optional<Line> PatternLines::next() {
  while (const std::optional<Line> line = reader_.next_line()) {
    const Role role = line->number < layout_.end_line ? pass(line->text) : Role::kEnd;
    if (role == Role::kPart) return line;
    if (role == Role::kGap) continue;
    reader_.unread(*line);
    break;
  }
  return std::nullopt;
}

std::size_t PatternLines::length_within(std::string_view text) {
  for (std::size_t at = layout_.head_bytes; at < text.size();) {
    const std::string_view line = first_line(text.substr(at));
    if (pass(line.starts_with("```") ? "" : line) == Role::kEnd) return at;
    at += line.size() + 1;
  }
  return text.size();
}

// One gap may stand between two rows, as in a table with ruled lines. Two end the board.
PatternLines::Role PatternLines::pass(std::string_view line) {
  const Role role = role_of(trim(line));
  is_first_ = false;
  return std::exchange(follows_gap_, role == Role::kGap) && role == Role::kGap ? Role::kEnd : role;
}

PatternLines::Role PatternLines::role_of(std::string_view line) {
  if (layout_.is_enclosed) {
    if (!is_first_ && depth_ <= 0) return Role::kEnd;
    depth_ += brackets_opened(line);
    return Role::kPart;
  }
  if (layout_.format == &kRows) return role_in_rows(line);
  const char* const label = layout_.format->label;
  const bool is_list = layout_.format == &kCoordinates;
  const bool ends_list = is_list && !line.empty() && !is_digit(line[0]) &&
                         (is_ruled_line(line) || (layout_.is_bare && is_series_title(line)));
  // A list's own label is in its head, and it may be empty.
  const bool is_labelled = label != nullptr && (is_list || !is_first_) && has_prefix(line, label);
  return ends_list || is_labelled ? Role::kEnd : Role::kPart;
}

PatternLines::Role PatternLines::role_in_rows(std::string_view line) {
  const RowStyle& style = layout_.rows;
  if (is_first_ || (!line.empty() && is_digit(line[0]) && !style.is_picture)) return Role::kPart;
  if (line.empty() || (style.empty_between == '\0' && has_only(line, kPunctuation) && line[0] != '|')) {
    if (style.blank_line == RowStyle::BlankLine::kIsEmptyRow) return Role::kPart;
    return style.blank_line == RowStyle::BlankLine::kSpacesRows || !line.empty() ? Role::kGap : Role::kEnd;
  }
  if (is_ruled_line(line) && (style.dead.size() != 1 || !has_only(line, style.dead + " |")))
    return has_any_of(line, "+|") ? Role::kGap : Role::kEnd;
  // The next picture may begin with its size.
  if (style.is_picture && is_digit(line[0]) && !has_only(line, "01 \t,;") && !size_numbers(line).empty())
    return Role::kEnd;
  const bool is_remark = is_comment(line) || (line[0] == '#' && !style.live.empty() && style.live != "#" &&
                                              has_only(line, "#-= "));
  // Plaintext may have comments among its rows.
  if (is_remark && !layout_.is_bare)
    return line.starts_with("!Name:") || !generation_in_title(line).empty() ? Role::kEnd : Role::kPart;
  return is_remark || !generation_in_title(line).empty() || is_prose(line) ? Role::kEnd : Role::kPart;
}

}  // namespace tilelife::driver
