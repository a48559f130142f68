#pragma once

#include <span>

#include "tiles/periodic/cycle.hpp"

namespace tilelife::tiles {

// A few live cells, held apart from the tiles.
class Patch {
 public:
  static constexpr int kLargestSide = 32;

  // The live cells of `rows`, whose first bit is at `corner`, unless there are none or they do not fit.
  static std::optional<Patch> of(Point corner, std::span<const Word> rows);

  // Their next generation if nothing else is near, on the same terms.
  [[nodiscard]] std::optional<Patch> next(const kernel::RuleTable& table) const;

  [[nodiscard]] const Box& box() const { return box_; }
  [[nodiscard]] Summary summary() const;
  [[nodiscard]] bool has_shape_of(const Patch& other) const { return rows_ == other.rows_; }
  void move(Point by) { box_ = box_.moved(by); }

  // Calls visit(tile, row, cells) for each row of a tile that holds any of the cells.
  template <class Visit>
  void for_each_word(const Visit& visit) const {
    const int shift = within_tile(box_.left);
    for (Coord y = box_.top; y <= box_.bottom; ++y) {
      const Word cells = rows_[y - box_.top];
      const Point tile = {tile_of(box_.left), tile_of(y)};
      if (const Word west = cells << shift; west != 0) visit(tile, within_tile(y), west);
      if (const Word east = cells >> 1 >> (kTileSide - 1 - shift); east != 0)
        visit(tile + Point{1, 0}, within_tile(y), east);
    }
  }

 private:
  Patch() = default;

  Box box_;
  std::array<std::uint32_t, kLargestSide> rows_{};
};

// A patch that has been seen to recur when alone, so that its whole future is known. An oscillator is a ship
// with no shift.
class Ship : public Cycle {
 public:
  static constexpr Coord kLongestPeriod = 32;

  // Runs the patch until it recurs. What would sleep in the tiles is no ship.
  static std::optional<Ship> follow(const Patch& first, const Rule& rule, Generation generation);

  // The time of its cycle in a generation.
  [[nodiscard]] Coord age_in(Generation generation) const {
    return static_cast<Coord>(generation - found_in_);
  }
  [[nodiscard]] const Patch& first() const { return first_; }
  [[nodiscard]] Patch at(Generation generation, const Rule& rule) const;

 private:
  Ship(Cycle cycle, const Patch& first, Generation found_in)
      : Cycle(std::move(cycle)), first_(first), found_in_(found_in) {}

  Patch first_;
  Generation found_in_;
};

}  // namespace tilelife::tiles
