#pragma once

#include "driver/patterns/readers/detect/layout.hpp"

namespace tilelife::driver {

// The lines of one pattern, out of a text that may hold several. This is the one definition of where a
// pattern ends, for reading it and for passing over it; only an RLE ends at a mark of its own.
class PatternLines {
 public:
  // The reader is past the layout's head.
  PatternLines(TextReader& reader, const Layout& layout) : reader_(reader), layout_(layout) {}

  // Empty at the end of the pattern. The line that shows the end is left unread, as it may belong to the
  // next.
  std::optional<Line> next();

  // In place of reading: where the pattern ends in `text`, which begins with its head.
  std::size_t length_within(std::string_view text);

  [[nodiscard]] Coord open_brackets() const { return depth_; }
  [[nodiscard]] TextReader& reader() const { return reader_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }

 private:
  enum class Role { kPart, kGap, kEnd };

  Role pass(std::string_view line);
  Role role_of(std::string_view line);
  Role role_in_rows(std::string_view line);

  TextReader& reader_;
  const Layout& layout_;
  bool is_first_ = true;
  bool follows_gap_ = false;
  Coord depth_ = 0;  // of brackets
};

// How many more brackets the line opens than it closes.
Coord brackets_opened(std::string_view line);
// The next line, if it is a key of JSON that follows the cells. It belongs to them, though it looks like a
// title.
std::optional<Line> next_trailing_key(TextReader& reader, const Layout& layout);

}  // namespace tilelife::driver
