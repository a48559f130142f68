// One reader for each text format. Each starts where detect_layout says that the preamble ends.
#pragma once

#include <functional>

#include "driver/patterns/readers/detect.hpp"
#include "driver/patterns/readers/pattern_builder.hpp"
#include "driver/patterns/readers/size_lines.hpp"

namespace tilelife::driver {

inline constexpr std::string_view kLiveMarks = "oO*xX@";
inline constexpr std::string_view kCoordinateSeparators = " \t,;()[]{}\"'";
inline constexpr std::string_view kCoordinateCharacters = " \t,;()[]{}\"'0123456789+-.";

// What the lines before a pattern say that only its reader can act on.
struct Preamble {
  std::optional<Point> position;
  // Golly looks for #CXRLE only at the very top.
  bool only_extensions_so_far = true;
  SizeLines sizes;
};

Preamble read_preamble(TextReader& reader, const Layout& layout, const LoadOptions& options,
                       PatternBuilder& builder);
// Takes in a line that begins with `#`: a comment, name, rule, generation or position.
void read_hash_line(const Line& line, TextFormat format, PatternBuilder& builder, Preamble& preamble);

// Refuses a line that begins with `#`, but that could not be passed over without changing the pattern.
void refuse_false_comments(const Line& line, std::string_view text);

// Whether what follows a rule's label is only a remark, as in "#R found by someone".
bool is_remark(std::string_view text);

// Reads "x = 3, y = 3, rule = B3/S23", and leaves the reader at the first item of the body.
void read_rle_header(TextReader& reader, PatternBuilder& builder);
// Stops just after the closing `!`.
void read_rle(TextReader& reader, const Preamble& preamble, PatternBuilder& builder);
void read_picture(TextReader& reader, const Layout& layout, const Preamble& preamble,
                  PatternBuilder& builder);
void read_blocks(TextReader& reader, PatternBuilder& builder);
void read_coordinates(TextReader& reader, const Layout& layout, const Preamble& preamble,
                      const LoadOptions& options, PatternBuilder& builder);
void read_matrix(TextReader& reader, const Layout& layout, const Preamble& preamble,
                 const LoadOptions& options, PatternBuilder& builder);
void read_mcell(TextReader& reader, PatternBuilder& builder);
void read_apgcode(TextReader& reader, PatternBuilder& builder);
void read_macrocell(TextReader& reader, PatternBuilder& builder);

// Loads what a job's PLACE names.
using PatternLoader = std::function<Pattern(std::string_view name)>;
void read_job(TextReader& reader, const PatternLoader& load, const LoadOptions& options,
              PatternBuilder& builder);

// The first character that no picture has, or npos.
std::size_t find_non_picture(std::string_view text);
inline bool is_picture_row(std::string_view text) { return find_non_picture(text) == std::string_view::npos; }
bool has_live_mark(std::string_view text);

// Plaintext's rows may have counts, as in "2.3O". The second of these returns the row's width.
bool is_dblife_row(std::string_view row);
Coord draw_dblife_row(const Line& line, std::string_view row, Coord y, PatternBuilder& builder);

// Draws rows one below another.
class PictureRows {
 public:
  // `hash_is_live` is left open where the first mark may decide it.
  PictureRows(TileMap& map, Point corner, std::optional<bool> hash_is_live)
      : map_(map), next_(corner), hash_is_live_(hash_is_live) {}

  // `row` is a part of `line`. Returns how many cells it has, up to its last mark.
  Coord add(const Line& line, std::string_view row);
  // Leaves a row for the caller to draw, and returns its y.
  Coord skip() { return next_.y++; }

 private:
  TileMap& map_;
  Point next_;
  std::optional<bool> hash_is_live_;
  std::optional<std::size_t> tab_indent_;
};

// Adds the cells that one line of a list gives, and counts them. `text` is a part of `line`.
std::uint64_t add_coordinate_line(const Line& line, std::string_view text, bool y_comes_first, TileMap& map);

bool is_job_statement(std::string_view line);
// Whether the line could be a statement with a mistake in it, and what to say of its first word.
bool resembles_job_statement(std::string_view line);
std::string job_keyword_message(std::string_view word);

bool is_apgcode(std::string_view text);

}  // namespace tilelife::driver
