#pragma once

#include "driver/patterns/readers/detect/row_sample.hpp"

namespace tilelife::driver {

// Text that does not name its format, or that is plaintext, as the detector has found it.
struct BareCells {
  std::string_view text;   // all that is in hand
  bool is_whole;           // no more is to come
  std::vector<Line> head;  // the lines above `row` that are not empty
  Line row;                // the first line that can only be cells, or else the last that may be
};

// Settles where the cells begin, whether they are rows or a list, and what the numbers above them are. The
// head is left with the lines that come before the cells.
Layout lay_out_bare_cells(BareCells& cells, const LoadOptions& options);

}  // namespace tilelife::driver
