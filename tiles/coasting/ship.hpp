#pragma once

#include <vector>

#include "tiles/coasting/patch.hpp"
#include "tiles/model/period_finder.hpp"

namespace tilelife::tiles {

// A patch that has been seen to repeat when alone, so that its whole future is known. An oscillator
// is a ship with no shift. Every generation asked about must be at or after the one it was found in.
class Ship {
 public:
  static constexpr Generation kLongestPeriod = 32;

  // Runs the patch until it repeats. What would sleep in the tiles is no ship.
  static std::optional<Ship> follow(const Patch& first, const Rule& rule, Generation generation);

  [[nodiscard]] const Motion& motion() const { return motion_; }
  [[nodiscard]] Patch at(Generation generation, const Rule& rule) const;
  [[nodiscard]] Summary summary(Generation generation) const {
    return motion_.summary_after(generation - found_in_, phases_);
  }

  // Holds all its cells from `generation` until `span` generations later.
  [[nodiscard]] Box track(Generation generation, Generation span) const {
    Box box = hull_.moved(motion_.shift_in(generation - found_in_));
    box.include(hull_.moved(motion_.shift_in(generation - found_in_ + span)));
    return box;
  }

 private:
  Ship(const Patch& first, Generation found_in) : first_(first), found_in_(found_in) {}

  Patch first_;
  Generation found_in_;
  Motion motion_{};
  // Of its first period.
  Box hull_;
  std::vector<Summary> phases_;
};

}  // namespace tilelife::tiles
