// Lines that are no cells, but that could not be passed over without changing the pattern. Each of these
// throws an InputError that says what is wrong with such a line.
#pragma once

#include "driver/patterns/readers/detect/line_kinds.hpp"

namespace tilelife::driver {

[[noreturn]] void refuse_as_no_pattern(const Line& line);
// Where no header marks the start of the cells, a faulty first row must not pass for a title.
void refuse_faulty_rows(std::span<const Line> head);
// A title with a field for each of `width` columns may be a faulty row, or show that not all hold cells.
void refuse_false_title(const Line& line, std::size_t width);
// Of the lines that begin with `#`.
void refuse_false_comment(const Line& line, const TextFormat* format);
// Beside a state or a time, a row of a list need not be a live cell of the one pattern.
void refuse_deciding_columns(const Line& header, const CellColumns& columns, std::string_view row);

}  // namespace tilelife::driver
