#include "driver/analysis/fate_finder.hpp"

#include "driver/analysis/recurrence.hpp"
#include "driver/analysis/settling.hpp"
#include "driver/analysis/settling_search.hpp"
#include "driver/base/errors.hpp"

namespace tilelife::driver {

Fate FateFinder::fate_of(Universe& universe, const std::function<bool(const Fate&)>& wants_settling) {
  if (universe.generation() > std::numeric_limits<Generation>::max() / 2) {
    throw BadValue("the pattern's generation is too near the last that can be counted");
  }
  try {
    return examine(universe, wants_settling);
  } catch (const tiles::MemoryLimitError&) {
    return Fate::stopped(universe.generation());
  } catch (const std::bad_alloc&) {
    return Fate::stopped(universe.generation());
  }
}

Fate FateFinder::examine(Universe& universe, const std::function<bool(const Fate&)>& wants_settling) {
  cycles_.begin_pattern(universe.rule());
  const std::optional<SavedState> start = wants_settling ? std::optional(SavedState(universe)) : std::nullopt;

  if (universe.rule().grid().bounded() || universe.rule().alternates()) {
    Fate fate = find_recurrence(universe, limit_);
    if (fate.kind == Kind::kUnknown) return fate;
    const Generation in_cycle = universe.generation();
    add_census_in_cycle(universe, fate);
    if (start && wants_settling(fate)) add_cycle_entry(*start, in_cycle, universe, fate);
    return fate;
  }

  SettlingSearch search(universe, cycles_, limit_);
  const std::optional<FinalState> state = search.wait_for_final_state();
  if (!state) return search.observation();
  Fate fate = state->verdict();
  if (cycles_.names_objects() || fate.kind == Kind::kDies) fate.census = state->census(cycles_);
  if (start && wants_settling(fate)) {
    fate.settled_at = find_settling(*start, *state, universe);
    fate.population = state->population_at(*fate.settled_at);
  }
  return fate;
}

void FateFinder::add_census_in_cycle(Universe& universe, Fate& fate) {
  constexpr Generation kLongestSpan = 4096;
  if (fate.kind == Kind::kDies) fate.census.emplace();
  if (!fate.period || !cycles_.names_objects() || universe.rule().alternates()) return;
  // A ship that circles a torus has a short period of its own, and paints a ring in a long one.
  for (const Generation span :
       {Generation{4}, Generation{12}, Generation{60}, std::min(*fate.period, kLongestSpan)}) {
    if (const auto state = FinalState::observe(universe, static_cast<Coord>(span), cycles_)) {
      fate.census = state->census(cycles_);
      return;
    }
  }
}

}  // namespace tilelife::driver
