#include "driver/patterns/readers/detect/pattern_lines.hpp"

#include <utility>

#include "driver/patterns/readers/detect/line_kinds.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

Coord brackets_opened(std::string_view line) {
  // Counters of one byte let the compiler take sixteen characters at a time.
  constexpr std::size_t kBlock = 112;
  Coord count = 0;
  line = without_comment(line);
  for (std::size_t start = 0; start < line.size(); start += kBlock) {
    std::int8_t more = 0;
    for (const char c : line.substr(start, kBlock)) {
      const auto is = [c](char bracket) { return static_cast<int>(c == bracket); };
      more += is('[') + is('{') + is('(') - is(']') - is('}') - is(')');
    }
    count += more;
  }
  return count;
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
    const std::string_view line = text.substr(at, text.find('\n', at) - at);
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
  const auto ends_if = [&](bool condition) { return condition && !is_first_ ? Role::kEnd : Role::kPart; };
  if (layout_.is_enclosed) {
    const Role role = ends_if(depth_ <= 0);
    if (role == Role::kPart) depth_ += brackets_opened(line);
    return role;
  }
  switch (layout_.format) {
    case TextFormat::kRows:
      return role_in_rows(line);
    case TextFormat::kCoordinates:
      if (line.empty() || is_digit(line[0])) return Role::kPart;
      return has_prefix(line, "#life") || is_ruled_line(line) || (layout_.is_bare && is_series_title(line))
                 ? Role::kEnd
                 : Role::kPart;
    case TextFormat::kBlocks:
      return ends_if(has_prefix(line, "#life"));
    case TextFormat::kMacrocell:
      return ends_if(has_prefix(line, "[m2]"));
    case TextFormat::kMCell:
      return ends_if(has_prefix(line, "#mcell"));
    case TextFormat::kNetpbm:
      return ends_if(line.starts_with('P'));
    case TextFormat::kApgcode:
      return ends_if(true);
    default:
      return Role::kPart;
  }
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
