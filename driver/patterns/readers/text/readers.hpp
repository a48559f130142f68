// One reader for each text format. Each begins where the layout's head ends, and stops at the end of its
// pattern.
#pragma once

#include "driver/patterns/readers/detect/line_kinds.hpp"
#include "driver/patterns/readers/detect/pattern_lines.hpp"
#include "driver/patterns/readers/pattern_builder.hpp"
#include "driver/support/escape.hpp"

namespace tilelife::driver {

// Takes in a comment or a title, with any name, rule, generation or position that it gives.
void read_remark(const Line& line, const Layout& layout, PatternBuilder& builder);
// Takes in only a rule, as from "# rule: B36/S23", and JSON's keys for that and the generation. `text` is a
// part of `line`.
void read_fields_in_remark(const Line& line, std::string_view text, PatternBuilder& builder);
// Whether what follows a rule's label is only words, as in "#R found by someone".
bool is_no_rule(std::string_view text);

// Stops just after the closing `!`.
void read_rle(PatternLines& lines, PatternBuilder& builder);
void read_rows(PatternLines& lines, PatternBuilder& builder);
void read_blocks(PatternLines& lines, PatternBuilder& builder);
void read_coordinates(PatternLines& lines, PatternBuilder& builder);
void read_mcell(PatternLines& lines, PatternBuilder& builder);
void read_apgcode(PatternLines& lines, PatternBuilder& builder);
void read_macrocell(PatternLines& lines, PatternBuilder& builder);
void read_job(PatternLines& lines, PatternBuilder& builder);
void read_plain_netpbm(PatternLines& lines, PatternBuilder& builder);

inline constexpr TextFormat kRle = {read_rle};
inline constexpr TextFormat kRows = {read_rows};               // every picture and matrix
inline constexpr TextFormat kBlocks = {read_blocks, "#life"};  // Life 1.05
inline constexpr TextFormat kCoordinates = {read_coordinates, "#life"};
inline constexpr TextFormat kMCell = {read_mcell, "#mcell"};
inline constexpr TextFormat kApgcode = {read_apgcode, ""};
inline constexpr TextFormat kMacrocell = {read_macrocell, "[m2]"};
inline constexpr TextFormat kJob = {read_job};
inline constexpr TextFormat kNetpbm = {read_plain_netpbm, "p"};

// Where the items of an RLE have ended.
struct RleEnd {
  Point next;
  bool is_closed;  // by a `!`
};
RleEnd read_rle_items(TextReader& reader, Point corner, PatternBuilder& builder);
// At the start of a row: reads side by side as many whole rows as are plain, if they are worth it. Returns
// the y of the next.
Coord share_rle_rows(TextReader& reader, Point start, PatternBuilder& builder);
// A small pattern at the head of a large file is read before any thread looks at the rest.
inline constexpr std::size_t kRleBytesReadAlone = std::size_t{16} << 10;

// The rows of plaintext, of Life 1.05 and of a job.
inline const RowStyle kPlaintextRows = {.dead = ".", .is_packed = true, .is_picture = true};

// Plaintext's rows may have counts, as in "2.3O". The second of these returns the row's width.
bool is_dblife_row(std::string_view row);
Coord draw_dblife_row(const Line& line, Point start, PatternBuilder& builder);

// A cell of a list ends at its closing bracket if it has brackets of its own, and otherwise with its line.
struct CoordinateList {
  TileMap& map;
  bool y_comes_first = false;
  Point cell;
  std::size_t taken = 0;  // of its two numbers

  // Returns how many cells the line has completed.
  std::uint64_t add_line(const Line& line, bool cell_goes_on = false);
};

bool is_job_statement(std::string_view line);
// Whether the line could be a statement with a mistake in it, and what to say of its first word.
bool resembles_job_statement(std::string_view line);
std::string job_keyword_message(std::string_view word);

bool is_apgcode(std::string_view text);

}  // namespace tilelife::driver
