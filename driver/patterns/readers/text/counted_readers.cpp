// dblife and MCell, whose cells are RLE in other letters, and are read as that.
#include <fmt/format.h>

#include "driver/patterns/readers/text/readers.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// Such as "5k10h@!", which moves the editor's cursor.
bool is_dblife_command(std::string_view row) {
  return has_only(row, "0123456789hjkl@!") && has_any_of(row, "hjkl") && has_any_of(row, "@");
}

class MCellReader {
 public:
  explicit MCellReader(PatternBuilder& builder) : builder_(builder) {}

  void read(PatternLines& lines) {
    const Place start = rule_place_ = lines.reader().place();
    for (; const std::optional<Line> line = lines.next(); cells_ += '\n') {
      const std::string_view text = trim(line->text);
      if (text.empty()) continue;
      if (text[0] != '#') line->fail(text, "every line of an MCell file begins with '#'");
      const std::string_view keyword = text.substr(0, text.find_first_of(kBlanks));
      obey(*line, lower(keyword), trim(text.substr(keyword.size())));
    }
    if (has_only(cells_, "\n")) throw InputError(start, "this MCell file has no #L line, and so no pattern");
    // Golly's own rule comes before MCell's, and may have a grid.
    if (!golly_rule_.empty()) rule_ = golly_rule_;
    if (golly_rule_.empty() && other_game_) throw InputError(*other_game_);
    if (has_any_of(rule_, ":")) board_.reset();
    if (board_)
      rule_ = fmt::format("{}:{}{},{}", rule_.empty() ? "B3/S23" : rule_, wraps_ ? 'T' : 'P', board_->width,
                          board_->height);
    if (!rule_.empty()) builder_.set_rule(rule_, rule_place_);
    TextReader cells(open_memory(start.file, std::move(cells_)), start.line);
    read_rle_body(cells, {}, builder_);
    if (!board_) return;
    // MCell centres cells on its board, but rounds the other way from RLE. Golly follows it.
    const auto offset = [](Coord side, Coord length) {
      return std::max<Coord>(0, (side + 1 - length) / 2) - side / 2;
    };
    const Box bounds = builder_.bounds();
    builder_.set_corner({});
    builder_.move({offset(board_->width, bounds.width()), offset(board_->height, bounds.height())});
  }

 private:
  void obey(const Line& line, const std::string& keyword, std::string_view value) {
    if (keyword == "#l") {
      if (const std::size_t odd = value.find_first_not_of("0123456789.$ ABCDEFGHIJKLMNOPQRSTUVWX");
          odd < value.size())
        line.fail(value.substr(odd),
                  describe_character(value.substr(odd)) +
                      " does not belong in MCell's cells, which have counts, '.', A and $");
      // Under a rule of two states, the later letters are only the ages by which MCell colours cells.
      cells_.append(static_cast<std::size_t>(value.data() - line.text.data()), ' ');
      for (const char c : value) cells_ += is_letter(c) ? 'A' : c;
    } else if (keyword == "#game" && lower(value) != "life") {
      other_game_.emplace(line.place_of(value),
                          "of MCell's games only Life is run, and this is " + in_quotes(value));
    } else if (keyword == "#rule" || keyword == "#golly") {
      if (is_history_rule(value)) line.fail(value, "the pattern has more than two states; save it as RLE");
      if (golly_rule_.empty()) rule_place_ = line.place_of(value);
      (keyword == "#rule" ? rule_ : golly_rule_) += value;
    } else if (keyword == "#board") {
      board_ = line.parse(value, parse_size);
    } else if (keyword == "#wrap") {
      wraps_ = line.count(value, 0, 1) == 1;
    } else if (keyword == "#d") {
      builder_.add_comment(value, line.place_of(value));
    } else if (keyword == "#div" && lower(value).find("act=1") != std::string::npos &&
               !builder_.options().rule) {
      line.fail(value, "MCell's diversities, such as noise, cannot be run; give --rule to run without them");
    }
  }

  PatternBuilder& builder_;
  std::string cells_;  // in their lines and columns, so that an error has its place
  std::string rule_;
  std::string golly_rule_;
  Place rule_place_;
  std::optional<InputError> other_game_;
  std::optional<Size> board_;
  bool wraps_ = false;
};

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
  return read_rle_body(reader, start, builder);
}

void read_mcell(PatternLines& lines, PatternBuilder& builder) { MCellReader(builder).read(lines); }

}  // namespace tilelife::driver
