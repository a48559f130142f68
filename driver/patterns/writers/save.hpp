// The way out for patterns.
#pragma once

#include "driver/patterns/pattern_info.hpp"
#include "driver/patterns/writers/array_writers.hpp"
#include "driver/support/system/console.hpp"

namespace tilelife::driver {

using PatternWriter = void (*)(const CellSource&, const PatternInfo&, Output&);

void write_rle(const CellSource& pattern, const PatternInfo& info, Output& output);
void write_macrocell(const CellSource& pattern, const PatternInfo& info, Output& output);
void write_life_106(const CellSource& pattern, const PatternInfo& info, Output& output);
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
  void save(const CellSource& pattern, const PatternInfo& info, const std::string& path,
            const std::optional<Box>& window = {}) const;
  // Says what of this pattern the format drops, and what Golly will misread in it.
  void tell_caveats(const CellSource& pattern, const PatternInfo& info, std::string_view path,
                    Console& console) const;
};

inline constexpr std::string_view kPatternSuffixes =
    ".rle, .cells, .lif, .mc, .txt, .pbm, .pgm, .npy (each also with .gz) or .tiles";

}  // namespace tilelife::driver
