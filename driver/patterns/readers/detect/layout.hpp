// The one look at a text. It settles the format, where the cells begin and how they are spelled, or refuses
// the text. Readers then only check that the rest agrees.
//
// The invariant: a layout is what the pattern's own text would give if nothing followed it. What follows may
// only show where the pattern ends. So a pattern reads alike alone, first in a file, and cut out of one.
#pragma once

#include <exception>

#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/io/text_reader.hpp"

namespace tilelife::driver {

inline constexpr std::size_t kMostCommentBytes = std::size_t{16} << 20;

class PatternBuilder;
class PatternLines;

// readers.hpp has one of these for each format.
struct TextFormat {
  void (*read)(PatternLines& lines, PatternBuilder& builder);
  // A later line that begins with this, in any case, begins another pattern. Null if none does.
  const char* label = nullptr;
};

// How the rows// How the rows of a picture or a matrix are written.
struct RowStyle {
  enum class BlankLine { kEndsBoard, kIsEmptyRow, kSpacesRows };

  // The meanings of the dead and the live cells, as CellWord gives them; empty where none was seen.
  std::string dead;
  std::string live;
  bool is_packed = false;   // each character is a cell
  bool is_picture = false;  // rows may stop short, and in a packed one blanks are dead cells
  bool takes_any_value = false;
  bool has_index = false;  // each row begins with its number
  bool semicolon_ends_row = false;
  bool has_decimal_commas = false;
  char empty_between = '\0';          // the separator of a table whose dead cells are left empty
  std::optional<std::size_t> indent;  // if empty, the tabs before the first row
  BlankLine blank_line = BlankLine::kEndsBoard;
};

// Where x and y stand in a list of cells.
struct CellColumns {
  std::size_t x = 0;
  std::size_t y = 1;
  std::size_t count = 2;
  char separator = ' ';
};

struct Layout {
  const TextFormat* format = nullptr;  // if it is unknown
  // Why the pattern cannot be read, if it cannot. Unless the format is unknown, it can still be passed over.
  std::exception_ptr refusal;
  // The comments and titles above the cells. They last until the reader is next used.
  std::vector<Line> remarks;
  std::size_t head_bytes = 0;                  // of all that comes before the cells
  std::size_t judged_bytes = 0;                // of the text that had a say in how bare cells are read
  std::uint64_t end_line = ~std::uint64_t{0};  // the first that is not the pattern's, if that has been seen
  bool is_bare = false;                        // nothing in the text names its format
  bool is_enclosed = false;                    // one pair of brackets holds all the cells
  // The numbers above bare cells: their size, and perhaps a number of generations and a count.
  std::vector<Coord> sizes;
  Place sizes_place;
  CellColumns columns;
  RowStyle rows;
};

// A text that could well mean two things. The message names the options that settle it.
class TwoReadings : public InputError {
 public:
  using InputError::InputError;
};

// Consumes nothing. After a pattern there may be only remarks, for which the result is empty.
std::optional<Layout> detect_layout(TextReader& reader, const LoadOptions& options, bool is_first);

}  // namespace tilelife::driver
