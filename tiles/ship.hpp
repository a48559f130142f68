#pragma once

#include "tiles/patch.hpp"
#include "tiles/rule.hpp"

namespace tilelife::tiles {

// Things with equal courses keep their distance for ever.
struct Course {
  Generation period;
  Point shift;  // in one period

  // How far the whole periods in so many generations carry it.
  [[nodiscard]] Point shift_in(Generation generations) const {
    const auto periods = static_cast<Coord>(generations / period);
    return {shift.x * periods, shift.y * periods};
  }

  friend bool operator==(const Course&, const Course&) = default;
};

// A patch that has been seen to repeat when alone, so that its whole future is known. An oscillator
// is a ship with no shift. Every generation asked about must be at or after the one it was found in.
class Ship {
 public:
  static constexpr Generation kLongestPeriod = 32;

  // Runs the patch until it repeats. What would sleep in the tiles is no ship.
  static std::optional<Ship> follow(const Patch& first, const Rule& rule, Generation generation);

  [[nodiscard]] const Course& course() const { return course_; }
  [[nodiscard]] Patch at(Generation generation, const Rule& rule) const;
  // Adds its cells in one period from `generation` to the summary of each.
  void add_period(Generation generation, const Rule& rule, std::span<Summary> summaries) const;

  // Holds all its cells from `generation` until `span` generations later.
  [[nodiscard]] Box track(Generation generation, Generation span) const {
    Box box = hull_.moved(course_.shift_in(generation - found_in_));
    box.include(hull_.moved(course_.shift_in(generation - found_in_ + span)));
    return box;
  }

 private:
  Ship(const Patch& first, Generation found_in, const Course& course, const Box& hull)
      : first_(first), found_in_(found_in), course_(course), hull_(hull) {}

  Patch first_;
  Generation found_in_;
  Course course_;
  Box hull_;  // of its first period
};

}  // namespace tilelife::tiles
