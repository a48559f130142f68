#include "driver/analysis/recurrence.hpp"

#include <fmt/format.h>

namespace tilelife::driver {

std::optional<tiles::Course> find_return(Universe& universe, const std::function<bool(Generation)>& go_on) {
  const SavedState first(universe);
  const std::uint64_t digest = universe.digest();
  const auto step = [&](Generation age) -> std::optional<tiles::Summary> {
    if (!go_on(age)) return std::nullopt;
    advance_or_throw(universe, 1);
    return universe.summary();
  };
  // The digest costs nothing for cells that sleep.
  return tiles::find_period(universe.rule(), universe.summary(), step, [&](Point shift) {
    return (shift != Point{} || universe.digest() == digest) && first.matches(universe, shift);
  });
}

// Brent's method: the generation that is waited for moves up each time that the wait has doubled.
Fate find_recurrence(Universe& universe, Generation limit) {
  const Generation start = universe.generation();
  Generation patience = 2;
  bool was_asleep = false;
  const auto keep_waiting = [&](Generation waited) {
    if (waited == 0) return true;
    const bool fell_asleep = universe.asleep() && !std::exchange(was_asleep, true);
    const Generation age = universe.generation() - start;
    return waited != patience && age != limit && !(fell_asleep && age < limit);
  };
  while (universe.generation() - start <= limit) {
    if (const std::optional<tiles::Course> course = find_return(universe, keep_waiting)) {
      if (universe.summary().population == 0) return {.kind = Kind::kDies};
      return Fate::recurring(course->period, course->shift);
    }
    patience = std::min(2 * patience, std::max<Generation>(limit, 2));
  }
  return {.evidence =
              fmt::format("the pattern had not come back as a whole by generation {}, with population {}",
                          universe.generation(), universe.summary().population)};
}

// A generation that comes back is followed only by others that do, so the first can be found by halving.
void add_cycle_entry(SavedState before, Generation in_cycle, Universe& universe, Fate& fate) {
  for (Generation earliest = before.generation(); earliest < in_cycle;) {
    const Generation middle = earliest + (in_cycle - earliest) / 2;
    before.replay(universe, middle);
    SavedState here(universe);
    advance_or_throw(universe, fate.period.value_or(1));
    if (here.matches(universe, fate.displacement.value_or(Point{}))) {
      in_cycle = middle;
    } else {
      earliest = middle + 1;
      before = std::move(here);
    }
  }
  before.replay(universe, in_cycle);
  fate.settled_at = in_cycle;
  fate.population = universe.summary().population;
}

}  // namespace tilelife::driver
