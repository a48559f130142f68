// Life 1.06, and lists of coordinates as spreadsheets and programs print them.
#include <fmt/format.h>

#include "driver/patterns/readers/readers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kLifeLabel = "#life 1.06";

Coord parse_number(std::string_view text) {
  // Spreadsheets and NumPy write 3 as 3.0 or 3.000000. Three zeros could be a European thousand.
  const std::string_view decimals = text.substr(std::min(text.find('.'), text.size()));
  if (decimals.starts_with(".0") && has_only(decimals.substr(1), "0") && decimals != ".000")
    text.remove_suffix(decimals.size());
  return parse_coordinate(text);
}

void add_pairs(const Line& line, std::span<const std::string_view> numbers, bool y_comes_first,
               TileMap& map) {
  if (numbers.size() % 2 != 0)
    line.fail(numbers.back(), "this number has no partner; a cell is two numbers, x and y");
  for (std::size_t i = 0; i < numbers.size(); i += 2) {
    const Coord first = line.parse(numbers[i], parse_number);
    const Coord second = line.parse(numbers[i + 1], parse_number);
    map.set_cell(y_comes_first ? Point{second, first} : Point{first, second});
  }
}

// Takes digits, too few to pass the range of cells, and any minus sign. The text must go on after them.
bool take_plain_number(const char*& text, Coord& number) {
  constexpr std::ptrdiff_t kMostDigits = 18;
  const bool negative = *text == '-';
  const char* const start = text += negative ? 1 : 0;
  Word value = 0;
  for (; is_digit(*text); ++text) value = value * 10 + static_cast<Word>(*text - '0');
  number = static_cast<Coord>(negative ? -value : value);
  return text != start && text - start <= kMostDigits;
}

// The fast way, for as long as the lines in hand are two plain numbers with a blank or `separator` between.
void read_plain_lines(TextReader& reader, char separator, bool y_comes_first, TileMap& map) {
  const std::string_view text = reader.peek();
  const char* const end = text.data() + (text.rfind('\n') + 1);
  const char* line = text.data();
  Point word;
  Word cells = 0;
  for (const char* at = line; at != end; line = ++at) {
    Point cell;
    if (!take_plain_number(at, cell.x) || (*at != ' ' && *at != separator)) break;
    if (!take_plain_number(++at, cell.y) || *at != '\n') break;
    if (y_comes_first) std::swap(cell.x, cell.y);
    if (const Point its_word = {tiles::tile_of(cell.x), cell.y}; its_word != word) {
      map.add_word(word.x, word.y, std::exchange(cells, 0));
      word = its_word;
    }
    cells |= Word{1} << tiles::within_tile(cell.x);
  }
  map.add_word(word.x, word.y, cells);
  reader.consume(static_cast<std::size_t>(line - text.data()));
}

void add_table_row(const Line& line, const CellColumns& columns, TileMap& map) {
  if (has_only(line.text, kCoordinateSeparators)) return;
  const std::vector<std::string_view> fields = split_quoted(line.text, columns.separator);
  if (fields.size() <= std::max(columns.x, columns.y))
    line.fail(line.text, "this row ends before its x and y");
  if (fields.size() > columns.count && columns.separator != ' ' &&
      has_only(line.text, kCoordinateCharacters) && !fields.back().empty())
    line.fail(fields.back(), "this row has more numbers than there are names of columns");
  map.set_cell({line.parse(fields[columns.x], parse_number), line.parse(fields[columns.y], parse_number)});
}

// Golly passes over a line that does not begin with a digit or a minus sign, or has no blank after x,
// and it knows no exponents.
bool is_golly_pair(std::string_view line) {
  return !take_run(line, "-0123456789").empty() && has_any_of(line.substr(0, 1), kBlanks) &&
         !has_any_of(line.substr(0, line.find('#')), "eE^");
}

}  // namespace

// Four bare numbers could be two cells, a cell with further columns, or two thousands with commas.
void add_coordinate_line(const Line& line, std::string_view text, bool y_comes_first, TileMap& map) {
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
    add_pairs(line, numbers, y_comes_first, map);
  }
}

void read_coordinates(TextReader& reader, const Layout& layout, PatternBuilder& builder) {
  builder.fix_position();
  const CellColumns& columns = layout.columns;
  const bool y_comes_first = columns.y < columns.x;
  for (;;) {
    if (!columns.has_others())
      read_plain_lines(reader, layout.says_life ? '\t' : ',', y_comes_first, builder.map());
    const std::optional<Line> line = reader.next_line();
    if (!line) return;
    std::string_view text = trim(line->text);
    if (take_prefix(text, kLifeLabel)) {
      // The label leaves no doubt that numbers pasted in behind it are pairs.
      add_pairs(*line, words(text), false, builder.map());
    } else if (text.starts_with('#')) {
      Preamble ignored;
      read_hash_line(*line, TextFormat::kCoordinates, builder, ignored);
      if (ignored.position) line->fail(text, "a list of coordinates cannot be moved by a position");
      continue;
    } else if (columns.has_others()) {
      add_table_row(*line, columns, builder.map());
    } else {
      add_coordinate_line(*line, text, y_comes_first, builder.map());
    }
    if (layout.says_life && !text.empty() && !is_golly_pair(line->text))
      builder.warn_once(line->place_of(text), "Golly misreads lines of Life 1.06 that are not plain 'x y'");
  }
}

}  // namespace tilelife::driver
