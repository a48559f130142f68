#include "tiles/periodic/path.hpp"

#include <array>
#include <numeric>

namespace tilelife::tiles {
namespace {

__extension__ using Wide = __int128;

// While this is positive, one box is out of range behind another. It is in units that make it whole.
struct Gap {
  Wide at_start;
  Wide growth;  // in each generation
};

// The direction's components may be as large as a period.
[[gnu::always_inline]] inline Gap gap_between(const Path& rear, const Path& front, Point direction) {
  const auto along = [&](Coord x, Coord y) { return Wide{direction.x} * x + Wide{direction.y} * y; };
  const auto edge = [&](const Box& box, bool leading) {
    return along((direction.x > 0) == leading ? box.right : box.left,
                 (direction.y > 0) == leading ? box.bottom : box.top);
  };
  const auto& [rear_period, rear_shift] = rear.motion;
  const auto& [front_period, front_shift] = front.motion;
  const Wide cells = edge(front.box, false) - edge(rear.box, true) -
                     kInteractionRange * (std::abs(direction.x) + std::abs(direction.y));
  return {
      (cells * rear_period - edge(rear.fraction, true)) * front_period +
          edge(front.fraction, false) * rear_period,
      along(front_shift.x, front_shift.y) * rear_period - along(rear_shift.x, rear_shift.y) * front_period};
}

bool stays_behind(const Wedge& rear, const Wedge& front, Point direction) {
  const auto stays_open = [&](const Path& one, const Path& other) {
    const Gap gap = gap_between(one, other, direction);
    return gap.at_start > 0 && gap.growth >= 0;
  };
  return stays_open(rear.oldest, front.oldest) && stays_open(rear.oldest, front.newest) &&
         stays_open(rear.newest, front.oldest) && stays_open(rear.newest, front.newest);
}

}  // namespace

Box Path::in_whole_cells() const {
  return {box.left + divide_down(fraction.left, motion.period),
          box.top + divide_down(fraction.top, motion.period),
          box.right - divide_down(-fraction.right, motion.period),
          box.bottom - divide_down(-fraction.bottom, motion.period)};
}

// The boxes meet while the gaps on all four sides are closed, and each is closed before or after some time.
Coord first_meeting(const Path& a, const Path& b, Coord from, Coord until) {
  Wide first = from;
  Wide last = until == kNever ? Wide{1} << 126 : until - 1;
  const auto closes = [&](const Gap& gap) {
    if (gap.at_start > 0 && gap.growth >= 0) return false;
    if (gap.growth > 0) last = std::min(last, -gap.at_start / gap.growth);
    if (gap.growth < 0 && gap.at_start > 0) first = std::max(first, (gap.at_start - 1) / -gap.growth + 1);
    return first <= last;
  };
  const bool meet = closes(gap_between(a, b, {1, 0})) && closes(gap_between(b, a, {1, 0})) &&
                    closes(gap_between(a, b, {0, 1})) && closes(gap_between(b, a, {0, 1}));
  return meet ? static_cast<Coord>(std::min<Wide>(first, kCoordinateLimit)) : until;
}

// Looks for a direction in which one stays behind the other: along or across the axes, the diagonals, and the
// ways in which the four paths move apart.
bool never_meet(const Wedge& a, const Wedge& b) {
  const auto separates = [&](Point way) {
    const Coord common = std::max<Coord>(std::gcd(way.x, way.y), 1);
    const Point along = {way.x / common, way.y / common};
    const Point across = {-along.y, along.x};
    return std::abs(along.x) + std::abs(along.y) <= 1 << 22 &&  // or a gap could overflow
           (stays_behind(a, b, along) || stays_behind(b, a, along) || stays_behind(a, b, across) ||
            stays_behind(b, a, across));
  };
  if (separates({1, 0}) || separates({1, 1})) return true;
  const std::array motions = {a.oldest.motion, a.newest.motion, b.oldest.motion, b.newest.motion};
  for (std::size_t i = 0; i < motions.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (separates(relative_velocity(motions[i], motions[j]))) return true;
    }
  }
  return false;
}

}  // namespace tilelife::tiles
