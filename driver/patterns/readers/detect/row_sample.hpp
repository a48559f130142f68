// The first rows of some bare cells, and what they show of how all are written.
#pragma once

#include <set>

#include "driver/patterns/readers/detect/line_kinds.hpp"

namespace tilelife::driver {

// Thrown where the answer may lie beyond the text in hand.
struct NeedsMoreText {};

struct RowSample {
  // Of the first row, in cells. It counts any index, and any cells that are left empty.
  [[nodiscard]] std::size_t width() const;
  // Whether all the lines have as many cells.
  [[nodiscard]] bool is_even() const;
  // Whether the rows are numbers, two to a row, as in a list of cells.
  [[nodiscard]] bool has_pairs() const { return has_numbers && rows[0].size() == 2; }

  RowStyle style;
  bool is_enclosed = false;
  bool has_numbers = false;  // the first row has several
  std::vector<std::string_view> lines;
  std::vector<std::vector<std::string_view>> rows;  // as words
  std::vector<std::size_t> gaps;                    // how many lines stand above each blank one
  const char* end = nullptr;                        // of the last line that had a say
  bool is_cut_off = false;                          // it ends only because it is long enough
  // The meanings of the cells.
  std::set<std::string> dead;
  std::set<std::string> live;
  // Why the rows have two readings; empty if they have not.
  std::string_view doubt;
};

// `text` begins at the first row, or at the bracket before it, and ends with a whole line.
RowSample sample_rows(std::string_view text, bool is_whole, Reading from);

}  // namespace tilelife::driver
