#include "driver/analysis/fate_finder.hpp"

#include <fmt/format.h>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/settling/settling_search.hpp"
#include "driver/support/errors.hpp"
#include "tiles/stacks/stack_cycles.hpp"

namespace tilelife::driver {
namespace {

// Brent's method: a generation, the mark, is waited for, and moves up each time that the wait has doubled.
// Asks returns_within(age of the mark, wait) until it says yes, and gives that age.
template <class Test>
std::optional<Generation> first_mark_to_return(Generation limit, const Test& returns_within) {
  for (Generation age = 0, full_wait = 2;;) {
    const Generation wait = age < limit ? std::min(full_wait, limit - age) : full_wait;
    if (returns_within(age, wait)) return age;
    if (age == limit) return std::nullopt;
    age += wait;
    full_wait = std::min(2 * full_wait, std::max<Generation>(limit, 2));
  }
}

// Of a pattern on a bounded grid that is in its cycle. A ship that circles a torus has a short period of its
// own, and paints a ring in a long one, so short spans come first.
std::optional<std::vector<CensusEntry>> census_in_cycle(Engine& engine, Motion motion, ShapeCache& shapes) {
  constexpr Coord kLongestSpan = 4096;
  for (const Coord span : {4, 12, 60}) {
    if (const auto state = test_span(engine, span, shapes)) return state->fate(shapes).census;
  }
  std::uint64_t unnamed = 0;
  const bool is_in_place = motion.period <= kLongestSpan && motion.shift == Point{};
  const auto state =
      test_span(engine, std::min(motion.period, kLongestSpan), shapes, is_in_place ? &unnamed : nullptr);
  auto census = state ? state->fate(shapes).census : std::nullopt;
  if (census && unnamed != 0) {
    census->push_back({kUnnamedLabel, "", 0, unnamed});
    tidy_census(*census);
  }
  return census;
}

// Of a pattern that comes back as a whole, given an engine that is in its cycle.
Fate fate_in_cycle(Engine& engine, Motion motion, ShapeCache& shapes) {
  const bool has_objects = !engine.rule().fills_empty_space();
  if (has_objects && engine.summary().population == 0) return shapes.fate_of({});
  Fate fate = Fate::recurring(motion);
  if (has_objects && shapes.names_objects() && !engine.rule().alternates())
    fate.census = census_in_cycle(engine, motion, shapes);
  return fate;
}

// This needs no notion of separate objects, so it serves on bounded grids and under rules that flash.
Fate fate_as_a_whole(Engine& engine, Generation limit, ShapeCache& shapes, const FateTest& wants_settling) {
  Pattern start = wants_settling ? engine.snapshot() : Pattern(nullptr);
  std::optional<Motion> motion;
  first_mark_to_return(
      limit, [&](Generation, Generation wait) { return (motion = find_return(engine, wait)).has_value(); });
  if (!motion) {
    return {.evidence =
                fmt::format("the pattern had not come back as a whole by generation {}, with population {}",
                            engine.generation(), engine.summary().population)};
  }
  const Generation in_cycle = engine.generation();
  Fate fate = fate_in_cycle(engine, *motion, shapes);
  if (!wants_settling || !wants_settling(fate)) return fate;
  // A generation that comes back is followed only by others that do.
  fate.settled_at = bisect_run(start, in_cycle, engine, [&](const CellSource& cells) {
    advance_or_throw(engine, motion->period);
    return return_since(cells, engine).has_value();
  });
  replay(start, engine, *fate.settled_at);
  fate.population = engine.summary().population;
  return fate;
}

}  // namespace

Fate FateFinder::fate_of(Engine& engine, const FateTest& wants_settling) {
  if (engine.generation() > std::numeric_limits<Generation>::max() / 2) {
    throw BadValue("the pattern's generation is too near the last that can be counted");
  }
  try {
    return examine(engine, wants_settling);
  } catch (const std::bad_alloc&) {
    return Fate::stopped(engine.generation());
  }
}

std::vector<std::optional<Fate>> FateFinder::fates_of(tiles::BoardStack& stack, Engine& engine) {
  std::vector<std::optional<Fate>> fates(stack.count());
  const auto cycles = tiles::find_cycles(stack, limit_, std::max<Generation>(limit_, 2));
  for (int board = 0; board < stack.count(); ++board) {
    const std::optional<tiles::BoardCycle>& cycle = cycles[board];
    if (!cycle) continue;
    const Generation settled_at = cycle->settled_at;
    const Generation period = cycle->period;
    Fate& fate = fates[board].emplace();
    if (period == 0) continue;
    // A census may depend on the phase, so it is taken in that of the search by an engine.
    const auto mark = first_mark_to_return(
        limit_, [&](Generation age, Generation wait) { return age >= settled_at && wait >= period; });
    shapes_.begin_pattern(stack.rule());
    engine.load(stack.pattern(board));
    advance_or_throw(engine, (mark.value_or(0) - settled_at) % period);
    fate = fate_in_cycle(engine, {static_cast<Coord>(period), {}}, shapes_);
    fate.settled_at = settled_at;
    fate.population = stack.summary(board).population;
  }
  return fates;
}

Fate FateFinder::examine(Engine& engine, const FateTest& wants_settling) {
  shapes_.begin_pattern(engine.rule());
  reload_as_tiles(engine);
  if (engine.rule().topology().bounded() || engine.rule().alternates())
    return fate_as_a_whole(engine, limit_, shapes_, wants_settling);

  Pattern start = wants_settling ? engine.snapshot() : Pattern(nullptr);
  SettlingSearch search(engine, shapes_, limit_);
  const std::optional<FinalState> state = search.wait_for_final_state();
  if (!state) return search.observation();
  Fate fate = state->fate(shapes_);
  if (wants_settling && wants_settling(fate)) state->add_settling(std::move(start), engine, fate);
  return fate;
}

}  // namespace tilelife::driver
