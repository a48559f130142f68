#include "tiles/coasting/ship.hpp"

#include <stdexcept>

namespace tilelife::tiles {

std::optional<Ship> Ship::follow(const Patch& first, const Rule& rule, Generation generation) {
  std::vector<Summary> phases = {first.summary()};
  std::optional<Patch> phase = first.next(rule.table_from(generation));
  for (Coord age = 1; phase && age <= kLongestPeriod;
       phase = phase->next(rule.table_from(generation + age++))) {
    const Summary now = phase->summary();
    if (const auto motion =
            test_return(rule, age, phases[0], now, [&](Point) { return phase->has_shape_of(first); })) {
      if (age <= 2 && motion->shift == Point{}) break;
      return Ship({std::move(phases), motion->shift}, first, generation);
    }
    phases.push_back(now);
  }
  return std::nullopt;
}

Patch Ship::at(Generation generation, const Rule& rule) const {
  Patch phase = first_;
  for (Coord step = 0; step < phase_number(age_in(generation)); ++step) {
    const std::optional<Patch> next = phase.next(rule.table_from(found_in_ + step));
    if (!next) throw std::logic_error("a ship has left its path");
    phase = *next;
  }
  phase.move(motion().shift_in(age_in(generation)));
  return phase;
}

}  // namespace tilelife::tiles
