// PBM, PGM and NumPy's .npy. In all of them 0 is dead, and any other value is alive.
#pragma once

#include "driver/patterns/readers/pattern_builder.hpp"
#include "driver/support/io/text_reader.hpp"

namespace tilelife::driver {

// What the header of a binary image or an array says.
struct Raster {
  std::size_t header_bytes = 0;
  std::vector<std::string> comments;
  Size size;
  // 1, 8, 16, 32 or 64. With 1, a byte's high bit comes first and each row is padded to whole bytes.
  int sample_bits = 8;
  bool big_endian = false;
  bool column_major = false;
  // A cell is alive if its sample has any of these bits, which leave out the sign of a float.
  Word value_bits = ~Word{0};
  // The most that those bits may come to, and what to call a sample that passes it.
  Word largest = ~Word{0};
  std::string excess;
  bool may_be_list = false;  // two columns of an array could be x and y
  // An array of three axes is a stack. All the above is then of each board, and this header would make one
  // a file of its own.
  Coord boards = 1;
  std::string header_of_board;
};

// P1 and P2 are text, and so are decoded like any other.
bool is_plain_netpbm(TextReader& reader);

// These only look ahead. The first takes in the colour images P3 and P6, whose headers are refused.
bool is_raw_netpbm(ByteSource& source);
bool is_npy(ByteSource& source);
inline bool is_raster(ByteSource& source) { return is_npy(source) || is_raw_netpbm(source); }
Raster peek_netpbm_header(ByteSource& source);
Raster peek_npy_header(ByteSource& source);
// Throws InputError.
Raster peek_raster(ByteSource& source);
// Empty if there is none, or its header is bad.
std::optional<Raster> peek_sound_raster(ByteSource& source);
// Of one board, and at most 2^63.
std::uint64_t bytes_of_samples(const Raster& raster);

// Only another image, or white space, may follow it.
void read_raster(ByteSource& source, PatternBuilder& builder);
// Takes in the comments, and refuses a size that would not fit the memory limit if it were full of life.
void begin_image(const Raster& raster, const Place& place, PatternBuilder& builder);
// What to say of too much data, and of too little.
std::string more_data_follows(Size size);
std::string data_ends_at(Point cell, Size size);
// What to say of an image that has several values, none of them 0.
inline constexpr std::string_view kNoDeadValue =
    "this has several values and no 0, so which cells are dead cannot be told; save them as 0, or give "
    "--from matrix if all are alive";

}  // namespace tilelife::driver
