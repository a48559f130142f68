// An apgcode holds strips five rows high, one character to a column.

#include <fmt/format.h>

#include "driver/patterns/apgcode.hpp"
#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

void draw_apgcode(std::string_view code, TileMap& map) {
  const std::string lowered = lower(code);
  if (lowered[0] != 'x') throw BadValue(in_quotes(code) + " is only a census label, and holds no cells");
  const std::size_t underscore = lowered.find('_');
  const std::string_view text = std::string_view(lowered).substr(underscore + 1);
  if (text.empty() || !has_only(text, kApgcodeDigits))
    throw BadValue(in_quotes(code) + " must have only letters and digits after the '_'");

  Point at;
  std::uint64_t population = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == 'z') {
      at = {0, at.y + kApgcodeStripRows};
    } else if (text[i] == 'y') {
      if (++i == text.size()) throw BadValue(in_quotes(code) + " is cut short after the 'y'");
      at.x += 4 + static_cast<Coord>(kApgcodeDigits.find(text[i]));
    } else if (text[i] == 'w' || text[i] == 'x') {
      at.x += text[i] == 'w' ? 2 : 3;
    } else {
      for_each_bit(kApgcodeDigits.find(text[i]), [&](int row) {
        map.set_cell(at + Point{0, row});
        ++population;
      });
      ++at.x;
    }
  }
  if (lowered[1] == 's' && lowered.substr(2, underscore - 2) != std::to_string(population)) {
    throw BadValue(
        fmt::format("{} draws {}, which is not the number that it begins with; it is mistyped or cut short",
                    in_quotes(code), counted(population, "cell")));
  }
}

}  // namespace

bool is_apgcode(std::string_view text) {
  if (has_prefix(text, "ov_") || has_prefix(text, "zz_") || lower(text) == "pathological") return true;
  if (!take_prefix(text, "xs") && !take_prefix(text, "xp") && !take_prefix(text, "xq") &&
      !take_prefix(text, "yl"))
    return false;
  return !take_run(text, kDigits).empty() && text.starts_with('_') && !has_any_of(text, " .");
}

void read_apgcode(PatternLines& lines, PatternBuilder& builder) {
  while (const std::optional<Line> line = lines.next())
    line->parse(trim(line->text), [&](std::string_view code) { draw_apgcode(code, builder.map()); });
}

}  // namespace tilelife::driver
