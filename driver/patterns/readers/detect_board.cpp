#include "driver/patterns/readers/detect_board.hpp"

#include <algorithm>

#include "driver/patterns/readers/board_head.hpp"
#include "driver/patterns/readers/readers.hpp"
#include "driver/patterns/readers/row_sample.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kFirstBoardLook = 4096;
constexpr std::size_t kLongestBoardLook = std::size_t{16} << 20;

// The other formats announce themselves.
bool could_be_board(const Layout& plain) {
  if (plain.format == TextFormat::kCoordinates) return !plain.says_life && !plain.names_columns;
  return plain.format == TextFormat::kPicture || plain.format == TextFormat::kPlaintext;
}

bool suits_list(std::string_view line) {
  line = line.substr(0, line.find('#'));
  const auto is_cell = [](std::string_view bracketed) {
    const std::vector<std::string_view> numbers = words(bracketed, kCoordinateSeparators);
    const auto is_number = [](std::string_view word) { return has_any_of(word, kDigits); };
    return numbers.empty() || (numbers.size() == 2 && std::ranges::all_of(numbers, is_number));
  };
  return has_only(line, " \t,;()[]{}\"'0123456789+-.eE^_") &&
         std::ranges::all_of(split(line, kClosingBrackets), is_cell);
}

// As in ". o .": single marks, evenly apart. Without a dot, the blanks may well be the dead cells.
bool is_spaced(std::span<const std::string_view> rows, const MatrixStyle& style) {
  if (!style.has_marks || style.packed || style.dead != ".") return false;
  std::optional<std::size_t> gap;
  for (std::string_view row : rows) {
    if (take_run(row, kBlanks).size() != rows[0].find_first_not_of(kBlanks)) return false;
    for (row = trim_end(row); !row.empty();) {
      if (!row.starts_with('.') && !row.starts_with(style.live)) return false;
      row.remove_prefix(row[0] == '.' ? 1 : style.live.size());
      const std::size_t here = take_run(row, kBlanks).size();
      if (row.empty()) break;
      if (here == 0 || gap.value_or(here) != here) return false;
      gap = here;
    }
  }
  // Wider gaps must be borne out by other rows.
  const auto is_as_long = [&](std::string_view row) { return trim(row).size() == trim(rows[0]).size(); };
  return gap == 1 || (gap && rows.size() > 1 && std::ranges::all_of(rows, is_as_long));
}

class BoardDetector {
 public:
  BoardDetector(std::string_view text, const std::optional<Layout>& plain, const LoadOptions& options)
      : text_(text), plain_(plain), options_(options) {}

  std::optional<Layout> run() {
    if (plain_ && plain_->format != TextFormat::kCoordinates) {
      if (const UsualRows found = picture_rows(plain_->preamble_lines); found.are_all) {
        Layout layout = *plain_;
        layout.may_lack_rows = has_rows_above(found);
        const bool is_in_doubt = layout.may_lack_rows && !is_told_of_rows() && !options_.board &&
                                 has_only(lines_[layout.preamble_lines - 1].substr(1), "-_ ");
        if (!layout.may_lack_rows || is_in_doubt) return as_picture(layout, found);
      }
    } else if (plain_ && !options_.board && !is_told_of_rows() && suits_plain_list()) {
      return std::nullopt;
    }
    head_ = BoardHead::of(text_);
    wants_more_ = head_.is_undecided;
    if (!head_.has_rows) return std::nullopt;
    if (auto layout = as_sized_picture()) return layout;
    sample_ = head_.find_rows(options_.from == Reading::kMatrix);
    if (!sample_) return as_faulty_matrix();
    wants_more_ = wants_more_ || sample_->is_undecided;
    if (!sample_->style.has_marks && sample_->width() <= 2 && !is_narrow_matrix()) return as_sized_list();
    if (plain_ && plain_->format == TextFormat::kCoordinates && sample_->width() > 2 && !is_told_of_rows() &&
        suits_plain_list())
      return std::nullopt;
    return as_matrix();
  }

  // Whether the text ran out before the answer was sure.
  [[nodiscard]] bool wants_more() const { return wants_more_; }

 private:
  struct UsualRows {
    std::vector<std::string_view> rows;  // without comments and blank lines
    bool are_all = true;
  };

  [[nodiscard]] bool is_told_of_rows() const {
    return options_.from == Reading::kMatrix || options_.from == Reading::kPicture;
  }

  [[nodiscard]] std::span<const std::string_view> lines_from(std::uint64_t first) const {
    return std::span(lines_).subspan(std::min<std::size_t>(first, lines_.size()));
  }

  // A size above rows that all begin with a live `#` would suit a list too, as a cell and comments.
  [[nodiscard]] bool suits_plain_list() const {
    std::size_t cells = 0;
    std::string_view last;
    for (const std::string_view line : lines_from(plain_->preamble_lines)) {
      if (trim(line).empty() || line.starts_with("```")) continue;
      if (!suits_list(line)) return false;
      cells += trim(line)[0] == '#' ? 0 : 1;
      last = line;
    }
    if (cells != 1 || !last.starts_with('#') || !has_only(last, "#.-_ \t,;")) return true;
    const std::vector<Coord> size = size_numbers(lines_[plain_->preamble_lines]);
    const auto width = std::ranges::count_if(last, [](char c) { return is_one_of(c, "#.-_"); });
    return std::ranges::find(size, width) == size.end();
  }

  // Whether rows with no dead cell stand below a ruled line or a comment that could be a row like them.
  [[nodiscard]] bool has_rows_above(const UsualRows& found) const {
    if (found.rows.empty() || plain_->preamble_lines == 0) return false;
    const std::string_view above = lines_[plain_->preamble_lines - 1];
    const auto is_like_above = [&](std::string_view row) {
      return row.size() == above.size() && !has_any_of(row, ".");
    };
    if (!std::ranges::all_of(found.rows, is_like_above)) return false;
    const std::optional<RowSample> sample = RowSample::of({above.data(), text_.data() + text_.size()});
    return sample && sample->style.has_marks &&
           (sample->is_cut_off || sample->rows.size() > found.rows.size());
  }

  // Those in the marks that Golly knows, up to the first that is not.
  [[nodiscard]] UsualRows picture_rows(std::uint64_t first) const {
    UsualRows found;
    for (const std::string_view line : lines_from(first)) {
      const std::string_view text = trim(line);
      if (text.empty() || text[0] == '!' || text.starts_with("```")) continue;
      if (is_picture_row(text) && !has_any_of(text, "\t")) {
        found.rows.push_back(line);
      } else if ((text[0] != '#' || is_picture_row(text)) &&
                 !(plain_ && plain_->format == TextFormat::kPlaintext && is_dblife_row(text))) {
        found.are_all = false;
        break;
      }
    }
    return found;
  }

  // Such rows have a character for each cell, unless they are spaced.
  std::optional<Layout> as_picture(Layout layout, const UsualRows& found) {
    const std::vector<std::string_view>& rows = found.rows;
    wants_more_ = std::ranges::all_of(rows, [](std::string_view row) { return has_only(row, ". \t"); });
    if (rows.empty()) return layout;
    const std::string_view onward(rows[0].data(), text_.data() + text_.size());
    if (options_.from != Reading::kPlaintext &&
        has_any_of(trim(*std::ranges::max_element(rows, {}, &std::string_view::size)), " \t")) {
      if (const auto sample = RowSample::of(onward); sample && is_spaced(rows, sample->style)) {
        layout.format = TextFormat::kMatrix;
        layout.matrix = sample->style;
        return layout;
      }
    }
    // Where blanks are the dead cells, a board counts the rows of blanks at its top too.
    const bool counts_margin = layout.has_size_lines || options_.board;
    if (counts_margin &&
        std::ranges::none_of(rows, [](std::string_view row) { return has_any_of(row, "."); })) {
      const auto is_blank_row = [](std::string_view line) { return !line.empty() && has_only(line, " "); };
      while (layout.preamble_lines > 0 && is_blank_row(lines_[layout.preamble_lines - 1]))
        --layout.preamble_lines;
    }
    return layout;
  }

  [[nodiscard]] Layout layout_of(TextFormat format) const {
    return {.format = format, .preamble_lines = head_.first_row, .has_size_lines = head_.count_sizes() != 0};
  }

  std::optional<Layout> as_sized_picture() {
    if (head_.count_sizes() == 0 || !is_picture_row(lines_[head_.first_row])) return std::nullopt;
    // Ones beside dots are a row, and no size.
    const std::string_view row = lines_[head_.first_row];
    const auto is_row_of_ones = [&](const BoardHead::HeadLine& line) {
      return line.text.size() == row.size() && row.size() > 2 && line.text.starts_with('1') &&
             has_only(line.text, "1 ");
    };
    if (has_only(row, ". ") && std::ranges::any_of(head_.lines, is_row_of_ones)) return std::nullopt;
    Layout layout = layout_of(TextFormat::kPicture);
    const auto is_row = [](std::string_view line) { return !trim(line).empty() && is_picture_row(line); };
    while (layout.preamble_lines > 0 && is_row(lines_[layout.preamble_lines - 1])) --layout.preamble_lines;
    const UsualRows found = picture_rows(layout.preamble_lines);
    if (!found.are_all || head_.lines[layout.preamble_lines - 1].kind == BoardHead::Kind::kRepeated)
      return std::nullopt;
    layout.draws_with_hash = std::ranges::none_of(found.rows, has_live_mark);
    return as_picture(layout, found);
  }

  // Two numbers on a line are a cell's coordinates, unless something shows that they are not.
  [[nodiscard]] bool is_narrow_matrix() const {
    if (is_told_of_rows() || is_letter(sample_->rows[0][0][0])) return true;
    if (!sample_->has_only_zeros_and_ones() || head_.names_x_and_y()) return false;
    if (sample_->width() == 1)
      return std::ranges::all_of(sample_->rows, [](const auto& row) { return row.size() == 1; });
    if (head_.count_sizes() != 0) return head_.count_sizes() == 2 && !head_.sizes_could_be_cells();
    return options_.board && options_.board->size.value_or(Size{2, 0}).width == 2;
  }

  [[nodiscard]] std::optional<Layout> as_sized_list() const {
    if (sample_->width() != 2 || head_.sizes_could_be_cells() || head_.opening() != 0 ||
        head_.names_x_and_y())
      return std::nullopt;
    return layout_of(TextFormat::kCoordinates);
  }

  [[nodiscard]] Layout matrix_layout(const MatrixStyle& style) const {
    Layout layout = layout_of(TextFormat::kMatrix);
    layout.header_offset = head_.opening();
    layout.matrix = style;
    return layout;
  }

  std::optional<Layout> as_matrix() {
    if (options_.from == Reading::kCoordinates) return std::nullopt;
    const std::size_t labels = head_.count_labels();
    if (labels != 0 && sample_->width() == labels + 1) sample_->style.has_index = sample_->counts_rows();
    if (options_.from != Reading::kMatrix && (head_.names_x_and_y() || !sample_->resembles_board()))
      return std::nullopt;
    // A fault in a picture of the usual marks is best told by the reader of those.
    const MatrixStyle& style = sample_->style;
    if (plain_ && plain_->format != TextFormat::kCoordinates && style.packed && style.dead == "." &&
        is_picture_row(style.live) && is_picture_row(lines_[head_.first_row]))
      return std::nullopt;
    return matrix_layout(style);
  }

  // A first row of numbers with a word that is none goes to the reader, which says what is wrong with it.
  [[nodiscard]] std::optional<Layout> as_faulty_matrix() const {
    const std::string_view line = lines_[head_.first_row].substr(head_.opening());
    const std::string_view row = line.substr(0, std::min(line.find_first_of("#%]})"), line.find("//")));
    const std::vector<std::string_view> cells = words(row, kMatrixPunctuation);
    if (cells.size() < 3 || !has_any_of(row, kDigits) || !resembles_row(row) || head_.names_x_and_y() ||
        std::ranges::all_of(cells, [](std::string_view cell) { return matrix_value(cell).has_value(); }))
      return std::nullopt;
    return matrix_layout({});
  }

  std::string_view text_;
  std::vector<std::string_view> lines_ = split(text_, "\n");
  const std::optional<Layout>& plain_;
  const LoadOptions& options_;
  BoardHead head_;
  std::optional<RowSample> sample_;
  bool wants_more_ = false;
};

}  // namespace

std::optional<Layout> detect_board(TextReader& reader, const std::optional<Layout>& plain,
                                   const LoadOptions& options) {
  if (plain && !could_be_board(*plain)) return std::nullopt;
  for (std::size_t wanted = kFirstBoardLook;; wanted *= 4) {
    std::string_view text = reader.peek(wanted);
    const bool is_last_look = text.size() < wanted || wanted >= kLongestBoardLook;
    if (text.size() >= wanted) {
      // Only whole lines are judged, or failing that, whole words.
      text = text.substr(0, wanted);
      const std::size_t end = text.rfind('\n');
      const bool has_few_lines = static_cast<std::uint64_t>(std::ranges::count(text, '\n')) <
                                 (plain ? plain->preamble_lines : 0) + 4;
      if (has_few_lines && !is_last_look &&
          (wanted < kLongestBoardLook / 64 || !has_any_of(text, kClosingBrackets)))
        continue;
      text = text.substr(
          0, end != std::string_view::npos && !has_few_lines ? end : text.find_last_of(kMatrixPunctuation));
    }
    BoardDetector detector(text, plain, options);
    std::optional<Layout> layout = detector.run();
    if (is_last_look || !detector.wants_more()) return layout;
  }
}

}  // namespace tilelife::driver
