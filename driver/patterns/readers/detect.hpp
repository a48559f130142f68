// Tells a pattern's format from its content.
#pragma once

#include "driver/patterns/readers/matrix_text.hpp"
#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/io/text_reader.hpp"

namespace tilelife::driver {

// Golly has those before kApgcode.
enum class TextFormat {
  kRle,
  kPlaintext,
  kPicture,
  kBlocks,
  kCoordinates,
  kMacrocell,
  kApgcode,
  kJob,
  kMatrix,
  kNetpbm,
  kMCell
};

// Of a table of cells whose first row names its columns.
struct CellColumns {
  std::size_t x = 0;
  std::size_t y = 1;
  std::size_t count = 2;
  char separator = ' ';

  // From a row such as "x,y", "row;col" or "id,x,y,Remarks".
  static std::optional<CellColumns> named_by(std::string_view row);
  // Also where another column, such as "alive", makes the table no list of cells.
  static bool names_x_and_y(std::string_view row);

  // Whether there is more in the table than x and y.
  [[nodiscard]] bool has_others() const { return count > 2; }
};

struct Layout {
  TextFormat format;
  // How many lines come before the first that holds the pattern: comments, titles and blanks.
  std::uint64_t preamble_lines = 0;
  // An RLE that was pasted behind its comments, or a matrix behind its name, begins this far into that line.
  std::size_t header_offset = 0;
  // Whether the rows of a picture are drawn with `#`.
  bool draws_with_hash = false;
  // Whether a line begins with `#Life`.
  bool says_life = false;
  // Where x and y stand in a list of coordinates.
  CellColumns columns = {};
  // Whether the lines before the pattern name its columns.
  bool names_columns = false;
  // Whether some of them are bare numbers, which give its size.
  bool has_size_lines = false;
  // Whether the last of them, a ruled line or a comment, could be a row of the picture.
  bool may_lack_rows = false;
  MatrixStyle matrix = {};
};

// Throws an InputError that names a zip, an image or another kind of file that is not text.
void refuse_binary_formats(ByteSource& source);

// Looks ahead without consuming anything, and throws an InputError if there is no pattern.
Layout detect_layout(TextReader& reader, const LoadOptions& options = {});

// These take a line without its leading blanks.
bool is_rle_header(std::string_view line);
bool is_prose(std::string_view line);
bool is_rle_body(std::string_view line);
// Where a header begins inside a line that has swallowed it, or npos.
std::size_t find_rle_header(std::string_view line);

}  // namespace tilelife::driver
