#pragma once

#include <vector>

#include "driver/support/io/output.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

// Lines on paper. Blocks of lines are set apart by a blank line or, on a printer, by a form feed
// where the next would not fit on the page.
class Paper {
 public:
  Paper(Output& output, Size size, bool form_feeds) : output_(output), size_(size), form_feeds_(form_feeds) {}

  [[nodiscard]] Size size() const { return size_; }

  // Prints the first lines of a block that is to have `more`.
  void begin_block(const std::vector<std::string>& first, Coord more = 0) {
    if (form_feeds_ && lines_used_ + 1 + std::ssize(first) + more > size_.height) finish_page();
    if (lines_used_ != 0) line("");
    for (const std::string& text : first) line(text);
  }

  void remark(std::string_view text) { begin_block(wrap(text, size_.width, "  ")); }

  void line(std::string_view margin, std::string_view text = "") {
    output_.write(margin);
    output_.write_line(text);
    ++lines_used_;
  }

  void finish_page() {
    if (form_feeds_ && lines_used_ > 0) output_.write("\f");
    lines_used_ = 0;
  }

 private:
  Output& output_;
  Size size_;
  bool form_feeds_;
  Coord lines_used_ = 0;
};

}  // namespace tilelife::driver
