#include "tiles/coasting/ship.hpp"

#include <stdexcept>

namespace tilelife::tiles {

std::optional<Ship> Ship::follow(const Patch& first, const Rule& rule, Generation generation) {
  Patch phase = first;
  Ship ship(first, generation);
  const auto step = [&](Generation age) -> std::optional<Summary> {
    if (age == kLongestPeriod) return std::nullopt;
    ship.hull_.include(phase.box());
    ship.phases_.push_back(phase.summary());
    const std::optional<Patch> next = phase.next(rule.table_from(generation + age));
    if (!next) return std::nullopt;
    phase = *next;
    return phase.summary();
  };
  const std::optional<Motion> motion =
      find_period(rule, first.summary(), step, [&](Point) { return phase.has_shape_of(first); });
  if (!motion || (motion->period <= 2 && motion->shift == Point{})) return std::nullopt;
  ship.motion_ = *motion;
  return ship;
}

Patch Ship::at(Generation generation, const Rule& rule) const {
  const Generation age = generation - found_in_;
  Patch phase = first_;
  for (Generation step = 0; step < age % motion_.period; ++step) {
    const std::optional<Patch> next = phase.next(rule.table_from(found_in_ + step));
    if (!next) throw std::logic_error("a ship has left its course");
    phase = *next;
  }
  phase.move(motion_.shift_in(age));
  return phase;
}

}  // namespace tilelife::tiles
