// dblife and MCell, whose cells are RLE in other letters, and are read as that.
#include <fmt/format.h>

#include <map>

#include "driver/patterns/readers/text/readers.hpp"
#include "driver/patterns/rules/rule_text.hpp"

namespace tilelife::driver {
namespace {

// Such as "5k10h@!", which moves the editor's cursor.
bool is_dblife_command(std::string_view row) {
  return has_only(row, "0123456789hjkl@!") && has_any_of(row, "hjkl") && has_any_of(row, "@");
}

// Under a rule of two states, the later letters are only the ages by which MCell colours cells. The items
// keep their columns, so that an error has its place.
std::string mcell_items_as_rle(const Line& line, std::string_view items) {
  if (const std::string_view odd = trim_start(items, "0123456789.$ ABCDEFGHIJKLMNOPQRSTUVWX"); !odd.empty())
    line.fail(odd,
              describe_character(odd) + " does not belong in MCell's cells, which have counts, '.', A and $");
  std::string text = std::string(items.data() - line.text.data(), ' ').append(items);
  std::ranges::replace_if(text, is_letter, 'A');
  return text;
}

// What follows a keyword. A rule or the diversities may take several lines.
struct MCellSetting {
  Place place;
  std::string value;
};

// Sets the rule, and returns the size of the board if there is one.
std::optional<Size> obey_mcell(std::map<std::string, MCellSetting>& settings, PatternBuilder& builder) {
  const MCellSetting& game = settings["#game"];
  const MCellSetting& board = settings["#board"];
  const MCellSetting& wrap = settings["#wrap"];
  // Golly's own rule comes before MCell's, and may have a grid.
  const bool is_gollys = settings.contains("#golly");
  auto [place, rule] = settings[is_gollys ? "#golly" : "#rule"];
  if (!is_gollys && !game.value.empty() && lower(game.value) != "life")
    throw InputError(game.place, "of MCell's games only Life is run, and this is " + in_quotes(game.value));
  if (lower(settings["#div"].value).find("act=1") != std::string::npos && !builder.options().rule)
    throw InputError(settings["#div"].place,
                     "MCell's diversities, such as noise, cannot be run; give --rule to run without them");
  if (is_history_rule(rule)) throw InputError(place, "the pattern has more than two states; save it as RLE");
  if (board.value.empty() || has_any_of(rule, ":")) {
    if (!rule.empty()) builder.set_rule(rule, place);
    return std::nullopt;
  }
  const Size size = parse_at(board.place, [&] { return parse_size(board.value); });
  const bool wraps =
      !wrap.value.empty() && parse_at(wrap.place, [&] { return parse_count(wrap.value, 0, 1); }) == 1;
  builder.set_rule(
      fmt::format("{}:{}{},{}", rule.empty() ? "B3/S23" : rule, wraps ? 'T' : 'P', size.width, size.height),
      rule.empty() ? board.place : place);
  return size;
}

}  // namespace

bool is_dblife_row(std::string_view row) {
  const auto* const count = std::ranges::find_if(row, is_digit);
  if (count == row.end() || *count == '0') return false;
  return is_dblife_command(row) ||
         (has_only(row, "0123456789.O") && has_any_of(row, "O") && !is_digit(row.back()));
}

Coord draw_dblife_row(const Line& line, Point start, PatternBuilder& builder) {
  if (is_dblife_command(trim(line.text))) return 0;
  std::string items(line.text);
  std::ranges::replace(items, 'O', 'A');
  TextReader reader(open_memory(*line.file, std::move(items)), line.number);
  return read_rle_items(reader, start, builder).next.x - start.x;
}

void read_mcell(PatternLines& lines, PatternBuilder& builder) {
  const Place start = lines.reader().place();
  std::map<std::string, MCellSetting> settings;
  std::string items;
  for (; const std::optional<Line> line = lines.next(); items += '\n') {
    const std::string_view text = trim(line->text);
    if (!text.empty() && text[0] != '#') line->fail(text, "every line of an MCell file begins with '#'");
    const std::string keyword = lower(first_word(text));
    const std::string_view value = trim(text.substr(keyword.size()));
    if (keyword == "#l") {
      items += mcell_items_as_rle(*line, value);
    } else if (keyword == "#d") {
      builder.add_comment(value, line->place_of(value));
    } else if (!value.empty()) {
      if (keyword != "#rule" && keyword != "#golly" && keyword != "#div") settings.erase(keyword);
      settings.try_emplace(keyword, MCellSetting{line->place_of(value)}).first->second.value += value;
    }
  }
  if (has_only(items, "\n")) throw InputError(start, "this MCell file has no #L line, and so no pattern");
  const std::optional<Size> board = obey_mcell(settings, builder);
  TextReader reader(open_memory(start.file, std::move(items)), start.line);
  read_rle_items(reader, {}, builder);
  if (!board) return;
  // MCell centres cells on its board, but rounds the other way from RLE. Golly follows it.
  const auto offset = [](Coord side, Coord length) {
    return std::max<Coord>(0, (side + 1 - length) / 2) - side / 2;
  };
  const Box bounds = builder.bounds();
  builder.set_corner({});
  builder.move({offset(board->width, bounds.width()), offset(board->height, bounds.height())});
}

}  // namespace tilelife::driver
