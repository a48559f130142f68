#pragma once

#include "tiles/coasting/patch.hpp"
#include "tiles/periodic/cycle.hpp"

namespace tilelife::tiles {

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
  [[nodiscard]] Patch at(Generation generation, const Rule& rule) const;

 private:
  Ship(Cycle cycle, const Patch& first, Generation found_in)
      : Cycle(std::move(cycle)), first_(first), found_in_(found_in) {}

  Patch first_;
  Generation found_in_;
};

}  // namespace tilelife::tiles
