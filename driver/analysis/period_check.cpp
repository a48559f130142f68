#include <fmt/format.h>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/fate_finder.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/numbers.hpp"

namespace tilelife::driver {
namespace {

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
