// The comments, titles and `#` lines that the text formats share.
#include "driver/patterns/readers/detect/refusals.hpp"
#include "driver/patterns/readers/text/readers.hpp"
#include "driver/patterns/rules/rule_text.hpp"

namespace tilelife::driver {
namespace {

Point parse_position(const Line& line, std::string_view text) {
  const std::vector<std::string_view> parts = words(text, ", \t");
  if (parts.size() != 2)
    line.fail(text, "a position is two whole numbers, x and y; a comment begins with #C");
  return {line.parse(parts[0], parse_coordinate), line.parse(parts[1], parse_coordinate)};
}

void set_generation(const Line& line, std::string_view text, PatternBuilder& builder) {
  const bool is_negative = take_prefix(text, "-");
  if (text.ends_with(".0")) text.remove_suffix(2);
  builder.set_generation(line.count(text), is_negative, line.place_of(text));
}

// "Pos=x,y Gen=n Board=edges", any of which may be absent, among other keys.
void read_extension(const Line& line, std::string_view text, PatternBuilder& builder) {
  const auto is_known = [](std::string_view item) {
    return (take_prefix(item, "pos") || take_prefix(item, "gen")) && (item.empty() || !is_letter(item[0]));
  };
  while (!(text = trim_start(text)).empty()) {
    const std::string_view item = text;
    if (!is_known(item)) {
      text.remove_prefix(std::min(text.find_first_of(" \t;"), text.size() - 1) + 1);
      if (std::string_view edges(item.data(), text.data()); take_prefix(edges, "board="))
        builder.request_board(line.parse(edges, parse_board), line.place_of(edges));
      continue;
    }
    text = trim_start(text.substr(3), " \t=");
    const std::string_view run = take_run(text, "0123456789+-, \t");
    const std::string_view value = trim(run, ", \t");
    if (run.ends_with(value) && !text.empty() && text[0] != ';' && !is_known(text))
      line.fail(item, "expected Pos=x,y or Gen=n, with whole numbers");
    if (has_prefix(item, "gen")) set_generation(line, value, builder);
    if (has_prefix(item, "pos")) builder.set_corner(parse_position(line, value));
  }
}

// "#C text" has the code c. "#Text" has none.
char code_of(std::string_view text) {
  return text.size() == 2 || (text.size() > 2 && !is_letter(text[2]) && text[2] != '-') ? to_lower(text[1])
                                                                                        : ' ';
}

void read_coded_line(const Line& line, std::string_view text, const Layout& layout, PatternBuilder& builder) {
  const TextFormat* const format = layout.format;
  const char code = code_of(text);
  const std::string_view rest = text.substr(code == ' ' ? 1 : 2);
  const std::vector<std::string_view> parts = words(rest.substr(0, kLongestLook), ", \t");
  const bool is_life_1 = format == &kBlocks || format == &kCoordinates;
  const bool has_position = parts.size() > 1 && resembles_number(parts[0]) && resembles_number(parts[1]);
  // In RLE "#r" gives the rule, and elsewhere "#R". The other may well be a comment.
  const bool is_rule_label = code == 'r' && !layout.is_bare && text[1] == (format == &kRle ? 'r' : 'R');
  if (is_one_of(code, "pr") && (has_position || (code == 'p' && format == &kBlocks))) {
    builder.set_corner(parts.empty() ? Point{} : parse_position(line, trim(rest)));
  } else if (code == 'r' && !parts.empty() && (is_rule_label || !is_no_rule(rest))) {
    builder.set_rule(trim(rest), line.place_of(trim(rest)));
  } else if (code == 'g' && format == &kMacrocell) {
    set_generation(line, trim(rest), builder);
  } else if (code == 'n' && is_life_1 && parts.empty()) {
    // There it stands for the normal rule.
    if (builder.rule()) builder.set_rule("B3/S23", line.place_of(text));
  } else if (code == 'n') {
    builder.set_name(rest);
  } else if (code == 'o' && builder.info().author.empty()) {
    builder.set_author(rest);
  } else if (!is_life_1 || (text != "#R" && text != "#A")) {
    builder.add_comment(is_one_of(code, "cdo") ? rest : text.substr(1), line.place_of(text));
  }
}

// Our own plaintext opens with "!Name:", and sets a blank before each comment and none before what is to be
// obeyed.
void read_plaintext_line(const Line& line, std::string_view text, PatternBuilder& builder) {
  if (has_prefix(text, "!cxrle ")) return read_extension(line, text.substr(6), builder);
  std::string_view rule = trim_start(text, "! ");
  const bool gives_rule = take_prefix(rule, "rule:") && (!is_no_rule(rule) || words(rule).size() == 1);
  if (gives_rule && (!builder.has_name() || text[1] != ' '))
    return builder.set_rule(trim(rule), line.place_of(trim(rule)));
  builder.add_comment(text.substr(1), line.place_of(text));
  if (gives_rule && is_rule(rule))
    builder.warn(line.place_of(text), "this is a comment; '!Rule:' with no blank before it gives a rule");
}

}  // namespace

bool is_no_rule(std::string_view text) {
  // What is spelled like a rule counts as one even if it cannot be run, lest the pattern run under another.
  const std::string_view first_word = trim(text).substr(0, trim(text).find(' '));
  return !(has_any_of(first_word, kDigits) && has_any_of(first_word, "/,")) && !is_rule(text);
}

void read_fields_in_remark(const Line& line, std::string_view text, PatternBuilder& builder) {
  const std::string lowered = lower(text.substr(0, kLongestLook));
  for (const std::string_view key : {"\"generation\"", "\"gen\""}) {
    if (const std::size_t at = lowered.find(key); at != std::string::npos) {
      const std::string_view value = trim_start(text.substr(at + key.size()), ": \"");
      set_generation(line, value.substr(0, value.find_first_of(",}\" ")), builder);
    }
  }
  for (std::size_t at = 0; (at = lowered.find("rule", at)) != std::string::npos; ++at) {
    // Only a field counts, and not the word in a sentence.
    if (const std::string_view before = trim_end(text.substr(0, at));
        !before.empty() && !is_one_of(before.back(), "#%/{(,;\"'"))
      continue;
    std::string_view value = text.substr(at + 4);
    take_prefix(value, "string");
    take_prefix(value, "s");
    const std::string_view between = take_run(value, "\"' \t:=");
    const bool has_colon = has_any_of(between, ":=");
    std::string_view rule = trim_end(value.substr(0, value.find_first_of("\"'()[]{};")), " \t,.");
    if (!is_rule(rule)) rule = rule.substr(0, rule.find(", "));
    if (rule.empty() && has_colon && !value.empty())
      line.fail(value, "this rule is not understood; write it like B36/S23");
    if (!rule.empty() && (!is_no_rule(rule) || (has_colon && words(rule).size() < 3)))
      builder.set_rule(rule, line.place_of(rule));
  }
}

void read_remark(const Line& line, const Layout& layout, PatternBuilder& builder) {
  std::string_view text = trim(line.text);
  if (text.empty() || has_prefix(text, "#life")) return;
  refuse_false_comment(line, layout.format);
  const bool is_board = layout.format == &kRows;
  if (const std::string_view number = generation_in_title(text);
      !number.empty() && (layout.is_bare || (is_board && text[0] != '!')))
    return set_generation(line, number, builder);
  if (text[0] == '!') return read_plaintext_line(line, text, builder);
  if (layout.is_bare || (text[0] != '#' && has_prefix(text, "rule")))
    read_fields_in_remark(line, text, builder);
  if (take_prefix(text, "#cxrle") ||
      (layout.format == &kRle && (has_prefix(text, "pos=") || has_prefix(text, "gen="))))
    return read_extension(line, text, builder);
  const bool has_codes =
      (!is_board && layout.format != &kJob) || (has_prefix(text, "#r ") && has_any_of(text, "/"));
  if (text[0] == '#' && has_codes) return read_coded_line(line, text, layout, builder);
  // What leads up to cells, as "A =" or "np.array(" or a key of JSON does, is code and no title.
  const bool is_code =
      is_one_of(text.back(), "=(") ? text[0] != '=' : text.ends_with("\":") || text.ends_with("':");
  if (is_comment(text) || (is_prose(text) && !is_code))
    builder.add_comment(text[0] == '#' ? text.substr(1) : trim_start(text, "%/"), line.place_of(text));
}

}  // namespace tilelife::driver
