// Boxes that move in straight lines, and the test of whether they meet. Two boxes *meet* when they are so
// close that a cell in one could have a neighbour in common with a cell in the other.
#pragma once

#include "tiles/model/geometry.hpp"

namespace tilelife::tiles {

// Cells further apart than this have no neighbour in common.
inline constexpr Coord kInteractionRange = 2;
inline constexpr Coord kNever = std::numeric_limits<Coord>::max();

template <class Number>
constexpr Number divide_down(Number number, Number divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

constexpr Point operator*(Point step, Coord count) { return {step.x * count, step.y * count}; }

struct Motion {
  Coord period = 1;
  Point shift;  // in one period

  // How far the whole periods up to a time carry it. The time may be negative.
  [[nodiscard]] Point shift_in(Coord time) const { return shift * divide_down(time, period); }

  friend bool operator==(const Motion&, const Motion&) = default;
};

// One velocity less another, times both periods. Zero for things that keep their distance.
constexpr Point relative_velocity(const Motion& a, const Motion& b) {
  return a.shift * b.period - b.shift * a.period;
}

// A box that moves evenly, by a fraction of a cell in each generation. At time 0 each of its edges is at that
// of `box` plus that of `fraction`, which counts `motion.period` to a cell. The period is at most 2^20.
struct Path {
  Box box;
  Motion motion;
  Box fraction = {0, 0, 0, 0};

  [[nodiscard]] Path moved(Point by) const { return {box.moved(by), motion, fraction}; }
  // The box at time 0, rounded outwards.
  [[nodiscard]] Box in_whole_cells() const;
};

// The first time in [from, until) at which the two meet, or else `until`. `from` is not negative. A time
// beyond kCoordinateLimit is given as that.
Coord first_meeting(const Path& a, const Path& b, Coord from, Coord until = kNever);

// All that lies between two paths, such as those of the oldest and the newest of a stream of ships.
struct Wedge {
  Path oldest;
  Path newest = oldest;
};

// True only if the two never meet from time 0 on. False may also mean that it is too soon to tell.
bool never_meet(const Wedge& a, const Wedge& b);

}  // namespace tilelife::tiles
