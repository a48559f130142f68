#include "driver/patterns/readers/detect/bare_cells.hpp"

#include <algorithm>

#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// -1 for anything but a small whole number.
Coord value_of(std::string_view word) {
  const std::string number = CellWord::of(word).meaning;
  return !number.empty() && number.size() < 16 && has_only(number, kDigits) ? std::stoll(number) : -1;
}

bool are_bits(std::span<const Point> pairs) {
  const auto is_bit = [](Coord value) { return value == 0 || value == 1 || value == 255; };
  return std::ranges::all_of(pairs, [&](Point pair) { return is_bit(pair.x) && is_bit(pair.y); });
}

// Two numbers to a row may be a matrix or a list, and the first two may be a cell or the size.
class Pairs {
 public:
  // Of a series of matrices, only the first has a say.
  Pairs(RowSample& sample, const LoadOptions& options) : doubt_(sample.doubt), options_(options) {
    for (const auto& row : sample.rows) pairs_.push_back({value_of(row[0]), value_of(row.back())});
    const std::size_t above_gap = sample.gaps.empty() ? 0 : std::min(sample.gaps[0], pairs_.size());
    if (above_gap > 1 && are_bits(std::span(pairs_).subspan(1, above_gap - 1))) pairs_.resize(above_gap);
  }

  // Drops the first pair, if it is the size. `size` has the numbers of its line.
  bool take_size(const std::vector<Coord>& size) {
    if (size.size() != 2 || options_.from == Reading::kCoordinates) return false;
    if (size[0] == size[1] && are_bits(pairs_)) return false;
    const std::span<const Point> below = std::span(pairs_).subspan(1);
    const auto holds_all = [&](const Box& box) {
      return std::ranges::all_of(below, [&](Point cell) { return box.contains(cell); });
    };
    if (options_.board) {
      const Size wanted = options_.board->size.value_or(Size{size[0], size[1]});
      if (wanted != Size{size[0], size[1]} && wanted != Size{size[1], size[0]}) return false;
    } else if (options_.from != Reading::kByContent) {
      if (std::min(size[0], size[1]) > 2 || !are_bits(below)) return false;
    } else if (!below.empty() &&
               (holds_all(Box::at({}, size[0], size[1])) || holds_all(Box::at({}, size[1], size[0])))) {
      doubt_ =
          "this line could be a cell or the board's size; --from coordinates makes it a cell, and --board "
          "torus or --board walls the size";
    } else {
      return false;
    }
    pairs_.erase(pairs_.begin());
    return true;
  }

  bool are_matrix(const std::vector<Coord>& sizes) {
    if (options_.from != Reading::kByContent) return options_.from != Reading::kCoordinates;
    if (pairs_.empty() || !are_bits(pairs_)) return false;
    // No list gives a cell twice.
    if (std::set(pairs_.begin(), pairs_.end()).size() < pairs_.size()) return true;
    if (sizes.size() > 1)
      return sizes.size() == 2 &&
             std::minmax({sizes[0], sizes[1]}) == std::minmax<Coord>({2, std::ssize(pairs_)});
    if (options_.board) return options_.board->size.value_or(Size{2, 0}).width == 2;
    doubt_ =
        "these could be the x and y of cells, or the rows of a matrix two cells wide; give --from "
        "coordinates or --from matrix";
    return true;
  }

 private:
  std::vector<Point> pairs_;
  std::string_view& doubt_;
  const LoadOptions& options_;
};

std::string_view text_from(const BareCells& cells, const Line& line) {
  return {line.text.data(), cells.text.data() + cells.text.size()};
}

bool is_pair(const Line& line) { return size_numbers(line.text).size() == 2 && !has_any_of(line.text, "xX"); }

// Whether a doubtful line is one more row like those sampled below it, and no size, frame or underline.
bool is_row_above(const Line& line, bool is_under_title, const RowSample& below) {
  if (below.has_pairs() && is_pair(line)) return true;
  const std::string_view text = trim(line.text);
  if (text.empty() || !is_doubtful_row(text) || has_any_of(text, "+=~:") ||
      (text[0] == '|') != trim(below.lines[0]).starts_with('|'))
    return false;
  if (has_any_of(text, ",;") && has_only(text, ",;1\"") && below.dead.empty())
    return split(text, ",;").size() == below.width();
  RowSample both(line.text, true, Reading::kByContent);
  if (both.live.empty() && both.dead.empty()) return false;
  both.live.insert(below.live.begin(), below.live.end());
  both.dead.insert(below.dead.begin(), below.dead.end());
  if (both.dead.size() > 1 || (both.live.size() > 1 && (below.live.size() < 2 || !both.has_numbers)))
    return false;
  const bool is_as_wide =
      (below.style.is_packed ? trim(text, "|").size() : words(text, kPunctuation).size()) == below.width();
  if (is_digit(text[0]))
    return is_as_wide && (below.style.is_packed ? has_only(text, "01")
                                                : !below.style.is_picture || has_only(text, "1 \t,;"));
  return (!below.has_numbers || below.live.contains("#") || below.style.is_picture) &&
         (is_as_wide || (!is_under_title && below.style.is_picture));
}

// Moves the first row up over the doubtful lines that agree with it, and samples the rows from there.
RowSample sample_from_top(BareCells& cells, const LoadOptions& options) {
  std::vector<Line>& head = cells.head;
  RowSample sample(text_from(cells, cells.row), cells.is_whole, options.from);
  const auto is_size = [](const Line& line) { return !size_numbers(line.text).empty(); };
  const auto is_no_pair = [&](const Line& line) { return is_size(line) && !is_pair(line); };
  std::size_t top = head.size();
  if (sample.has_pairs() && std::ranges::none_of(head, is_no_pair))
    top = static_cast<std::size_t>(std::ranges::find_if(head, is_size) - head.begin());
  for (; top > 0 && head[top - 1].number + 1 == (top == head.size() ? cells.row : head[top]).number; --top) {
    const bool is_under_title = top > 1 && head[top - 2].number + 1 == head[top - 1].number &&
                                !is_doubtful_row(trim(head[top - 2].text)) &&
                                generation_in_title(head[top - 2].text).empty();
    if (!is_row_above(head[top - 1], is_under_title, sample)) break;
  }
  if (top == head.size()) return sample;
  cells.row = head[top];
  head.resize(top);
  RowSample from_top(text_from(cells, cells.row), cells.is_whole, options.from);
  sample.end = from_top.end = std::max(sample.end, from_top.end);
  // From the top, a row of dashes may seem to end the board.
  return from_top.dead.empty() && sample.style.is_picture ? sample : from_top;
}

// A title with a field for each column may be a faulty row, or show that the columns are not all cells.
void refuse_false_title(const Line& line, std::size_t width) {
  const std::string_view text = trim(line.text);
  const std::vector<std::string_view> fields =
      words(text, has_any_of(text, ",;\t") ? ",;\t\"" : kPunctuation);
  if (fields.size() != width || is_comment(text) || !generation_in_title(text).empty() ||
      has_any_of(text, ":="))
    return;
  if (has_any_of(text, ",;\t") && std::ranges::any_of(fields, resembles_number))
    line.fail(text,
              "this could be a title, or a row with a word in it; mend the row, or put # before a title");
  // As in "id,delta,c0,c1,c2", where each row is a whole board behind some facts about it.
  const auto stem = [&](std::size_t i) { return trim_end(fields[i], kDigits); };
  if (is_digit(text.back()) && stem(width - 1) == stem(width - 2) && stem(0) != stem(width - 1))
    line.fail(text,
              "this column holds no cells; leave out all but the cells, and give each board rows of its own");
}

// Takes the sizes, and the names of columns, out of the head. Returns whether it names x and y.
bool take_facts(BareCells& cells, const RowSample& sample, Layout& layout) {
  bool names_columns = false;
  std::erase_if(cells.head, [&](const Line& line) {
    const std::string_view text = trim(line.text);
    if (const std::size_t labels = count_column_labels(text); labels != 0 && !sample.style.is_packed) {
      layout.rows.has_index = sample.width() == labels + 1;
      return true;
    }
    if (const auto columns = columns_named_by(text); columns && columns->count == 2 && sample.has_pairs()) {
      layout.columns = *columns;
      return names_columns = true;
    }
    const std::vector<Coord> numbers = size_numbers(text);
    if (layout.sizes.empty()) layout.sizes_place = line.place_of(text);
    layout.sizes.insert(layout.sizes.end(), numbers.begin(), numbers.end());
    if (numbers.empty() && sample.has_numbers) refuse_false_title(line, sample.width());
    return !numbers.empty();
  });
  if (layout.sizes.size() > 4)
    throw InputError(layout.sizes_place, "these numbers are too many for a size, and unlike the rows below");
  return names_columns;
}

}  // namespace

Layout lay_out_bare_cells(BareCells& cells, const LoadOptions& options) {
  const std::size_t opening = find_opening(text_from(cells, cells.row));
  const bool has_opening = opening != std::string_view::npos;
  RowSample sample =
      has_opening ? RowSample(text_from(cells, cells.row).substr(opening), cells.is_whole, options.from)
                  : sample_from_top(cells, options);
  const Line& first = cells.row;
  if (!cells.head.empty() && cells.head[0].text.starts_with('!')) sample.doubt = {};
  Layout layout = {
      .format = TextFormat::kRows, .is_bare = true, .is_enclosed = sample.is_enclosed, .rows = sample.style};
  layout.rows.takes_any_value = options.from == Reading::kMatrix;
  const char* start = first.text.data() + (has_opening ? opening : 0);
  const bool names_columns = take_facts(cells, sample, layout);
  if (has_opening)
    cells.head.push_back({first.text.substr(0, opening), first.file, first.number, first.first_column});

  bool is_list = options.from == Reading::kCoordinates || names_columns;
  if (sample.has_pairs() && !names_columns && !layout.rows.has_index && !sample.live.contains("o")) {
    Pairs pairs(sample, options);
    if (layout.sizes.empty() && pairs.take_size(size_numbers(first.text))) {
      layout.sizes = size_numbers(first.text);
      layout.rows.live.clear();
      layout.sizes_place = first.place_of(trim(first.text));
      start = sample.lines.size() > 1 ? sample.lines[1].data() : first.text.data() + first.text.size();
    }
    is_list = !pairs.are_matrix(layout.sizes);
  }
  if (!sample.doubt.empty())
    layout.refusal = std::make_exception_ptr(TwoReadings(first.place_of(trim(first.text)), sample.doubt));
  // Such a line ends a list, and a file could be cut into empty lists for ever.
  if (is_list && (is_ruled_line(trim(first.text)) || is_series_title(first.text)))
    first.fail(trim(first.text), "a list of cells cannot begin with this line");
  if (is_list) layout.format = TextFormat::kCoordinates;
  // Where blanks are the dead cells, a board counts the rows of blanks at its top too.
  if (!is_list && layout.rows.dead.empty() && layout.rows.is_picture &&
      (options.board || !layout.sizes.empty())) {
    for (; !cells.head.empty() && has_only(cells.head.back().text, " ") &&
           cells.head.back().text.data() + cells.head.back().text.size() + 1 == start;
         cells.head.pop_back())
      start = cells.head.back().text.data();
  }
  layout.judged_bytes = static_cast<std::size_t>(sample.end - cells.text.data());
  layout.head_bytes = static_cast<std::size_t>(start - cells.text.data());
  return layout;
}

}  // namespace tilelife::driver
