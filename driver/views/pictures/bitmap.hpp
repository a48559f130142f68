#pragma once

#include <array>
#include <optional>
#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// What the user may choose of a picture.
struct Framing {
  std::optional<Box> window;
  std::optional<Coord> scale;  // pixels for each cell; otherwise the picture is made to fit a screen

  // With neither, a picture shows the body of the pattern, and has a caption.
  [[nodiscard]] bool is_bare() const { return window || scale; }
};

// A rectangle of cells, and the scale at which it is drawn.
struct View {
  Box box;
  Coord bin = 1;   // cells along the side of a bin
  Coord zoom = 1;  // pixels along it

  static View fitting(const Box& box, Coord side);
  [[nodiscard]] Size pixels() const {
    return {divide_up(box.width(), bin) * zoom, divide_up(box.height(), bin) * zoom};
  }
};

inline constexpr Coord kLargestZoom = 16;

struct Colour {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;
};

// From the faintest ink, in which a single cell of a vast bin must still be seen, it gets ever darker.
inline constexpr int kPaletteSize = 32;
inline constexpr std::uint8_t kPaper = 0;
inline constexpr std::uint8_t kGridLine = 1;
inline constexpr std::uint8_t kAccent = 2;
inline constexpr std::uint8_t kFrameLine = 8;
inline constexpr std::uint8_t kFaintestInk = 12;
inline constexpr std::uint8_t kDarkestInk = kPaletteSize - 1;
extern const std::array<Colour, kPaletteSize> kPalette;

// A picture as indices into kPalette.
struct Bitmap {
  Bitmap(Size area, std::uint8_t colour) : size(area), pixels(area.width * area.height, colour) {}

  // As far as the box is within the picture.
  void fill(const Box& box, std::uint8_t colour);

  Size size;
  std::vector<std::uint8_t> pixels;
};

inline Coord longer_side(const Box& box) { return std::max(box.width(), box.height()); }

// Widened to multiples of a power of two. A vast pattern is counted far sooner in such bins, which are
// squares of its tree.
inline Box aligned(const Box& box, Coord bin) {
  return {box.left & -bin, box.top & -bin, box.right | (bin - 1), box.bottom | (bin - 1)};
}

// The rectangle that a bare picture of these cells shows: with a small margin, and never empty.
Box picture_box(const Box& cells, const tiles::Topology& grid);

// The smallest power of two that, as the side of a bin, fits `box` into `side` pixels.
Coord bin_to_fit(const Box& box, Coord side);

// Throws TooLargeToList if `box` at this scale would have more pixels than that, or a side that GIF cannot
// hold.
void require_drawable(const Box& box, Coord scale, Coord most_pixels);

// Paints a square for each bin of the map, shaded by its share of the `fullest`. The first goes at
// `corner`. Grid lines are drawn where they are allowed and there is room.
void render(const DensityMap& map, Coord zoom, bool allows_lines, std::uint64_t fullest, Point corner,
            Bitmap& bitmap);

// The rectangle that a picture of `side` pixels should show: a grid or a pattern that fits, and otherwise the
// pattern without the few cells that lie far from the rest. It has a margin, and is never empty.
// Cells are only ever counted in a few thousand bins, so this is quick however many they are.
Box frame_body(const CellSource& pattern, Coord side);

}  // namespace tilelife::driver
