#include "tiles/ship.hpp"

#include <stdexcept>

namespace tilelife::tiles {
namespace {

Patch next_phase(const Patch& phase, const Rule& rule, Generation generation) {
  const std::optional<Patch> next = phase.next(rule.table_from(generation));
  if (!next) throw std::logic_error("a ship has left its course");
  return *next;
}

}  // namespace

std::optional<Ship> Ship::follow(const Patch& first, const Rule& rule, Generation generation) {
  Patch phase = first;
  Box hull;
  for (Generation period = 1; period <= kLongestPeriod; ++period) {
    hull.include(phase.box());
    const std::optional<Patch> next = phase.next(rule.table_from(generation + period - 1));
    if (!next) break;
    phase = *next;
    if (!phase.has_shape_of(first) || (rule.alternates() && period % 2 == 1)) continue;
    const Point shift = phase.box().corner() - first.box().corner();
    if (period <= 2 && shift == Point{}) break;
    return Ship(first, generation, {period, shift}, hull);
  }
  return std::nullopt;
}

Patch Ship::at(Generation generation, const Rule& rule) const {
  const Generation age = generation - found_in_;
  Patch phase = first_;
  for (Generation step = 0; step < age % course_.period; ++step)
    phase = next_phase(phase, rule, found_in_ + step);
  phase.move(course_.shift_in(age));
  return phase;
}

void Ship::add_period(Generation generation, const Rule& rule, std::span<Summary> summaries) const {
  Patch phase = at(generation, rule);
  for (Generation step = 0; step < course_.period; ++step) {
    if (step > 0) phase = next_phase(phase, rule, generation + step - 1);
    summaries[step].include(phase.summary());
  }
}

}  // namespace tilelife::tiles
