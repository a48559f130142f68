// Life 1.06, and lists of coordinates as spreadsheets and programs print them.
#include <fmt/format.h>

#include "driver/base/text.hpp"
#include "driver/formats/readers.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kLifeLabel = "#life 1.06";

Coord parse_number(std::string_view text) {
  // Spreadsheets and NumPy write 3 as 3.0. Three zeros could be a European thousand.
  for (const std::string_view ending : {".0", ".00"}) {
    if (text.ends_with(ending)) text.remove_suffix(ending.size());
  }
  return parse_coordinate(text);
}

void add_pairs(const Line& line, std::span<const std::string_view> numbers, bool y_comes_first,
               Universe& universe) {
  if (numbers.size() % 2 != 0)
    line.fail(numbers.back(), "this number has no partner; a cell is two numbers, x and y");
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const Coord first = line.parse(numbers[i], parse_number);
    const Coord second = line.parse(numbers[i + 1], parse_number);
    universe.set_cell(y_comes_first ? Point{second, first} : Point{first, second});
  }
}

}  // namespace

// Four bare numbers could be two cells, a cell with further columns, or two thousands with commas.
void add_coordinate_line(const Line& line, std::string_view text, bool y_comes_first, Universe& universe) {
  for (const std::string_view bracketed : split(text.substr(0, text.find('#')), ")]}")) {
    const std::vector<std::string_view> numbers = words(bracketed, kCoordinateSeparators);
    if (numbers.size() > 2) {
      for (const std::string_view number : numbers) static_cast<void>(line.parse(number, parse_number));
      line.fail(
          numbers[2],
          fmt::format(
              "expected two numbers, x and y, and found {}; put one cell on a line, or each in brackets",
              numbers.size()));
    }
    if (numbers.size() == 2 && has_any_of({numbers[0].data(), numbers[1].data()}, "(")) {
      line.fail(
          numbers[1],
          "a number in brackets could be a spreadsheet's negative; write it with or without a minus sign");
    }
    add_pairs(line, numbers, y_comes_first, universe);
  }
}

std::optional<bool> names_two_columns(std::string_view line) {
  const std::string lowered = lower(line);
  const std::vector<std::string_view> names = words(lowered, " \t,;()[]{}\"'#");
  const auto is_x = [](std::string_view name) {
    return name == "x" || name == "c" || name.starts_with("col");
  };
  const auto is_y = [](std::string_view name) {
    return name == "y" || name == "r" || name.starts_with("row");
  };
  if (names.size() != 2) return std::nullopt;
  if (is_x(names[0]) && is_y(names[1])) return false;
  if (is_y(names[0]) && is_x(names[1])) return true;
  return std::nullopt;
}

void read_coordinates(TextReader& reader, const Preamble& preamble, Canvas& canvas) {
  canvas.fix_position();
  while (const std::optional<Line> line = reader.next_line()) {
    std::string_view text = trim(line->text);
    if (take_prefix(text, kLifeLabel)) {
      // The label leaves no doubt that numbers pasted in behind it are pairs.
      add_pairs(*line, words(text), false, canvas.universe());
    } else if (text.starts_with('#')) {
      Preamble ignored;
      read_hash_line(*line, TextFormat::kCoordinates, canvas, ignored);
      if (ignored.position) line->fail(text, "a list of coordinates cannot be moved by a position");
    } else {
      add_coordinate_line(*line, text, preamble.y_comes_first, canvas.universe());
    }
  }
}

}  // namespace tilelife::driver
