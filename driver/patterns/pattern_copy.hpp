#pragma once

#include "driver/support/types.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::driver {

using tiles::TileMap;

// One of the eight rotations and reflections: x and y are exchanged first, and then negated.
struct Orientation {
  bool transposed = false;
  bool mirrored_x = false;
  bool mirrored_y = false;

  static constexpr int kCount = 8;
  static constexpr Orientation numbered(std::uint64_t number) {
    return {(number & 4) != 0, (number & 1) != 0, (number & 2) != 0};
  }

  // Where a cell of a rectangle at the origin goes when the rectangle is turned and put back there.
  [[nodiscard]] constexpr Point apply(Point cell, Coord width, Coord height) const {
    if (transposed) {
      std::swap(cell.x, cell.y);
      std::swap(width, height);
    }
    return {mirrored_x ? width - 1 - cell.x : cell.x, mirrored_y ? height - 1 - cell.y : cell.y};
  }
  [[nodiscard]] constexpr Box apply(const Box& box, Coord width, Coord height) const {
    Box image;
    image.include(apply(box.corner(), width, height));
    image.include(apply(Point{box.right, box.bottom}, width, height));
    return image;
  }
  [[nodiscard]] constexpr Orientation inverse() const {
    return transposed ? Orientation{true, mirrored_y, mirrored_x} : *this;
  }

  void apply(TileRows& rows) const;
  bool operator==(const Orientation&) const = default;
};

// A copy of a pattern, cut to its bounding box, to be put down elsewhere.
class PatternCopy {
 public:
  explicit PatternCopy(const CellSource& pattern);

  [[nodiscard]] Coord width() const { return width_; }
  [[nodiscard]] Coord height() const { return height_; }
  [[nodiscard]] std::size_t squares() const { return squares_.size(); }

  [[nodiscard]] PatternCopy turned(Orientation orientation) const;
  void put(TileMap& map, Point corner, int thread = 0) const;

 private:
  struct Square {
    Point corner;
    TileRows rows;
  };

  std::vector<Square> squares_;
  Coord width_;
  Coord height_;
};

}  // namespace tilelife::driver
