// An RLE as a whole: its header, and whether its items are all there.
#include <fmt/format.h>

#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kLongestHeader = 4096;
constexpr std::string_view kSpace = " \t\n";
constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

// Takes "key =" from the front of `text`, with any comma before it, and returns the key.
std::optional<std::string> take_key(std::string_view& text) {
  std::string_view rest = trim_start(text, " \t\n,;");
  const std::string_view key = take_run(rest, kLetters);
  rest = trim_start(rest, kSpace);
  if (key.empty() || !(take_prefix(rest, "=") || (lower(key) == "rule" && take_prefix(rest, ":"))))
    return std::nullopt;
  text = trim_start(rest);
  return has_prefix(key, "rule") ? "rule" : lower(key);
}

bool starts_with_key(std::string_view text) { return take_key(text).has_value(); }

// A word that holds `$` or `!`, or a tag that no rule has there, can only be the body.
bool begins_body(std::string_view word) {
  return has_any_of(word, "$!") || (has_any_of(word, "o") && has_only(word, "0123456789bo"));
}

// A value may hold blanks and commas. It ends with its line, at the next key, or where the body begins.
std::string_view take_value(std::string_view& text) {
  const std::string_view line = first_line(text);
  std::size_t end = line.size();
  for (std::size_t at = line.find_first_of(" \t,;"); at < end; at = line.find_first_of(" \t,;", at + 1)) {
    const std::string_view rest = line.substr(at + 1);
    const std::string_view word = first_word(rest);
    const bool inside_grid_size = line[at] == ',' && has_any_of(line.substr(0, at), ":");
    if (starts_with_key(rest) || (begins_body(word) && !inside_grid_size) || word.starts_with('#')) end = at;
  }
  text.remove_prefix(end);
  return trim(line.substr(0, end), " \t,;");
}

// The size is only a hint, so one that cannot be right is passed over.
Coord side_given_by(std::string_view digits) {
  return has_only(digits, kDigits) && digits.size() < 19 ? parse_coordinate(digits) : 0;
}

// Pasting can break a header over lines, or run the body on behind it, so it is read by its grammar and not
// as a line. Returns the size that it gives, if it is there.
Size read_rle_header(TextReader& reader, PatternBuilder& builder) {
  const std::string_view head = reader.peek(kLongestHeader).substr(0, kLongestHeader);
  const auto offset_of = [&](std::string_view part) {
    return static_cast<std::size_t>(part.data() - head.data());
  };
  const auto fail = [&](std::string_view part, std::string_view message) {
    throw InputError(reader.place(offset_of(part)), message);
  };
  constexpr std::string_view kRunTogether =
      "the header runs straight into the pattern; put a line break after the header";

  Size size;
  bool has_width = false;
  std::string_view rest = head;
  while (const std::optional<std::string> key = take_key(rest)) {
    if (*key == "x" && std::exchange(has_width, true))
      fail(rest, "this is a second header, with no cells or '!' below the first; remove one");
    if (*key == "x" || *key == "y") {
      rest = trim_start(rest, kSpace);
      const std::string_view digits = take_run(rest, "-0123456789");
      if (digits.empty()) fail(digits, "expected a number after '" + *key + " ='");
      if (!has_only(rest.substr(0, 1), " \t\n,;") && !starts_with_key(rest)) fail(rest, kRunTogether);
      (*key == "x" ? size.width : size.height) = side_given_by(digits);
      continue;
    }
    const std::string_view next_line = trim_start(rest, kSpace);
    if (*key == "rule" && !begins_body(first_word(next_line))) rest = next_line;
    const std::string_view value = take_value(rest);
    if (has_any_of(value, "$!")) fail(value, kRunTogether);
    if (*key != "rule" || value.empty()) continue;
    const std::string_view next_word = first_word(trim_start(rest, kSpace));
    if (!next_word.empty() && (has_only(next_word, kDigits) || has_any_of(next_word.substr(0, 1), "S/:,")) &&
        !starts_with_key(rest)) {
      fail(next_word,
           "this could be the rest of the rule or the start of the pattern; join it to the one that it "
           "belongs to");
    }
    builder.set_rule(value, reader.place(offset_of(value)));
  }
  builder.declare_size(size);
  reader.consume(offset_of(trim_start(rest, " \t,;")));
  return size;
}

}  // namespace

void read_rle(PatternLines& lines, PatternBuilder& builder) {
  TextReader& reader = lines.reader();
  const Size size = read_rle_header(reader, builder);
  const auto [next, is_closed] = read_rle_items(reader, builder.corner(), builder);
  if (is_closed) return;
  // The items must have reached the header's last column, and may be all of its last row.
  const Point reached = next - builder.corner();
  const Coord width = std::max(builder.bounds().right + 1 - builder.corner().x, reached.x);
  const bool has_ended_last_row = reached.y >= size.height || reached.x >= size.width;
  const bool ends_alive = reached.x > 0 && builder.cells().cell(next - Point{1, 0});
  if (size.height != 0 &&
      (width < size.width || reached.y + 1 < size.height || !(has_ended_last_row || ends_alive))) {
    throw InputError(reader.place(),
                     fmt::format("the pattern ends with no '!', short of the {}x{} cells that its header "
                                 "gives; the file is cut short",
                                 size.width, size.height));
  }
  // A text that is cut seldom ends just where a line does.
  if (size.height == 0 || (!has_ended_last_row && reader.place().column != 1))
    builder.warn(reader.place(), "with no '!', nothing shows that the pattern is whole");
}

}  // namespace tilelife::driver
