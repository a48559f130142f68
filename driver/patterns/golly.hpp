// What Golly 3.3 makes of a file, so that the user can be told where that differs from what we do.
#pragma once

#include "driver/patterns/readers/detect.hpp"
#include "driver/support/numbers.hpp"
#include "tiles/model/rule.hpp"

namespace tilelife::driver {

// Golly holds the coordinates of RLE and Life 1.0x in 32 bits.
inline constexpr Box kGollyPlane = {INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX};
inline constexpr std::string_view kBeyondGollyPlane =
    "Golly misplaces cells beyond 32 bits in this format, though not in .mc";

// Golly breaks a line at 20,000 bytes, of which a label may take a few.
inline constexpr std::size_t kLongestGollyComment = 19'988;
inline constexpr std::string_view kBeyondGollyComment =
    "Golly may read the end of so long a comment as cells";

// What Golly takes from the lines that a reader has met.
struct GollyReading {
  bool is_tried = false;  // the file is in one of its formats
  bool has_grid = false;  // of its own, even if an option overrides it
  std::optional<tiles::Rule> rule;
  std::optional<Point> position;
  Generation generation = 0;

  // The top left of an RLE whose header gives this size.
  [[nodiscard]] Point corner(Size declared) const;
};

// Whether Golly has such a format at all.
bool is_golly_format(const Layout& layout);
// Whether these first bytes show an encoding other than plain bytes, which Golly reads as cells.
bool is_encoded_unlike_golly(std::string_view bytes);
// Whether Golly, which goes by the first line of `head` alone, comes to the same format.
bool golly_recognises(std::string_view head, TextFormat format);

}  // namespace tilelife::driver
