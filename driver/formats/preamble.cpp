// The comments, titles and `#` lines that the text formats share.
#include <fmt/format.h>

#include "driver/base/escape.hpp"
#include "driver/base/text.hpp"
#include "driver/formats/readers.hpp"

namespace tilelife::driver {
namespace {

bool is_position(std::string_view text) {
  return has_only(text, "0123456789+-, \t") && words(text, ", \t").size() == 2;
}

Point parse_position(const Line& line, std::string_view text) {
  const std::vector<std::string_view> parts = words(text, ", \t");
  if (parts.size() != 2) line.fail(text, "a position is two whole numbers, x and y");
  return {line.parse(parts[0], parse_coordinate), line.parse(parts[1], parse_coordinate)};
}

void set_generation(const Line& line, std::string_view text, Canvas& canvas) {
  canvas.universe().set_generation(
      line.parse(text, [](std::string_view number) { return parse_count(number); }));
}

// "Pos=x,y Gen=n", either of which may be absent.
void read_extension(const Line& line, std::string_view text, Canvas& canvas, Preamble& preamble) {
  while (!(text = trim_start(text)).empty()) {
    const std::string_view item = text;
    const bool position = take_prefix(text, "pos");
    if (!position && !take_prefix(text, "gen")) line.fail(item, "expected Pos=x,y or Gen=n after #CXRLE");
    text = trim_start(text, " \t=");
    const std::string_view value = trim(take_run(text, "0123456789+-, \t"), ", \t");
    if (position) preamble.position = parse_position(line, value);
    if (!position) set_generation(line, value, canvas);
  }
}

// These begin with `#` too, but passing over them would change the pattern.
void refuse_false_comments(const Line& line, std::string_view text) {
  if (has_prefix(text, "#frame"))
    line.fail(text, "this file holds a timeline; save one generation of it instead");
  for (const std::string_view error : {"#n/a", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!"}) {
    if (has_prefix(text, error)) line.fail(text, "a spreadsheet's error stands where a number should");
  }
}

// "#C text" has the code c; "#Text" has none, which is given as a blank.
std::pair<char, std::string_view> split_code(std::string_view text) {
  const bool has_code = text.size() == 2 || (text.size() > 2 && !is_letter(text[2]));
  return has_code ? std::pair(to_lower(text[1]), text.substr(2)) : std::pair(' ', text.substr(1));
}

void read_title(const Line& line, std::string_view text, TextFormat format, Canvas& canvas,
                Preamble& preamble) {
  if (const auto y_first = names_two_columns(text); y_first && format == TextFormat::kCoordinates) {
    preamble.y_comes_first = *y_first;
    return;
  }
  if (std::string_view rule = text;
      format == TextFormat::kRle && take_prefix(rule, "rule") && trim_start(rule).starts_with('=')) {
    canvas.set_rule(trim(rule, " \t="), line.place_of(text));
    return;
  }
  if (format == TextFormat::kRle && (has_prefix(text, "pos=") || has_prefix(text, "gen=")))
    return read_extension(line, text, canvas, preamble);
  if (std::ranges::none_of(text, is_letter)) return;
  if (format != TextFormat::kRle && format != TextFormat::kMacrocell) {
    canvas.warn(line.place_of(text), fmt::format("{} is taken for a title", in_quotes(text)));
  }
  canvas.add_comment(text, line.place_of(text));
}

}  // namespace

void read_hash_line(const Line& line, TextFormat format, Canvas& canvas, Preamble& preamble) {
  std::string_view text = trim(line.text);
  const Place place = line.place_of(text);
  const bool names_rule = has_prefix(text, "#r ") && has_any_of(text, "/");
  if ((format == TextFormat::kJob || format == TextFormat::kPicture) && !names_rule)
    return canvas.add_comment(text.substr(1), place);
  if (take_prefix(text, "#cxrle")) return read_extension(line, text, canvas, preamble);
  if (has_prefix(text, "#life")) return;
  refuse_false_comments(line, text);

  const auto [code, rest] = split_code(text);
  const bool begins_with_number = has_any_of(trim(rest).substr(0, 1), "0123456789+-");
  if ((code == 'p' && (begins_with_number || format == TextFormat::kBlocks)) ||
      (code == 'r' && is_position(rest))) {
    const Point position = rest.empty() ? Point{} : parse_position(line, trim(rest));
    if (!preamble.position || format == TextFormat::kBlocks) preamble.position = position;
  } else if (code == 'r') {
    canvas.set_rule(trim(rest), line.place_of(trim(rest)));
  } else if (code == 'g' && format == TextFormat::kMacrocell) {
    set_generation(line, trim(rest), canvas);
  } else if (code == 'n') {
    if (!trim(rest).empty()) canvas.set_name(rest);
  } else if (code == 'o') {
    canvas.add_comment(canvas.info().author.empty() ? "Author:" + std::string(rest) : std::string(rest),
                       place);
  } else {
    canvas.add_comment(code == 'c' || code == 'd' ? rest : text.substr(1), place);
  }
}

Preamble read_preamble(TextReader& reader, const Layout& layout, Canvas& canvas) {
  Preamble preamble;
  const auto take_in = [&](const Line& line) {
    const std::string_view text = trim(line.text);
    if (text.starts_with('#')) {
      read_hash_line(line, layout.format, canvas, preamble);
    } else if (std::string_view rule = trim_start(text, "! ");
               text.starts_with('!') && take_prefix(rule, "rule:")) {
      canvas.set_rule(trim(rule), line.place_of(trim(rule)));
    } else if (text.starts_with('!')) {
      canvas.add_comment(text.substr(1), line.place_of(text));
    } else if (!text.empty()) {
      read_title(line, text, layout.format, canvas, preamble);
    }
  };
  for (std::uint64_t count = 0; count < layout.preamble_lines; ++count) {
    if (const std::optional<Line> line = reader.next_line()) take_in(*line);
  }
  if (layout.header_offset != 0) {
    // Comments that were joined into one line still begin at their `#`.
    const Place place = reader.place();
    const Line joined = {reader.peek(layout.header_offset).substr(0, layout.header_offset), &place.file,
                         place.line, 1};
    for (std::string_view rest = joined.text; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find('#', 1));
      take_in({part, joined.file, joined.number, joined.place_of(part).column});
      rest.remove_prefix(part.size());
    }
    reader.consume(layout.header_offset);
  }
  return preamble;
}

}  // namespace tilelife::driver
