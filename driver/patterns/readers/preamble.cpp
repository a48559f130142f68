// The comments, titles and `#` lines that the text formats share.
#include <fmt/format.h>

#include "driver/patterns/readers/readers.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

bool is_position(std::string_view text) {
  return has_only(text, "0123456789+-, \t") && words(text, ", \t").size() == 2;
}

bool is_position_and_more(std::string_view text) {
  const std::vector<std::string_view> parts = words(text, ", \t");
  return parts.size() > 2 && is_position({parts[0].data(), parts[2].data()});
}

Point parse_position(const Line& line, std::string_view text) {
  const std::vector<std::string_view> parts = words(text, ", \t");
  if (parts.size() != 2) line.fail(text, "a position is two whole numbers, x and y");
  return {line.parse(parts[0], parse_coordinate), line.parse(parts[1], parse_coordinate)};
}

void set_generation(const Line& line, std::string_view text, PatternBuilder& builder) {
  const bool negative = text.starts_with('-');
  const Generation generation =
      line.parse(text.substr(negative ? 1 : 0), [](std::string_view number) { return parse_count(number); });
  if (negative) builder.warn_once(line.place_of(text), "a negative generation is read as 0");
  builder.map().set_generation(negative ? 0 : generation);
}

// "Pos=x,y Gen=n", either of which may be absent, among any other keys.
void read_extension(const Line& line, std::string_view text, PatternBuilder& builder, Preamble& preamble) {
  const bool golly_looks = preamble.only_extensions_so_far && line.text.starts_with("#CXRLE");
  const auto is_known = [](std::string_view item) {
    return (take_prefix(item, "pos") || take_prefix(item, "gen")) && (item.empty() || !is_letter(item[0]));
  };
  while (!(text = trim_start(text)).empty()) {
    const std::string_view item = text;
    if (!is_known(item)) {
      text.remove_prefix(std::min(text.find_first_of(" \t;"), text.size() - 1) + 1);
      continue;
    }
    text = trim_start(text.substr(3), " \t=");
    const std::string_view run = take_run(text, "0123456789+-, \t");
    const std::string_view value = trim(run, ", \t");
    if (run.ends_with(value) && !text.empty() && text[0] != ';' && !is_known(text))
      line.fail(item, "expected Pos=x,y or Gen=n, with whole numbers");
    if (has_prefix(item, "pos")) {
      preamble.position = parse_position(line, value);
      if (golly_looks && item.starts_with("Pos")) builder.golly().position = preamble.position;
    } else {
      set_generation(line, value, builder);
      if (golly_looks && item.starts_with("Gen")) builder.golly().generation = builder.map().generation();
    }
  }
}

// "#C text" has the code c; "#Text" has none, which is given as a blank.
std::pair<char, std::string_view> split_code(std::string_view text) {
  const bool has_code = text.size() == 2 || (text.size() > 2 && !is_letter(text[2]));
  return has_code ? std::pair(to_lower(text[1]), text.substr(2)) : std::pair(' ', text.substr(1));
}

// "#R" gives the rule to Golly in Life 1.0x and macrocell, and "#r" in RLE, where "#R" is a comment.
void read_rule_line(const Line& line, std::string_view text, TextFormat format, PatternBuilder& builder) {
  const std::string_view rule = trim(text.substr(2));
  const bool golly_obeys =
      format == TextFormat::kJob || (format != TextFormat::kPicture && format != TextFormat::kPlaintext &&
                                     text[1] == (format == TextFormat::kRle ? 'r' : 'R'));
  if (golly_obeys || !is_remark(rule)) return builder.set_rule(rule, line.place_of(rule), golly_obeys);
  if (words(rule).size() == 1)
    builder.warn(line.place_of(rule),
                 in_quotes(rule) + " is no rule that can be run, and is taken for a comment");
  builder.add_comment(text.substr(1), line.place_of(text));
}

// In Life 1.0x, "#N" means the normal rule, and Golly takes it so even if a name follows.
void read_name_line(const Line& line, std::string_view name, TextFormat format, PatternBuilder& builder) {
  if (format == TextFormat::kBlocks || format == TextFormat::kCoordinates) {
    builder.golly().rule.reset();
    if (name.empty() && builder.has_rule()) builder.set_rule("B3/S23", line.place_of(line.text));
    if (name.empty()) return;
  }
  builder.set_name(name);
}

// Our own plaintext opens with "!Name:", and sets a blank before each comment and none before the rule.
void read_plaintext_line(const Line& line, std::string_view text, bool spaces_comments,
                         PatternBuilder& builder) {
  const Place place = line.place_of(text);
  std::string_view rule = trim_start(text, "! ");
  if (!take_prefix(rule, "rule:") || (is_remark(rule) && words(rule).size() > 1))
    return builder.add_comment(text.substr(1), place);
  if (!spaces_comments || has_prefix(text, "!rule:"))
    return builder.set_rule(trim(rule), line.place_of(trim(rule)), false);
  builder.add_comment(text.substr(1), place);
  if (is_rule(rule))
    builder.warn_once(place, "this is a comment, as in Golly; '!Rule:' with no blank before it gives a rule");
}

void read_title(const Line& line, std::string_view text, const Layout& layout, PatternBuilder& builder,
                Preamble& preamble) {
  const TextFormat format = layout.format;
  if (const auto columns = CellColumns::named_by(text);
      columns && format == TextFormat::kCoordinates && columns->count == layout.columns.count)
    return;
  if (std::string_view rule = text;
      format == TextFormat::kRle && take_prefix(rule, "rule") && trim_start(rule).starts_with('=')) {
    builder.set_rule(trim(rule, " \t="), line.place_of(text), false);
    return;
  }
  if (format == TextFormat::kRle && (has_prefix(text, "pos=") || has_prefix(text, "gen=")))
    return read_extension(line, text, builder, preamble);
  if (std::ranges::none_of(text, is_letter)) return;
  if (format != TextFormat::kRle && format != TextFormat::kMacrocell) {
    builder.warn(line.place_of(text), fmt::format("{} is taken for a title", in_quotes(text)));
  }
  builder.add_comment(text, line.place_of(text));
}

// Takes in the lines that only a board has above it, and tells whether this was one.
bool read_board_line(const Line& line, std::string_view text, const Layout& layout,
                     const LoadOptions& options, PatternBuilder& builder, Preamble& preamble) {
  const bool is_matrix = layout.format == TextFormat::kMatrix;
  if (is_matrix && count_column_labels(text) != 0) {
    if (!layout.matrix.has_index && is_digit(text[0]))
      builder.warn(line.place_of(text), "this row is taken for the numbers of the columns");
    return true;
  }
  if (const std::vector<Coord> numbers = size_numbers(text); layout.has_size_lines && !numbers.empty()) {
    if (preamble.sizes.numbers.empty()) preamble.sizes.place = line.place_of(text);
    preamble.sizes.numbers.insert(preamble.sizes.numbers.end(), numbers.begin(), numbers.end());
    return true;
  }
  if (is_matrix && (text.starts_with('%') || text.starts_with("//"))) {
    builder.add_comment(trim_start(text, "%/"), line.place_of(text));
    return true;
  }
  const std::string_view generation = generation_in_title(text);
  const bool is_plain = layout.format == TextFormat::kPicture || layout.format == TextFormat::kCoordinates;
  if (generation.empty() || (!is_matrix && !is_plain) || text.starts_with('#')) return false;
  if (is_matrix || layout.has_size_lines || options.board || options.from != Reading::kByContent) {
    set_generation(line, generation, builder);
    return true;
  }
  if (!has_only(generation, "0")) {
    builder.warn(line.place_of(text),
                 fmt::format("{} is taken for a title; with --from or --board, it gives the generation",
                             in_quotes(text)));
  }
  builder.add_comment(text, line.place_of(text));
  return true;
}

}  // namespace

void refuse_false_comments(const Line& line, std::string_view text) {
  if (has_prefix(text, "#frame"))
    line.fail(text, "this file holds a timeline; save one generation of it instead");
  for (const std::string_view error : {"#n/a", "#value!", "#div/0!", "#ref!", "#name?", "#num!", "#null!"}) {
    if (has_prefix(text, error)) line.fail(text, "a spreadsheet's error stands where a number should");
  }
}

bool is_remark(std::string_view text) {
  // What is spelled like a rule is no remark even if it cannot be run, lest the pattern run under another.
  const std::string_view first_word = trim(text).substr(0, trim(text).find(' '));
  return !(has_any_of(first_word, kDigits) && has_any_of(first_word, "/,")) && !is_rule(text);
}

void read_hash_line(const Line& line, TextFormat format, PatternBuilder& builder, Preamble& preamble) {
  std::string_view text = trim(line.text);
  const Place place = line.place_of(text);
  const bool names_rule = has_prefix(text, "#r ") && has_any_of(text, "/");
  if (format == TextFormat::kMatrix) refuse_false_comments(line, text);
  if ((format == TextFormat::kJob || format == TextFormat::kPicture || format == TextFormat::kMatrix) &&
      !names_rule)
    return builder.add_comment(text.substr(1), place);
  if (take_prefix(text, "#cxrle")) return read_extension(line, text, builder, preamble);
  if (has_prefix(text, "#life")) return;
  refuse_false_comments(line, text);

  const auto [code, rest] = split_code(text);
  const bool has_word =
      std::ranges::any_of(words(rest), [](std::string_view word) { return is_letter(word[0]); });
  const bool begins_with_number = has_any_of(trim(rest).substr(0, 1), "0123456789+-");
  const bool is_prose = has_word && !has_any_of(rest, "$!");
  // Where it is no comment, it is an error.
  if (is_one_of(code, "pr") && is_position_and_more(rest))
    builder.warn(place, "this is taken for a comment; a position has nothing after its two numbers");
  if ((code == 'p' && ((begins_with_number && !is_prose) || format == TextFormat::kBlocks)) ||
      (code == 'r' && is_position(rest))) {
    const Point position = rest.empty() ? Point{} : parse_position(line, trim(rest));
    if (!preamble.position || format == TextFormat::kBlocks) preamble.position = position;
  } else if (code == 'r') {
    read_rule_line(line, text, format, builder);
  } else if (code == 'g' && format == TextFormat::kMacrocell) {
    set_generation(line, trim(rest), builder);
  } else if (code == 'n') {
    read_name_line(line, rest, format, builder);
  } else if (code == 'o' && builder.info().author.empty()) {
    builder.set_author(rest);
  } else {
    builder.add_comment(is_one_of(code, "cdo") ? rest : text.substr(1), place);
  }
}

Preamble read_preamble(TextReader& reader, const Layout& layout, const LoadOptions& options,
                       PatternBuilder& builder) {
  Preamble preamble;
  const bool spaces_comments = reader.peek().starts_with("!Name:");
  const bool golly_reads_rle = layout.format == TextFormat::kRle && reader.place().line == 1 &&
                               golly_recognises(reader.peek(), layout.format);
  constexpr std::string_view kTakenForCells =
      "Golly reads a line that begins with neither '#' nor 'x' as cells";
  const auto take_in = [&](const Line& line) {
    const std::string_view text = trim(line.text);
    if (text.empty()) return;
    if (golly_reads_rle && !line.text.starts_with('#'))
      builder.warn_once(line.place_of(text), kTakenForCells);
    if (!text.starts_with("#CXRLE")) preamble.only_extensions_so_far = false;
    if (read_board_line(line, text, layout, options, builder, preamble)) return;
    if (text.starts_with('#')) return read_hash_line(line, layout.format, builder, preamble);
    if (text.starts_with('!')) return read_plaintext_line(line, text, spaces_comments, builder);
    read_title(line, text, layout, builder, preamble);
  };
  for (std::uint64_t count = 0; count < layout.preamble_lines; ++count) {
    if (const std::optional<Line> line = reader.next_line()) take_in(*line);
  }
  if (layout.format == TextFormat::kMatrix) {
    if (lower(reader.peek(layout.header_offset).substr(0, layout.header_offset)).find("rule") !=
        std::string::npos)
      builder.warn(reader.place(), "any rule before the matrix is passed over; give it with --rule");
    reader.consume(layout.header_offset);
  } else if (layout.header_offset != 0) {
    // Comments that were joined into one line still begin at their `#`.
    const Place place = reader.place();
    const Line joined = {reader.peek(layout.header_offset).substr(0, layout.header_offset), &place.file,
                         place.line, 1};
    for (std::string_view rest = joined.text; !rest.empty();) {
      const std::string_view part = rest.substr(0, rest.find('#', 1));
      take_in({part, joined.file, joined.number, joined.place_of(part).column});
      rest.remove_prefix(part.size());
    }
    builder.warn_once(place, "Golly does not see a header that has other text before it on its line");
    reader.consume(layout.header_offset);
  }
  if (const std::string_view next = reader.peek();
      golly_reads_rle && is_rle_header(trim_start(next)) && next[0] != 'x')
    builder.warn_once(reader.place(), kTakenForCells);
  return preamble;
}

}  // namespace tilelife::driver
