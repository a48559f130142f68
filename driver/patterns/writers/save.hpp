// The way out for patterns.
#pragma once

#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/system/console.hpp"

namespace tilelife::driver {

// Formats with one value for each cell of a rectangle, row by row.

using ArrayWriter = void (*)(const CellSource&, const Box&, Output&);

// Rows of 0 and 1 with single blanks between.
void write_matrix(const CellSource& pattern, const Box& box, Output& output);
// Rows of . and O.
void write_picture(const CellSource& pattern, const Box& box, Output& output);
// P4, with 1 alive.
void write_pbm(const CellSource& pattern, const Box& box, Output& output);
// P5, with 255 alive.
void write_pgm(const CellSource& pattern, const Box& box, Output& output);
// numpy's uint8, of shape (height, width).
void write_npy(const CellSource& pattern, const Box& box, Output& output);
// What comes before the bytes, given the shape as in "3, 4".
std::string npy_header(std::string_view axes);

using PatternWriter = void (*)(const CellSource&, const PatternInfo&, Output&);

void write_rle(const CellSource& pattern, const PatternInfo& info, Output& output);
void write_macrocell(const CellSource& pattern, const PatternInfo& info, Output& output);
void write_life_106(const CellSource& pattern, const PatternInfo& info, Output& output);
// A bare list, with x,y on each line.
void write_cell_list(const CellSource& pattern, const PatternInfo& info, Output& output);
// Throws TooLargeToList, before writing anything, if the text would be absurdly large.
void write_plaintext(const CellSource& pattern, const PatternInfo& info, Output& output);
// With every cell of the board, or else of the window.
void write_plaintext_array(const CellSource& pattern, const PatternInfo& info,
                           const std::optional<Box>& window, Output& output);

// The name, author and comments, each on a line that begins with its prefix.
struct CommentPrefixes {
  std::string_view name;
  std::string_view author;
  std::string_view comment;
  bool name_opens_file = false;
};
void write_comments(const PatternInfo& info, const CommentPrefixes& prefixes, Output& output);

// The keys of a CXRLE line that a format with no other place for them needs, if the pattern is to run on the
// same; each with a blank before it.
std::string generation_key(const CellSource& pattern);
std::string board_key(const CellSource& pattern);

// Throws TooLargeToList if an array of so many cells would be absurd. The user's own choice of a box may be
// larger.
void require_sane_array(const CellSource& pattern, const Box& box, bool was_chosen);

struct PatternFormat {
  PatternWriter write = nullptr;
  bool gzipped = false;
  ArrayWriter write_array = nullptr;  // in place of `write`

  // From a name such as "rle" or "mc.gz", or from a path's suffix; in any case.
  static std::optional<PatternFormat> named(std::string_view name);
  static std::optional<PatternFormat> of_path(std::string_view path);

  // Only arrays heed the window.
  void write_to(const CellSource& pattern, const PatternInfo& info, const std::optional<Box>& window,
                Output& output) const;
  // The same for a whole file: through gzip if need be, and to its end.
  void save(const CellSource& pattern, const PatternInfo& info, std::unique_ptr<Output> file,
            const std::optional<Box>& window = {}, tiles::Interrupt interrupt = {}) const;
  // What of this pattern the format drops, in sentences.
  [[nodiscard]] std::vector<std::string> caveats(const CellSource& pattern, const PatternInfo& info) const;
  void tell_caveats(const CellSource& pattern, const PatternInfo& info, std::string_view path,
                    Console& console) const;
};

// These throw BadValue for what names no format. A path may also be that of a picture.
PatternFormat parse_format(std::string_view name);
void check_generation_suffix(const std::string& path);

inline constexpr std::string_view kFormatNames =
    "rle, cells, lif, mc, csv, txt, pbm, pgm, npy (each also with .gz) or tiles";
inline constexpr std::string_view kPatternSuffixes =
    ".rle, .cells, .lif, .mc, .csv, .txt, .pbm, .pgm, .npy (each also with .gz) or .tiles";

}  // namespace tilelife::driver
