#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <utility>

#include "kernel/word.hpp"

namespace tilelife::tiles {

using kernel::kStripRows;
using kernel::mix;
using kernel::Word;
using Coord = std::int64_t;
using Generation = std::uint64_t;

// Cells lie in [-kCoordinateLimit, kCoordinateLimit), so any sum or difference of two fits a Coord.
inline constexpr Coord kCoordinateLimit = Coord{1} << 61;

// A group is 8x8 tiles, a tile 8x8 blocks, a block 8x8 cells.
inline constexpr int kBlockSide = 8;
inline constexpr int kTileSide = 64;
inline constexpr int kGroupSide = 512;
inline constexpr int kBlocksPerGroupSide = kGroupSide / kBlockSide;
inline constexpr int kTilesPerGroup = 64;

// These round toward minus infinity.
constexpr Coord tile_of(Coord cell) { return cell >> 6; }
constexpr Coord group_of(Coord cell) { return cell >> 9; }
constexpr int within_tile(Coord cell) { return static_cast<int>(cell & (kTileSide - 1)); }

// x grows eastward and y southward. Points sort in reading order.
struct Point {
  Coord x = 0;
  Coord y = 0;

  friend constexpr bool operator==(Point, Point) = default;
  friend constexpr bool operator<(Point a, Point b) { return a.y != b.y ? a.y < b.y : a.x < b.x; }
  friend constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
};

struct PointHash {
  std::size_t operator()(Point point) const noexcept {
    return mix(mix(static_cast<std::uint64_t>(point.x)) ^ static_cast<std::uint64_t>(point.y));
  }
};

struct Size {
  Coord width = 0;
  Coord height = 0;

  friend constexpr bool operator==(Size, Size) = default;
};

constexpr Coord divide_up(Coord number, Coord divisor) { return (number - 1) / divisor + 1; }

// A rectangle that includes all four bounds. The default is empty.
struct Box {
  Coord left = std::numeric_limits<Coord>::max();
  Coord top = std::numeric_limits<Coord>::max();
  Coord right = std::numeric_limits<Coord>::min();
  Coord bottom = std::numeric_limits<Coord>::min();

  static constexpr Box at(Point corner, Coord width, Coord height) {
    return {corner.x, corner.y, corner.x + width - 1, corner.y + height - 1};
  }

  [[nodiscard]] constexpr bool empty() const { return left > right || top > bottom; }
  [[nodiscard]] constexpr Point corner() const { return {left, top}; }
  [[nodiscard]] constexpr Coord width() const { return empty() ? 0 : right - left + 1; }
  [[nodiscard]] constexpr Coord height() const { return empty() ? 0 : bottom - top + 1; }
  [[nodiscard]] constexpr bool contains(Point point) const {
    return left <= point.x && point.x <= right && top <= point.y && point.y <= bottom;
  }
  [[nodiscard]] constexpr bool contains(const Box& other) const {
    return other.empty() || (contains(other.corner()) && contains(Point{other.right, other.bottom}));
  }
  [[nodiscard]] constexpr Box grown(Coord margin) const {
    return empty() ? Box{} : Box{left - margin, top - margin, right + margin, bottom + margin};
  }
  [[nodiscard]] constexpr Box moved(Point by) const {
    return empty() ? Box{} : Box{left + by.x, top + by.y, right + by.x, bottom + by.y};
  }
  [[nodiscard]] constexpr Box overlap(const Box& other) const {
    const Box common = {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                        std::min(bottom, other.bottom)};
    return common.empty() ? Box{} : common;
  }
  [[nodiscard]] constexpr bool meets(const Box& other) const { return !overlap(other).empty(); }

  constexpr void include(const Box& other) {
    *this = {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
             std::max(bottom, other.bottom)};
  }
  constexpr void include(Point point) { include(at(point, 1, 1)); }

  friend constexpr bool operator==(const Box&, const Box&) = default;
};

inline constexpr Box kWholePlane = {-kCoordinateLimit, -kCoordinateLimit, kCoordinateLimit - 1,
                                    kCoordinateLimit - 1};

constexpr Box tile_box(Point tile) {
  return Box::at({tile.x * kTileSide, tile.y * kTileSide}, kTileSide, kTileSide);
}

// Bits `first` to `last` of a word, as far as they exist.
constexpr Word bit_range(Coord first, Coord last) {
  first = std::max<Coord>(first, 0);
  last = std::min<Coord>(last, kernel::kWordBits - 1);
  return first > last ? 0 : (~Word{0} << first) & (~Word{0} >> (kernel::kWordBits - 1 - last));
}

constexpr int lowest_bit(Word word) { return std::countr_zero(word); }
constexpr int highest_bit(Word word) { return kernel::kWordBits - 1 - std::countl_zero(word); }

// Each set bit and its two neighbours.
constexpr Word dilate(Word word) { return word | (word << 1) | (word >> 1); }

template <class Visit>
constexpr void for_each_bit(Word word, Visit visit) {
  for (; word != 0; word &= word - 1) visit(lowest_bit(word));
}

// Bit 0 of each byte says whether that byte of `bits` holds any.
constexpr Word occupied_bytes(Word bits) {
  constexpr Word kLowSeven = 0x7f7f7f7f7f7f7f7f;
  return ((((bits & kLowSeven) + kLowSeven) | bits) & ~kLowSeven) >> 7;
}

// The same, as eight adjacent bits.
constexpr Word occupied_eighths(Word bits) { return occupied_bytes(bits) * 0x0102040810204080 >> 56; }

// The box of the set bits of two masks whose bit 0 is at `origin`. Neither may be empty.
constexpr Box box_of_masks(Point origin, Word columns, Word rows) {
  return {origin.x + lowest_bit(columns), origin.y + lowest_bit(rows), origin.x + highest_bit(columns),
          origin.y + highest_bit(rows)};
}

}  // namespace tilelife::tiles
