#pragma once

#include "driver/patterns/readers/detect/row_sample.hpp"

namespace tilelife::driver {

// Text that does not name its format, or that is plaintext, as the detector has found it.
struct BareCells {
  std::string_view text;   // all that is in hand
  bool is_whole;           // no more is to come
  bool is_plaintext;       // the head has a `!` comment
  std::vector<Line> head;  // the lines above `row` that are not empty
  Line row;                // the first line that can only be cells, or else the last that may be
};

// Settles where the cells begin, whether they are rows or a list, and what the numbers above them are.
Layout lay_out_bare_cells(BareCells cells, const LoadOptions& options);

// A line that could be a row, but also a size or a ruled line, waits in the head. These say whether the last
// line of a head is a row after all: given the line below it, and where the text has nothing surer.
bool ends_doubtful_rows(std::span<const Line> head, const Line& below);
bool are_last_rows(std::span<const Line> head);
bool may_be_row(const Line& line);

}  // namespace tilelife::driver
