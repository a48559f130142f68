// Life 1.06, and lists of coordinates as spreadsheets and programs print them.

#include <fmt/format.h>

#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

Coord parse_number(std::string_view text) {
  // Spreadsheets and NumPy write 3 as 3.0 or 3.000000. Three zeros could be a European thousand.
  const std::string_view decimals = text.substr(std::min(text.find('.'), text.size()));
  if (decimals.starts_with(".0") && has_only(decimals.substr(1), "0") && decimals != ".000")
    text.remove_suffix(decimals.size());
  return parse_coordinate(text);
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

// The fast way, for as long as the lines in hand are two plain numbers with a separator between.
// Returns how many it has read.
std::uint64_t read_plain_lines(TextReader& reader, bool y_comes_first, TileMap& map) {
  const std::string_view text = reader.peek();
  const char* const end = text.data() + (text.rfind('\n') + 1);
  const char* line = text.data();
  Point word;
  Word cells = 0;
  std::uint64_t count = 0;
  for (const char* at = line; at != end; line = ++at, ++count) {
    Point cell;
    if (!take_plain_number(at, cell.x) || (*at != ' ' && *at != ',' && *at != '\t')) break;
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
  return count;
}

void add_table_row(const Line& line, const CellColumns& columns, TileMap& map) {
  if (has_only(line.text, kPunctuation)) return;
  const std::vector<std::string_view> fields = split_quoted(line.text, columns.separator);
  if (fields.size() <= std::max(columns.x, columns.y))
    line.fail(line.text, "this row ends before its x and y");
  if (fields.size() > columns.count && columns.separator != ' ' &&
      has_only(line.text, "0123456789+-. \t,;\"") && !fields.back().empty())
    line.fail(fields.back(), "this row has more numbers than there are names of columns");
  map.set_cell({line.parse(fields[columns.x], parse_number), line.parse(fields[columns.y], parse_number)});
}

// Returns how many cells the lines that hold nothing else have given.
std::uint64_t read_cells(PatternLines& lines, PatternBuilder& builder) {
  const Layout& layout = lines.layout();
  const bool has_other_columns = layout.columns.count > 2;
  CoordinateList list = {builder.map(), layout.columns.y < layout.columns.x};
  std::optional<Place> gap;
  for (std::uint64_t count = 0;;) {
    if (!has_other_columns && !layout.is_enclosed)
      count += read_plain_lines(lines.reader(), list.y_comes_first, builder.map());
    const std::optional<Line> line = lines.next();
    // Generations share cells, and the parts of one pattern do not.
    if (!line && gap && layout.is_bare && builder.options().from != Reading::kCoordinates &&
        builder.cells().summary().population < count) {
      throw TwoReadings(
          *gap,
          "cells above this line come again below it, so these may be several generations; put a title "
          "such as '# gen 1' above each, or give --from coordinates for one pattern");
    }
    if (!line) return count;
    if (!gap && count > 0 && is_comment(trim(line->text))) gap = line->place_of(line->text);
    if (const std::string_view text = trim(line->text); has_any_of(text.substr(0, 1), "#%/")) {
      read_remark(*line, layout, builder);
    } else if (has_other_columns) {
      add_table_row(*line, layout.columns, builder.map());
    } else {
      // Further keys of JSON may follow the last bracket.
      const std::size_t end = layout.is_enclosed && lines.open_brackets() <= 0
                                  ? text.substr(0, text.find(':')).rfind(']')
                                  : text.size();
      const std::string_view cells = text.substr(0, end);
      count += list.add_line(part_of_line(*line, cells), lines.open_brackets() > 1);
      read_fields_in_remark(*line, text.substr(cells.size()), builder);
    }
  }
}

// The numbers above a list are its size, in either order, or a count of its cells, or both.
void fit_sizes(const Layout& layout, std::uint64_t cells, PatternBuilder& builder) {
  const std::vector<Coord>& numbers = layout.sizes;
  if (numbers.size() != 2 && static_cast<std::uint64_t>(numbers.back()) != cells) {
    throw InputError(layout.sizes_place, fmt::format("{} should be the count of cells, but the list has {}",
                                                     numbers.back(), grouped(cells)));
  }
  if (numbers.size() == 1) return builder.set_corner({});
  const Box bounds = builder.bounds();
  const std::optional<BoardRequest>& board = builder.options().board;
  const bool is_turned = board && board->size == Size{numbers[1], numbers[0]};
  for (const bool turns : {is_turned, !is_turned}) {
    const Size size = turns ? Size{numbers[1], numbers[0]} : Size{numbers[0], numbers[1]};
    if (Box::at({}, size.width, size.height).contains(bounds)) return builder.set_extent(size);
  }
  throw InputError(layout.sizes_place,
                   fmt::format("the size {} {} does not hold the cells, which span x {}..{}, y {}..{} and "
                               "count from 0; if the list has no size, give one as in --board torus:100x80",
                               numbers[0], numbers[1], bounds.left, bounds.right, bounds.top, bounds.bottom));
}

}  // namespace

// Four bare numbers could be two cells, a cell with further columns, or two thousands with commas.
std::uint64_t CoordinateList::add_line(const Line& line, bool cell_goes_on) {
  std::uint64_t count = 0;
  const auto parts = split(without_comment(line.text.substr(0, line.text.find('#'))), kClosingBrackets);
  for (const std::string_view& part : parts) {
    const std::vector<std::string_view> numbers = words(part, kPunctuation);
    const std::size_t all = taken + numbers.size();
    for (const char* before = part.data(); const std::string_view number : numbers) {
      if (taken == 2) {
        line.fail(number, fmt::format("expected two numbers, x and y, and found {}; put one cell on a "
                                      "line, or each in brackets; or for rows of cells, give --from matrix",
                                      all));
      }
      ((taken++ == 0) != y_comes_first ? cell.x : cell.y) = line.parse(number, parse_number);
      if (const std::string_view gap(std::exchange(before, number.data()), number.data());
          taken == 2 && all == 2 && has_any_of(gap, "("))
        line.fail(
            number,
            "a number in brackets could be a spreadsheet's negative; write it with or without a minus sign");
    }
    if (taken == 0 || (cell_goes_on && &part == &parts.back())) continue;
    if (std::exchange(taken, 0) == 1)
      line.fail(numbers.empty() ? part : numbers[0],
                "this number has no partner; a cell is two numbers, x and y");
    map.set_cell(cell);
    ++count;
  }
  return count;
}

void read_coordinates(PatternLines& lines, PatternBuilder& builder) {
  const Place start = lines.reader().place();
  const std::uint64_t cells = read_cells(lines, builder);
  if (lines.open_brackets() > 0)
    throw InputError(lines.reader().place(), "a bracket is still open; the file is cut short");
  if (builder.corner() != Point{})
    throw InputError(start, "a list of coordinates cannot be moved by a position");
  if (lines.layout().sizes.empty()) return builder.set_corner({});
  fit_sizes(lines.layout(), cells, builder);
}

}  // namespace tilelife::driver
