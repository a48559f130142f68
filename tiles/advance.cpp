// How a Universe moves through time: legs, passes and sleep.
#include "tiles/universe.hpp"

namespace tilelife::tiles {
namespace {

constexpr Generation kSleepingGenerationsPerQuestion = 4'096;

}  // namespace

Stop Universe::advance(Generation generations, const Watch& watch) {
  const Generation goal = generation_ + generations;
  if (options_.coasting && !rule_.grid().bounded() && generations >= Fleet::kShortestVoyage) {
    const auto land = [this] {
      if (!fleet_.empty()) forget_totals();
      fleet_.land_all(generation_);
    };
    try {
      const Stop stop = coast(goal, watch);
      land();
      // Memory was being kept back for the ships, and they may need less.
      if (stop != Stop::kOutOfMemory) return stop;
    } catch (...) {
      land();
      throw;
    }
  }
  return step_tiles(goal - generation_, watch);
}

Stop Universe::coast(Generation goal, const Watch& watch) {
  Watch with_ships = {watch.keep_going, {}};
  if (watch.on_generation) {
    with_ships.on_generation = [&](Generation generation, Summary summary) {
      summary.include(fleet_.summary(generation));
      watch.on_generation(generation, summary);
    };
  }
  while (generation_ < goal && !(asleep() && fleet_.empty())) {
    if (watch.keep_going && !watch.keep_going()) return Stop::kAsked;
    if (goal - generation_ >= Fleet::kShortestVoyage) fleet_.lift(generation_, options_.memory_limit);
    fleet_.begin_leg(generation_);
    if (!asleep()) forget_totals();
    const Stop stop = step_tiles(std::min(goal - generation_, Fleet::kLeg), with_ships);
    if (stop != Stop::kArrived) return stop;
  }
  return step_tiles(goal - generation_, watch);
}

Stop Universe::step_tiles(Generation generations, const Watch& watch) {
  PassSummaries summaries;
  while (generations > 0 && !asleep()) {
    if (watch.keep_going && !watch.keep_going()) return Stop::kAsked;
    last_edited_ = nullptr;
    const Stop stop = stepper_.prepare(rule_, options_.memory_limit - fleet_.bytes());
    if (stop != Stop::kArrived) return stop;
    const int most = static_cast<int>(std::min<Generation>(generations, kernel::kMaxGenerations));
    const int odd_step = most % 2 == 1 ? most : most - 1;
    stepper_.run_pass(rule_, generation_, odd_step, watch.on_generation ? &summaries : nullptr);
    forget_totals();
    generation_ += odd_step;
    generations -= odd_step;
    if (!watch.on_generation) continue;
    for (int i = 0; i < odd_step; ++i) watch.on_generation(generation_ - odd_step + i + 1, summaries[i]);
  }
  if (!asleep()) return Stop::kArrived;
  stepper_.retire_idle_groups();
  return repeat_sleeping(generations, watch);
}

Stop Universe::repeat_sleeping(Generation generations, const Watch& watch) {
  if (!watch.on_generation) {
    if (generations % 2 == 1) stepper_.flip();
    generation_ += generations;
    return Stop::kArrived;
  }
  for (Generation done = 0; done < generations; ++done) {
    if (done % kSleepingGenerationsPerQuestion == 0 && watch.keep_going && !watch.keep_going())
      return Stop::kAsked;
    stepper_.flip();
    watch.on_generation(++generation_, summary());
  }
  return Stop::kArrived;
}

}  // namespace tilelife::tiles
