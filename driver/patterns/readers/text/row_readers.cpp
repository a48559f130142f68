// Pictures and matrices of every spelling, and the blocks of Life 1.05.
#include <fmt/ranges.h>

#include <array>

#include "driver/patterns/readers/text/cell_rows.hpp"
#include "driver/patterns/readers/text/readers.hpp"

namespace tilelife::driver {
namespace {

constexpr auto kIsPunctuation = [] {
  std::array<bool, 256> table{};
  for (const char c : kPunctuation) table[static_cast<unsigned char>(c)] = true;
  return table;
}();

// A row ends at its closing bracket if it has brackets of its own, and otherwise with its line.
class RowReader {
 public:
  RowReader(const Layout& layout, PatternBuilder& builder)
      : layout_(layout), builder_(builder), rows_(builder.map(), style_, builder.corner()) {}

  Size read(PatternLines& lines) {
    while (const std::optional<Line> line = lines.next()) read_line(*line);
    if (depth_ != 0 && !is_closed_)
      throw InputError(lines.reader().place(), "a bracket is still open; the file is cut short");
    return size_;
  }

 private:
  void read_line(const Line& line) {
    line_ = &line;
    std::string_view text = trim(line.text);
    if (!layout_.is_bare && !text.empty() && is_comment(text)) return read_remark(line, layout_, builder_);
    if (!layout_.is_bare && is_dblife_row(text)) {
      const Point start = builder_.corner() + rows_.next();
      return end_row(text, draw_dblife_row(line, start, builder_));
    }
    if (style_.empty_between != '\0') {
      for (const std::string_view field : split_quoted(line.text, style_.empty_between))
        field.empty() ? rows_.add(0, 1) : rows_.add_word(line, field);
    } else if (style_.is_packed && !layout_.is_enclosed && !has_any_of(text.substr(0, 1), "\"'|[({")) {
      rows_.add_line(part_of_line(line, without_comment(line.text)));
    } else {
      for (text = without_comment(text); !text.empty() && !is_closed_;) text = take_item(text);
    }
    if (is_closed_) return read_after_last_row(text);
    if (text.empty() && trim(line.text).empty() && !layout_.is_enclosed && rows_.next().x == 0)
      return rows_.end_row();
    if (depth_ < 2) end_row(line.text.substr(line.text.size()));
  }

  void read_after_last_row(std::string_view text) {
    if (find_opening(trim_start(text, ", ")) != std::string_view::npos && depth_ > 0 &&
        !has_any_of(text, ":"))
      line_->fail(trim_start(text, ", "),
                  "these brackets hold several boards; give each brackets of its own, on new lines");
    if (depth_ == 0 && resembles_row(text))
      line_->fail(trim(text), "more cells follow the end of the board on its line");
    read_fields_in_remark(*line_, text, builder_);
  }

  // Returns the text after the item.
  std::string_view take_item(std::string_view text) {
    const char c = text[0];
    if (!kIsPunctuation[static_cast<unsigned char>(c)] || (style_.is_packed && is_one_of(c, "\"'|")))
      return take_cells(text);
    if (c == ' ') return {text.data() + 1, text.size() - 1};
    if (c == ';' && style_.semicolon_ends_row) {
      end_row(text);
    } else if (c == ',' || c == ';') {
      ++separators_;
    } else if (is_one_of(c, kOpeningBrackets)) {
      if (rows_.next().x != 0) line_->fail(text, "a bracket opens in the middle of a row");
      ++depth_;
    } else if (is_one_of(c, kClosingBrackets)) {
      if (depth_-- == 0) line_->fail(text, "this bracket closes nothing");
      end_row(text);
      is_closed_ = layout_.is_enclosed && depth_ < std::max<Coord>(cell_depth_ - 1, 1);
    }
    return {text.data() + 1, text.size() - 1};
  }

  std::string_view take_cells(std::string_view text) {
    if (rows_.next().x == 0) {
      if (style_.has_index && !std::exchange(has_passed_index_, true)) return text.substr(word_length(text));
      if (size_.height == 0) cell_depth_ = depth_;
      if (depth_ != cell_depth_) line_->fail(text, "this row is not in the same brackets as the first");
    } else if (separators_ > 1) {
      line_->fail(text, "the cell before this one is empty; write 0 for a dead cell");
    }
    separators_ = 0;
    if (style_.is_packed) return take_packed_row(text);
    const bool may_be_spaced = text.size() >= 8 && text[3] == text[1];
    if (const std::string_view rest = may_be_spaced ? rows_.add_spaced(text) : text;
        rest.size() < text.size()) {
      separators_ = is_one_of(text[1], ",;") ? 1 : 0;
      return rest;
    }
    const std::size_t length = word_length(text);
    rows_.add_word(*line_, {text.data(), length});
    text.remove_prefix(length);
    return text;
  }

  // Between quotes or the bars of a frame, or else up to the next punctuation.
  std::string_view take_packed_row(std::string_view text) {
    const std::size_t fence = kIsPunctuation[static_cast<unsigned char>(text[0])] ? 1 : 0;
    const std::size_t end = fence == 0 ? word_length(text) : text.find(text[0], 1);
    if (end == std::string_view::npos) line_->fail(text, "nothing closes this on its line");
    rows_.add_packed(*line_, text.substr(fence, end - fence));
    end_row(text.substr(end));
    return text.substr(end + fence);
  }

  [[nodiscard]] std::size_t word_length(std::string_view text) const {
    std::size_t length = 1;
    while (length < text.size() && (!kIsPunctuation[static_cast<unsigned char>(text[length])] ||
                                    (text[length] == ',' && style_.has_decimal_commas)))
      ++length;
    return length;
  }

  void end_row(std::string_view place, std::optional<Coord> drawn = {}) {
    const Coord length = drawn.value_or(rows_.next().x);
    has_passed_index_ = false;
    if (length == 0 && !drawn) return;
    if (size_.height > 0 && length != size_.width && !style_.is_picture) {
      line_->fail(place, fmt::format("this row has {}, and the first has {}", counted(length, "cell"),
                                     grouped(size_.width)));
    }
    rows_.end_row();
    size_ = {std::max(size_.width, length), rows_.next().y};
  }

  const Layout& layout_;
  const RowStyle& style_ = layout_.rows;
  PatternBuilder& builder_;
  CellRows rows_;
  const Line* line_ = nullptr;
  Size size_;
  Coord depth_ = 0;       // of brackets
  Coord cell_depth_ = 0;  // that of the first cell
  Coord separators_ = 0;  // commas since the last cell
  bool has_passed_index_ = false;
  bool is_closed_ = false;  // by the bracket around all the rows
};

}  // namespace

void read_rows(PatternLines& lines, PatternBuilder& builder) {
  const Layout& layout = lines.layout();
  const Size size = RowReader(layout, builder).read(lines);
  builder.set_extent(size);
  const std::vector<Coord>& stated = layout.sizes;
  if (stated.empty()) return;
  if (stated.size() == 1 ? stated[0] != size.height
                         : std::minmax(stated[0], stated[1]) != std::minmax(size.width, size.height)) {
    const std::span<const Coord> given = std::span(stated).first(std::min<std::size_t>(stated.size(), 2));
    throw InputError(
        layout.sizes_place,
        fmt::format("the size {} does not fit what follows, which is {} of {}", fmt::join(given, " "),
                    counted(size.height, "row"), counted(size.width, "cell")));
  }
}

void read_blocks(PatternLines& lines, PatternBuilder& builder) {
  std::optional<CellRows> rows(std::in_place, builder.map(), kPlaintextRows, builder.corner());
  while (const std::optional<Line> line = lines.next()) {
    const std::string_view text = trim(line->text);
    if (text.starts_with('#')) {
      read_remark(*line, lines.layout(), builder);
      if (has_prefix(text, "#p")) rows.emplace(builder.map(), kPlaintextRows, builder.corner());
    } else if (!text.empty()) {
      rows->add_packed(*line, text);
      rows->end_row();
    }
  }
  builder.set_corner({});
}

}  // namespace tilelife::driver
