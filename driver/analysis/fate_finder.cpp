#include "driver/analysis/fate_finder.hpp"

#include <fmt/format.h>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/settling/piece_search.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/numbers.hpp"
#include "tiles/stacks/stack_cycles.hpp"

namespace tilelife::driver {
namespace {

// Brent's method: a generation, the mark, is waited for so long, and then moves up by as much. The waits
// double, and the last mark is at the limit.
Generation wait_for_mark(Generation mark, Generation limit) {
  return mark < limit ? std::min(mark + 2, limit - mark) : std::max<Generation>(limit, 2);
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
  for (Generation mark = 0; !motion && mark <= limit; mark += wait_for_mark(mark, limit))
    motion = find_return(engine, wait_for_mark(mark, limit));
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

// The number divided by each of its primes, the least quotient first, and then the number itself.
std::vector<Generation> greatest_divisors(Generation number) {
  std::vector<Generation> divisors = {number};
  Generation rest = number;
  for (Generation factor = 2; factor * factor <= rest; factor += 1 + factor % 2) {
    if (rest % factor != 0) continue;
    divisors.push_back(number / factor);
    while (rest % factor == 0) rest /= factor;
  }
  if (rest != 1) divisors.push_back(number / rest);
  std::ranges::reverse(divisors);
  return divisors;
}

// Every period is a multiple of the least. So if that is a proper divisor of the span, one of the
// greatest divisors is a period too, and they are all passed on the way.
std::optional<Motion> least_motion(const Pattern& start, Engine& engine, Generation span) {
  for (const Generation age : greatest_divisors(span)) {
    advance_or_throw(engine, start->generation() + age - engine.generation());
    const std::optional<Motion> motion = return_since(*start, engine);
    if (age == span) return motion;
    if (!motion) continue;
    engine.load(start);
    return least_motion(start, engine, age);
  }
  return std::nullopt;
}

}  // namespace

Fate FateFinder::fate_of(Engine& engine, const FateTest& wants_settling) try {
  if (engine.generation() > std::numeric_limits<Generation>::max() / 2)
    throw BadValue("the pattern's generation is too near the last that can be counted");
  shapes_.begin_pattern(engine.rule());
  reload_as_tiles(engine);
  if (engine.rule().topology().bounded() || engine.rule().alternates())
    return fate_as_a_whole(engine, limit_, shapes_, wants_settling);
  return fate_on_open_plane(engine, limit_, shapes_, wants_settling);
} catch (const std::bad_alloc&) {
  return Fate::stopped(engine.generation());
}

std::vector<std::optional<Fate>> FateFinder::fates_of(tiles::BoardStack& stack, Engine& engine) {
  std::vector<std::optional<Fate>> fates(stack.count());
  const auto cycles = tiles::find_cycles(stack, limit_, wait_for_mark(limit_, limit_));
  for (int board = 0; board < stack.count(); ++board) {
    const std::optional<tiles::BoardCycle>& cycle = cycles[board];
    if (!cycle) continue;
    const auto [settled_at, period] = *cycle;
    Fate& fate = fates[board].emplace();
    if (period == 0) continue;
    // A census may depend on the phase, so it is taken in that of the search by an engine.
    Generation mark = 0;
    while (mark < settled_at || wait_for_mark(mark, limit_) < period) mark += wait_for_mark(mark, limit_);
    shapes_.begin_pattern(stack.rule());
    engine.load(stack.pattern(board));
    advance_or_throw(engine, (mark - settled_at) % period);
    fate = fate_in_cycle(engine, {static_cast<Coord>(period), {}}, shapes_);
    fate.settled_at = settled_at;
    fate.population = stack.summary(board).population;
  }
  return fates;
}

Fate check_period(Engine& engine, Generation span) try {
  const Generation start = engine.generation();
  if (span > ~start) throw BadValue("--period: that would pass the last generation, 2^64 - 1");
  const Population population = engine.summary().population;
  Fate fate = {.kind = Kind::kDies};
  if (population != 0 || engine.rule().fills_empty_space()) {
    const std::optional<Motion> motion = least_motion(engine.snapshot(), engine, span);
    if (!motion) {
      return {.kind = Kind::kNo,
              .evidence = fmt::format(
                  "the pattern is not itself again after {}; the population was {} at generation {}, {} at "
                  "generation {}",
                  counted(span, "generation"), population, start, engine.summary().population, start + span)};
    }
    fate = Fate::recurring(*motion);
  }
  fate.settled_at = start;
  fate.population = population;
  return fate;
} catch (const std::bad_alloc&) {
  return Fate::stopped(engine.generation());
}

}  // namespace tilelife::driver
