#include "tiles/ship.hpp"

#include <stdexcept>

namespace tilelife::tiles {

std::optional<Ship> Ship::follow(const Patch& first, const Rule& rule, Generation generation) {
  Patch phase = first;
  Ship ship(first, generation);
  for (Generation period = 1; period <= kLongestPeriod; ++period) {
    ship.hull_.include(phase.box());
    ship.phases_.push_back(phase.summary());
    const std::optional<Patch> next = phase.next(rule.table_from(generation + period - 1));
    if (!next) break;
    phase = *next;
    if (!phase.has_shape_of(first) || (rule.alternates() && period % 2 == 1)) continue;
    const Point shift = phase.box().corner() - first.box().corner();
    if (period <= 2 && shift == Point{}) break;
    ship.course_ = {period, shift};
    return ship;
  }
  return std::nullopt;
}

Patch Ship::at(Generation generation, const Rule& rule) const {
  const Generation age = generation - found_in_;
  Patch phase = first_;
  for (Generation step = 0; step < age % course_.period; ++step) {
    const std::optional<Patch> next = phase.next(rule.table_from(found_in_ + step));
    if (!next) throw std::logic_error("a ship has left its course");
    phase = *next;
  }
  phase.move(course_.shift_in(age));
  return phase;
}

}  // namespace tilelife::tiles
