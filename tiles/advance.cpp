// How a Universe moves through time: legs, passes and sleep.
#include "tiles/universe.hpp"

namespace tilelife::tiles {
namespace {

constexpr Generation kSleepingGenerationsPerQuestion = 4'096;

// What saving a pattern takes: a list of its tiles, and some buffers.
constexpr std::size_t kBytesToSave = std::size_t{1} << 20;
constexpr std::size_t kShareToSave = 24;

}  // namespace

template <class Work>
Stop Universe::attempt(const Work& work) {
  last_edited_ = nullptr;
  Stop stop = Stop::kOutOfMemory;
  try {
    return work();
  } catch (const Interrupt::Raised&) {
    stop = Stop::kAsked;
  } catch (const std::bad_alloc&) {
  }
  start_over();
  return stop;
}

Stop Universe::advance(Generation generations, const Watch& watch) {
  const Generation goal = generation_ + generations;
  Stop stop = coast(goal, watch);
  if (stop == Stop::kOutOfMemory && !fleet_.empty()) {
    // Memory was being kept back for the ships, and they may need less.
    stop = attempt([this] {
      land_ships();
      return Stop::kArrived;
    });
  }
  return stop == Stop::kArrived ? step_tiles(goal - generation_, watch) : stop;
}

// Goes on in legs for as long as ships coast, or there is time for any that are found to repay it.
Stop Universe::coast(Generation goal, const Watch& watch) {
  const auto may_lift = [&] {
    return options_.coasting && !rule_.grid().bounded() &&
           std::max(goal, watch.cells_unread_until) - generation_ >= Fleet::kShortestVoyage;
  };
  Stop stop = Stop::kArrived;
  while (stop == Stop::kArrived && generation_ < goal && !asleep() && (!fleet_.empty() || may_lift())) {
    if (options_.interrupt.raised() || (watch.keep_going && !watch.keep_going())) return Stop::kAsked;
    const Generation leg = std::min(goal - generation_, Fleet::kLeg);
    stop = attempt([&] {
      if (generation_ + leg > fleet_.leg_end()) {
        if (may_lift()) fleet_.lift(generation_, options_.memory_limit);
        fleet_.begin_leg(generation_);
        if (!stepper_.asleep()) forget_totals();
      }
      if (watch.on_generation) fleet_.summary(generation_);  // here, it may fail harmlessly
      return Stop::kArrived;
    });
    if (stop == Stop::kArrived) stop = step_tiles(leg, watch);
  }
  return stop;
}

Stop Universe::step_tiles(Generation generations, const Watch& watch) {
  PassSummaries summaries;
  while (generations > 0 && !stepper_.asleep()) {
    if (watch.keep_going && !watch.keep_going()) return Stop::kAsked;
    const int most = static_cast<int>(std::min<Generation>(generations, kernel::kMaxGenerations));
    const int odd_step = most % 2 == 1 ? most : most - 1;
    store_.leave_free(kBytesToSave + store_.reserved_bytes() / kShareToSave + fleet_.bytes());
    const Stop stop = attempt([&] {
      const Stop ready = stepper_.prepare(rule_, options_.memory_limit - fleet_.bytes());
      if (ready == Stop::kArrived)
        stepper_.run_pass(rule_, generation_, odd_step, watch.on_generation ? &summaries : nullptr);
      return ready;
    });
    forget_totals();
    if (stop != Stop::kArrived) return stop;
    tiles_after_pass_ = store_.tile_count();
    generation_ += odd_step;
    generations -= odd_step;
    for (int i = 0; watch.on_generation && i < odd_step; ++i) {
      const Generation generation = generation_ - odd_step + i + 1;
      summaries[i].include(fleet_.summary(generation));
      watch.on_generation(generation, summaries[i]);
    }
  }
  if (!stepper_.asleep()) return Stop::kArrived;
  const Stop stop = attempt([this] {
    stepper_.retire_idle_groups();
    return Stop::kArrived;
  });
  return stop == Stop::kArrived ? repeat_sleeping(generations, watch) : stop;
}

Stop Universe::repeat_sleeping(Generation generations, const Watch& watch) {
  if (!watch.on_generation) {
    if (generations % 2 == 1) stepper_.flip();
    generation_ += generations;
    return Stop::kArrived;
  }
  for (Generation done = 0; done < generations; ++done) {
    if (done % kSleepingGenerationsPerQuestion == 0 &&
        (options_.interrupt.raised() || (watch.keep_going && !watch.keep_going())))
      return Stop::kAsked;
    stepper_.flip();
    ++generation_;
    watch.on_generation(generation_, summary());
  }
  return Stop::kArrived;
}

}  // namespace tilelife::tiles
