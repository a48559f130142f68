#pragma once

#include <vector>

#include "driver/support/io/output.hpp"
#include "driver/support/numbers.hpp"

namespace tilelife::driver {

// Lines on sheets. Blocks of lines are set apart by a blank line or, on a printer, by a form feed
// where the next would not fit on the sheet.
class Paper {
 public:
  Paper(Output& output, Size size, bool form_feeds) : output_(output), size_(size), form_feeds_(form_feeds) {}

  [[nodiscard]] Size size() const { return size_; }

  void begin_block(Coord lines) {
    if (lines_used_ == 0) return;
    if (form_feeds_ && lines_used_ + 1 + lines > size_.height) {
      finish_sheet();
    } else {
      line("");
    }
  }

  void line(std::string_view margin, std::string_view text = "") {
    output_.write(margin);
    output_.write_line(text);
    ++lines_used_;
  }

  void lines(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) line(text);
  }

  void finish_sheet() {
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
