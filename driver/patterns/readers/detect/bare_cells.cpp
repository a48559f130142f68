#include "driver/patterns/readers/detect/bare_cells.hpp"

#include "driver/patterns/readers/detect/refusals.hpp"
#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

// Four numbers may stand above the cells, each on its own line.
constexpr std::size_t kMostDoubtfulLines = 5;

// -1 for anything but a whole number that is not too long.
Coord value_of(std::string_view word) {
  const std::string number = CellWord::of(word).meaning;
  return !number.empty() && number.size() < 19 && has_only(number, kDigits) ? std::stoll(number) : -1;
}

bool are_bits(std::span<const Point> pairs) {
  const auto is_bit = [](Coord value) { return value == 0 || value == 1 || value == 255; };
  return std::ranges::all_of(pairs, [&](Point pair) { return is_bit(pair.x) && is_bit(pair.y); });
}

// Of a series of matrices, only the first has a say.
std::vector<Point> pairs_in(const RowSample& sample) {
  std::vector<Point> pairs;
  for (const auto& row : sample.rows) pairs.push_back({value_of(row[0]), value_of(row.back())});
  const std::size_t above_gap = sample.gaps.empty() ? 0 : std::min(sample.gaps[0], pairs.size());
  if (above_gap > 1 && are_bits(std::span(pairs).subspan(1, above_gap - 1))) pairs.resize(above_gap);
  return pairs;
}

bool is_size_of_matrix(Size size, std::span<const Point> pairs) {
  return are_bits(pairs) && (size == Size{2, std::ssize(pairs)} || size == Size{std::ssize(pairs), 2});
}

// The first of some pairs may be a cell, or the size.
bool begins_with_size(std::span<const Point> pairs, const LoadOptions& options, std::string_view& doubt) {
  const Size size = {pairs[0].x, pairs[0].y};
  const Size turned = {size.height, size.width};
  const std::span<const Point> below = pairs.subspan(1);
  if (options.from == Reading::kCoordinates || (size == turned && are_bits(pairs))) return false;
  if (options.board) return options.board->size.value_or(size) == size || options.board->size == turned;
  if (options.from != Reading::kByContent) return std::min(size.width, size.height) <= 2 && are_bits(below);
  const auto holds_all = [&](Size area) {
    const Box box = Box::at({}, area.width, area.height);
    return std::ranges::all_of(below, [&](Point cell) { return box.contains(cell); });
  };
  if (below.empty() || !(holds_all(size) || holds_all(turned) || is_size_of_matrix(size, below)))
    return false;
  doubt =
      "this line could be a cell or the board's size; --from coordinates makes it a cell, and --board torus "
      "or --board walls the size";
  return true;
}

// Pairs may be the rows of a matrix, or a list.
bool are_matrix(std::span<const Point> pairs, const std::vector<Coord>& sizes, const LoadOptions& options,
                std::string_view& doubt) {
  if (options.from != Reading::kByContent) return options.from != Reading::kCoordinates;
  if (pairs.empty() || !are_bits(pairs)) return false;
  // No list gives a cell twice.
  if (std::set(pairs.begin(), pairs.end()).size() < pairs.size()) return true;
  if (sizes.size() > 1) return sizes.size() == 2 && is_size_of_matrix({sizes[0], sizes[1]}, pairs);
  if (options.board) return options.board->size.value_or(Size{2, 0}).width == 2;
  doubt =
      "these could be the x and y of cells, or the rows of a matrix two cells wide; give --from coordinates "
      "or --from matrix";
  return true;
}

// The doubtful lines at the end of the head, if they are all of numbers or all of marks.
std::span<const Line> doubtful_run(std::span<const Line> head) {
  std::size_t count = 0;
  for (; count < std::min(head.size(), kMostDoubtfulLines); ++count) {
    const Line& line = head[head.size() - 1 - count];
    if (line.number + count != head.back().number || !may_be_row(line) ||
        has_any_of(line.text, kDigits) != has_any_of(head.back().text, kDigits))
      break;
  }
  return head.last(count);
}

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
  RowSample both = sample_rows(line.text, true, Reading::kByContent);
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
  RowSample sample = sample_rows(text_from(cells, cells.row), cells.is_whole, options.from);
  const auto is_size = [](const Line& line) { return !size_numbers(line.text).empty(); };
  const auto is_no_pair = [&](const Line& line) { return is_size(line) && !is_pair(line); };
  std::size_t top = head.size();
  if (sample.has_pairs() && std::ranges::none_of(head, is_no_pair))
    top = static_cast<std::size_t>(std::ranges::find_if(head, is_size) - head.begin());
  for (; top > 0; --top) {
    // A blank line sets a ruled one apart, but numbers that are like the rows below it are no size.
    const std::uint64_t distance = (top == head.size() ? cells.row : head[top]).number - head[top - 1].number;
    if (distance > (is_size(head[top - 1]) && sample.width() > 1 ? 2 : 1)) break;
    const bool is_under_title = top > 1 && head[top - 2].number + 1 == head[top - 1].number &&
                                !is_doubtful_row(trim(head[top - 2].text)) &&
                                generation_in_title(head[top - 2].text).empty();
    if (!is_row_above(head[top - 1], is_under_title, sample)) break;
  }
  if (top == head.size()) return sample;
  cells.row = head[top];
  head.resize(top);
  RowSample from_top = sample_rows(text_from(cells, cells.row), cells.is_whole, options.from);
  sample.end = from_top.end = std::max(sample.end, from_top.end);
  // From the top, a row of dashes may seem to end the board.
  return from_top.dead.empty() && sample.style.is_picture ? sample : from_top;
}

// Takes the sizes, and the names of columns, out of the head. Returns whether it names x and y.
bool take_facts(BareCells& cells, RowSample& sample, Layout& layout) {
  bool names_columns = false;
  std::erase_if(cells.head, [&](const Line& line) {
    const std::string_view text = trim(line.text);
    if (const std::size_t labels = count_column_labels(text); labels != 0 && !sample.style.is_packed) {
      sample.style.has_index = sample.width() == labels + 1;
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

using BlankLine = RowStyle::BlankLine;

// Whether a blank line follows so many rows, and then as many again stand by themselves.
bool has_two_parts_of(std::size_t height, const RowSample& sample) {
  return !sample.gaps.empty() && sample.gaps[0] == height &&
         (sample.gaps.size() > 1 ? sample.gaps[1] : sample.lines.size()) == 2 * height;
}

// Whoever writes out the dead cells at the end of a row writes out an empty row too.
BlankLine blank_line_in_picture(RowSample& sample, const LoadOptions& options) {
  if (sample.style.dead.empty() || !sample.is_even()) return BlankLine::kIsEmptyRow;
  const auto ends_dead = [&](std::string_view line) { return trim_end(line).ends_with(sample.style.dead); };
  const bool is_padded = std::ranges::any_of(sample.lines, ends_dead);
  const std::size_t height = sample.gaps.empty() ? 0 : sample.gaps[0];
  if (!is_padded && !has_two_parts_of(height, sample)) return BlankLine::kIsEmptyRow;
  if (options.pick || (is_padded && (height != 1 || sample.lines.size() == 1))) return BlankLine::kEndsBoard;
  sample.doubt =
      "the blank line below could be an empty row, or stand between two boards; give --from plaintext for a "
      "row, or --pick 1 for the first board";
  return BlankLine::kIsEmptyRow;
}

// A blank line after every row may space out one board, or part several that are one row high. `has_heading`
// says that a size or a generation stands above the first alone.
BlankLine blank_line_in_matrix(RowSample& sample, bool has_heading, const LoadOptions& options) {
  if (!has_two_parts_of(1, sample) || sample.width() < 2 || !sample.is_even()) return BlankLine::kEndsBoard;
  if (options.board && options.board->size)
    return options.board->size->height == 1 ? BlankLine::kEndsBoard : BlankLine::kSpacesRows;
  if (has_heading || options.from != Reading::kByContent) return BlankLine::kSpacesRows;
  // The generations of a still life that is one row high are written so.
  const bool are_equal = std::ranges::count(sample.lines, sample.lines[0]) == std::ssize(sample.lines);
  if (options.pick || (are_equal && !sample.is_cut_off)) return BlankLine::kEndsBoard;
  sample.doubt =
      "these rows could be one board with blank lines in it, or several that are one row high; give --from "
      "matrix for one, or --pick 1 for the first of several";
  return BlankLine::kSpacesRows;
}

// Completes the style of rows that have turned out to be no list.
void settle_rows(RowSample& sample, const BareCells& cells, bool has_size, const LoadOptions& options) {
  RowStyle& style = sample.style;
  const auto gives_generation = [](const Line& line) { return is_series_title(line.text); };
  style.takes_any_value = options.from == Reading::kMatrix;
  style.blank_line =
      style.is_picture && style.is_packed && !has_any_of(sample.lines[0], "|\"'")
          ? blank_line_in_picture(sample, options)
          : blank_line_in_matrix(sample, has_size || std::ranges::any_of(cells.head, gives_generation),
                                 options);
  const auto is_size = [](std::string_view line) { return !size_numbers(line).empty(); };
  if (!has_size && options.from == Reading::kByContent && sample.lines.size() * sample.width() <= 4 &&
      sample.live.size() == 1 && style.live != "1" && style.live != "255" &&
      std::ranges::all_of(sample.lines, is_size))
    sample.doubt =
        "this could be a size whose cells are missing; if these numbers are live cells, give --from matrix";
}

// Where the cells begin, if blank lines above `start` are rows. So they are below the comments of plaintext,
// and on a board whose dead cells are blanks.
const char* start_of_blank_rows(BareCells& cells, const char* start, const Layout& layout,
                                const LoadOptions& options) {
  std::vector<Line>& head = cells.head;
  const auto below_head = [&] { return head.back().text.data() + head.back().text.size() + 1; };
  if (layout.rows.dead.empty() && (options.board || !layout.sizes.empty())) {
    for (; !head.empty() && has_only(head.back().text, " ") && below_head() == start; head.pop_back())
      start = head.back().text.data();
  }
  const bool is_below_comment = !head.empty() && trim(head.back().text).starts_with('!');
  return is_below_comment && !layout.is_enclosed && layout.sizes.empty() ? below_head() : start;
}

// Whether rows of two numbers are a list. The first may turn out to be the size, and then `start` moves on.
bool is_list_of_pairs(RowSample& sample, const Line& first, const char*& start, Layout& layout,
                      const LoadOptions& options) {
  std::vector<Point> pairs = pairs_in(sample);
  const std::vector<Coord> size = size_numbers(first.text);
  if (layout.sizes.empty() && size.size() == 2) {
    pairs[0] = {size[0], size[1]};
    if (begins_with_size(pairs, options, sample.doubt)) {
      pairs.erase(pairs.begin());
      layout.sizes = size;
      layout.sizes_place = first.place_of(trim(first.text));
      sample.style.live.clear();
      start = sample.lines.size() > 1 ? sample.lines[1].data() : first.text.data() + first.text.size();
    }
  }
  return !are_matrix(pairs, layout.sizes, options, sample.doubt);
}

// Fills in the layout from a sample of the cells, and returns where they begin.
const char* lay_out_sample(BareCells& cells, Layout& layout, const LoadOptions& options) {
  const Line& first = cells.row;
  const std::size_t opening = find_opening(text_from(cells, first));
  const bool has_opening = opening != std::string_view::npos;
  RowSample sample = has_opening
                         ? sample_rows(text_from(cells, first).substr(opening), cells.is_whole, options.from)
                         : sample_from_top(cells, options);
  const bool is_plaintext =
      options.from == Reading::kPlaintext || (!cells.head.empty() && cells.head[0].text.starts_with('!'));
  const bool names_columns = take_facts(cells, sample, layout);
  if (has_opening) cells.head.push_back(part_of_line(first, first.text.substr(0, opening)));
  const char* start = first.text.data() + (has_opening ? opening : 0);
  if (is_plaintext) sample.doubt = {};
  const bool has_pairs = sample.has_pairs() && !sample.style.has_index && !sample.live.contains("o");
  if (names_columns || (has_pairs ? is_list_of_pairs(sample, first, start, layout, options)
                                  : options.from == Reading::kCoordinates)) {
    // Such a line ends a list, and a file could be cut into empty lists for ever.
    if (is_ruled_line(trim(first.text)) || is_series_title(first.text))
      first.fail(trim(first.text), "a list of cells cannot begin with this line");
    layout.format = &kCoordinates;
  } else {
    settle_rows(sample, cells, !layout.sizes.empty(), options);
    if (is_plaintext && sample.style.is_picture) sample.doubt = {};
  }
  if (!sample.doubt.empty())
    layout.refusal = std::make_exception_ptr(TwoReadings(first.place_of(trim(first.text)), sample.doubt));
  layout.is_bare = true;
  layout.is_enclosed = sample.is_enclosed;
  layout.rows = sample.style;
  layout.judged_bytes = static_cast<std::size_t>(sample.end - cells.text.data());
  return start;
}

}  // namespace

bool may_be_row(const Line& line) {
  return is_doubtful_row(trim(line.text)) && resembles_row(trim(line.text));
}

// They are rows if there are too many of them, or if they are alike and no surer row follows. Those with `#`
// must not border on a comment.
bool ends_doubtful_rows(std::span<const Line> head, const Line& below) {
  const std::span<const Line> run = doubtful_run(head);
  if (run.empty() || head.back().number + 1 != below.number) return false;
  const std::string_view last = trim(run.back().text);
  if (std::ranges::any_of(run, [](const Line& row) { return trim(row.text)[0] == '#'; })) {
    const auto is_remark = [](const Line& line) {
      const std::string_view text = trim(line.text);
      return is_comment(text) && !text.empty() && generation_in_title(text).empty();
    };
    const bool is_below_remark = run.size() < head.size() && is_remark(run.data()[-1]);
    return run.size() > 1 && last.size() > 1 && !may_be_row(below) && !is_remark(below) && !is_below_remark;
  }
  if (run.size() == kMostDoubtfulLines) return true;
  if (may_be_row(below) && has_any_of(below.text, kDigits) == has_any_of(last, kDigits)) return false;
  const auto is_like_last = [&](const Line& row) {
    return trim(row.text).size() == last.size() && has_only(row.text, "01-_ \t,;");
  };
  const std::vector<Coord> numbers = size_numbers(last);
  const bool has_only_ones = last[0] == '1' && std::ranges::count(numbers, 1) == std::ssize(numbers);
  // "1" or "1 1" above a row of marks is its size.
  if (has_only_ones && may_be_row(below) && numbers.size() * run.size() <= 2) return false;
  return std::ranges::all_of(run, is_like_last) && (run.size() > 1 || has_only_ones);
}

// One ruled line is a board only below a size or a generation.
bool are_last_rows(std::span<const Line> head) {
  const std::string_view above = head.size() > 1 ? head[head.size() - 2].text : "";
  return may_be_row(head.back()) && (has_any_of(head.back().text, kDigits) || doubtful_run(head).size() > 1 ||
                                     !size_numbers(above).empty() || !generation_in_title(above).empty());
}

Layout lay_out_bare_cells(BareCells cells, const LoadOptions& options) {
  const auto offset_of = [&](const char* place) {
    return static_cast<std::size_t>(place - cells.text.data());
  };
  const Line& first = cells.row;
  Layout layout = {.format = &kRows, .rows = kPlaintextRows};
  const char* start = first.text.data();
  if (!cells.is_plaintext || !is_dblife_row(trim(first.text))) start = lay_out_sample(cells, layout, options);
  if (layout.format == &kRows && layout.rows.is_picture) {
    start = start_of_blank_rows(cells, start, layout, options);
    layout.is_bare = !cells.is_plaintext && options.from != Reading::kPlaintext;
    if (!layout.is_bare) layout.rows.blank_line = BlankLine::kIsEmptyRow;
  }
  layout.head_bytes = offset_of(start);
  layout.remarks = std::move(cells.head);
  return layout;
}

}  // namespace tilelife::driver
