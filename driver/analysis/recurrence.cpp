#include "driver/analysis/recurrence.hpp"

#include <fmt/format.h>

#include <bitset>

namespace tilelife::driver {
namespace {

// Whole passes of the engine.
constexpr Generation kReturnStride = 63;

// Looks for the engine's cells, which are `first`, to come back, but steps only to the ages that `is_likely`
// picks.
template <class IsLikely, class StepTo>
std::optional<tiles::Motion> watch_for_return(Engine& engine, const Pattern& first, Generation longest,
                                              const IsLikely& is_likely, const StepTo& step_to) {
  const tiles::Summary summary = engine.summary();
  const std::uint64_t digest = engine.digest();
  const auto step = [&](Generation age) -> std::optional<tiles::Summary> {
    if (age == longest) return std::nullopt;
    if (!is_likely(age)) return tiles::Summary{summary.population + 1, {}};
    step_to(first->generation() + age + 1);
    return engine.summary();
  };
  return tiles::find_period(engine.rule(), summary, step, [&](Point shift) {
    // The digest costs nothing for cells that sleep.
    return (shift != Point{} || engine.digest() == digest) && is_moved_copy(engine, *first, shift);
  });
}

}  // namespace

// Baby steps and giant steps, so that a long wait costs no more than a plain run. One stride is taken a
// generation at a time. If a later stride ends on the look of k generations before the first one's end, the
// cells of that end may be back in k more.
std::optional<tiles::Motion> find_return(Engine& engine, Generation longest, const ReturnObserver& observer) {
  const Pattern first = engine.snapshot();
  const Generation end = first->generation() + longest;
  std::optional<Pattern> at_end;
  const auto step_to = [&](Generation generation) {
    if (generation > end && !at_end) {
      advance_or_throw(engine, end - engine.generation());
      at_end = engine.snapshot();
    }
    advance_or_throw(engine, generation - engine.generation(), {.cells_unread_until = end});
  };
  std::vector<std::pair<tiles::Summary, std::uint64_t>> looks;
  const auto note_look = [&](Generation) {
    if (observer.on_baby_step) observer.on_baby_step();
    if (longest > kReturnStride) looks.emplace_back(engine.summary(), engine.digest());
    return true;
  };
  auto motion = watch_for_return(engine, first, std::min(longest, kReturnStride), note_look, step_to);
  if (motion || longest <= kReturnStride) return motion;

  std::bitset<kReturnStride> likely;
  const auto is_likely = [&](Generation age) {
    if (age % kReturnStride == 0) {
      step_to(first->generation() + kReturnStride + age);
      const tiles::Summary now = engine.summary();
      for (std::size_t i = 0; i < kReturnStride; ++i) {
        const auto& [then, digest] = looks[kReturnStride - 1 - i];
        likely[i] = now.population == then.population && now.bounds.width() == then.bounds.width() &&
                    now.bounds.height() == then.bounds.height() &&
                    (now.bounds != then.bounds || engine.digest() == digest);
      }
    }
    return likely.test(age % kReturnStride);
  };
  motion = watch_for_return(engine, engine.snapshot(), longest, is_likely, step_to);
  if (motion && motion->period > kReturnStride) {
    // The cycle may have been entered only during the first stride.
    replay(first, engine, first->generation() + kReturnStride - 1);
    advance_or_throw(engine, motion->period - kReturnStride, {{}, observer.on_later_generation});
    advance_or_throw(engine, 1);
    if (is_moved_copy(engine, *first, motion->shift)) return motion;
  }
  if (at_end) engine.load(std::move(*at_end));
  advance_or_throw(engine, end - engine.generation());
  return std::nullopt;
}

// Brent's method: the generation that is waited for moves up each time that the wait has doubled.
Fate find_recurrence(Engine& engine, Generation limit) {
  const Generation start = engine.generation();
  Generation patience = 2;
  for (Generation age = 0; age <= limit; age = engine.generation() - start) {
    if (const auto motion = find_return(engine, age < limit ? std::min(patience, limit - age) : patience)) {
      if (engine.summary().population == 0 && !engine.rule().fills_empty_space())
        return {.kind = Kind::kDies};
      return Fate::recurring(motion->period, motion->shift);
    }
    patience = std::min(2 * patience, std::max<Generation>(limit, 2));
  }
  return {.evidence =
              fmt::format("the pattern had not come back as a whole by generation {}, with population {}",
                          engine.generation(), engine.summary().population)};
}

// A generation that comes back is followed only by others that do, so the first can be found by halving.
void add_cycle_entry(Pattern before, Generation in_cycle, Engine& engine, Fate& fate) {
  for (Generation earliest = before->generation(); earliest < in_cycle;) {
    const Generation middle = earliest + (in_cycle - earliest) / 2;
    replay(before, engine, middle);
    Pattern here = engine.snapshot();
    advance_or_throw(engine, fate.period.value_or(1));
    if (is_moved_copy(engine, *here, fate.displacement.value_or(Point{}))) {
      in_cycle = middle;
    } else {
      earliest = middle + 1;
      before = std::move(here);
    }
  }
  replay(before, engine, in_cycle);
  fate.settled_at = in_cycle;
  fate.population = engine.summary().population;
}

}  // namespace tilelife::driver
