#include <fmt/format.h>

#include <numeric>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/fate_finder.hpp"
#include "driver/analysis/growth/growth.hpp"
#include "driver/analysis/settling/piece_search.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

// Four full passes of the engine, and a multiple of the periods of nearly everything in ash.
constexpr Generation kPollStride = 28;
constexpr Generation kFirstStage = 16'384;
constexpr Generation kLongestTrace = 65'536;
// Covers most small periods, for a pattern that settles too near the limit to show its own.
constexpr Coord kLastSpan = 120;
// Where a search of all periods starts: a multiple of most ships', and longer than their sparks last.
constexpr Coord kFirstSearchSpan = 240;
// Room for the first two spans, and for sparks to die before them.
constexpr Generation kSearchBeforeLimit = 8 * kFirstSearchSpan;
constexpr Coord kLongestSearchSpan = 1 << 20;
// By then few soups are still alive, a replicator is well away from the ash, and a gun shows its period.
// A whole number of polls.
constexpr Generation kFirstLook = 100 * kPollStride;
// From this age on, most polls are skipped, so that the engine can hash.
constexpr Generation kAgeOfSkipping = 1 << 20;

// For work that a verdict can do without.
void if_memory_allows(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    return;
  }
}

Coord search_span(Generation wanted, bool at_limit) {
  return std::clamp(static_cast<Coord>(wanted), kFirstSearchSpan,
                    at_limit ? kLongestSearchSpan : static_cast<Coord>(kLongestTrace));
}

// Runs a pattern on the open plane, and decides when it is worth testing for a final state. Nothing here can
// make a verdict wrong, as only a FinalState whose pieces never meet is one; it can only make it late.
//
// The run goes in stages that end at generation 16,384, its doublings, and the limit. For most of a stage the
// population is *polled*, and the usual periods are tested when it repeats. In the last quarter it is
// *traced* in every generation, which may suggest a longer period or a source. Then all periods are tried.
// A shorter trace comes before the first stage. A stage through which a steady gain holds is only run.
class SettlingSearch {
 public:
  SettlingSearch(Engine& engine, ShapeCache& shapes, Generation limit)
      : largest_population_(far_beyond(engine.summary().population, kPopulationOutOfHand)),
        engine_(engine),
        shapes_(shapes),
        start_(engine.generation()),
        limit_(limit),
        explosion_(engine.summary(), limit),
        home_(engine.summary().bounds),
        milestones_{{start_, engine.summary().population}} {}

  // Empty if the limit comes first, or the pattern grows out of hand or is sure to grow for ever.
  std::optional<FinalState> wait_for_final_state() {
    if (auto state = take_first_look()) return state;
    for (Generation stage = kFirstStage; can_go_on() && age() < limit_; stage *= 2) {
      const Generation end = end_of(stage);
      if (keeps_to_trend(end)) {
        if (grows_for_ever() || age() >= limit_) return std::nullopt;
        continue;
      }
      if (stage <= 2 * kFirstStage && follow_replicator(stage)) return std::nullopt;
      if (auto state = poll_until(end - std::min(end / 4, kLongestTrace))) return state;
      if (!can_go_on()) break;
      if (auto state = trace_until(end)) return state;
      look_for_sources();
      if (grows_for_ever()) return std::nullopt;
      if (age() >= limit_) continue;
      if (auto state = search_all_periods()) return state;
    }
    if (milestones_.back().first != engine_.generation())
      milestones_.emplace_back(engine_.generation(), engine_.summary().population);
    // Tests take time themselves, and may already have carried the run past the limit.
    if (auto state = can_go_on() ? test(kLastSpan) : std::nullopt) return state;
    return search_all_periods();
  }

  // After that has failed: `growing` or `unknown`, with what was seen.
  [[nodiscard]] Fate observation() const {
    Fate fate = plain_observation();
    if (replicates_) {
      fate.label = "zz_REPLICATOR";
    } else if (fate.kind == Kind::kGrowing && growth_) {
      fate.sources = growth_->sources;
      fate.census = growth_->census;
    } else if (gains_steadily()) {
      fate.label = linear_growth_label(populations_, trend_->period);
    } else if (explodes_ || milestones_.back().second > largest_population_) {
      fate.label = "zz_EXPLOSIVE";
    }
    return fate;
  }

 private:
  [[nodiscard]] Generation age() const { return engine_.generation() - start_; }
  [[nodiscard]] bool can_go_on() const {
    return !stopped_ && !explodes_ && engine_.summary().population <= largest_population_;
  }
  [[nodiscard]] bool grows_for_ever() const { return growth_ && growth_->is_endless; }
  [[nodiscard]] Generation end_of(Generation stage) const { return stage < limit_ / 4 * 3 ? stage : limit_; }
  [[nodiscard]] bool gains_steadily() const {
    constexpr Generation kShortestTrend = 60;
    return trend_ && trend_->gain > 0 &&
           populations_.size() >= std::max<Generation>(kShortestTrend, 3 * trend_->period);
  }

  void advance(Generation generations, const tiles::Observer& observer = {}) {
    if (engine_.advance(generations, observer) != tiles::Stop::kArrived) stopped_ = true;
  }

  std::optional<FinalState> take_first_look() {
    if (limit_ < kFirstStage) return std::nullopt;
    if (auto state = poll_until(kFirstLook - kFirstLook / 4)) return state;
    if (can_go_on() && age() < kFirstLook) trace_populations(kFirstLook - age());
    if (gains_steadily()) look_for_sources();
    return std::nullopt;
  }

  void look_for_sources() {
    growth_.reset();
    if (!can_go_on() || !shapes_.names_objects()) return;
    const Coord longest = std::min(static_cast<Coord>(age() / 2), kLongestSearchSpan);
    if_memory_allows([&] { growth_ = find_growth(engine_, populations_, longest, shapes_); });
  }

  // Steady growth needs no polls, trace or new search for sources, so long as the population is just what the
  // trend foretells. The strides are long enough to hash, and too short for an explosion to get far.
  bool keeps_to_trend(Generation end) {
    constexpr Generation kLeastStride = 2'048;
    while (gains_steadily() && can_go_on() && age() < end) {
      advance(std::min(std::max(kLeastStride, std::bit_floor(age() / 32)), end - age()));
      const Generation time = engine_.generation() - trace_start_ - 1;
      const Population gain = Population{time / trend_->period} * static_cast<Generation>(trend_->gain);
      if (engine_.summary().population == populations_[time % trend_->period] + gain) continue;
      trend_.reset();
      growth_.reset();
    }
    if (!gains_steadily()) return false;
    milestones_.emplace_back(engine_.generation(), engine_.summary().population);
    // A collision may leave as many cells as went into it.
    if (growth_ && !growth_->has_its_objects_in(engine_)) look_for_sources();
    return true;
  }

  // Nothing settles while a replicator is at large, and hashing follows one a hundred times as fast. So the
  // run goes straight to the limit. Returns true if one is still at large there, and is no part of a ship or
  // a puffer. Otherwise the engine is put back.
  bool follow_replicator(Generation stage) {
    constexpr Generation kShortTrace = 1'200;
    const auto is_at_large = [this] {
      return has_replicator_outside(home_.grown(static_cast<Coord>(age() / 16)), engine_, shapes_);
    };
    const auto is_in_hand = [this] { return engine_.summary().population <= largest_population_ / 8; };
    if (age() < kFirstLook || age() + kShortTrace > end_of(stage) ||
        engine_.summary().population > kPopulationBeyondAsh || !is_at_large())
      return false;
    const Pattern present = engine_.snapshot();
    auto milestones = milestones_;
    if_memory_allows([&] {
      for (; end_of(stage) < limit_ && is_in_hand(); stage *= 2) {
        advance_or_throw(engine_, stage - age());
        milestones.emplace_back(engine_.generation(), engine_.summary().population);
      }
      if (is_in_hand()) advance_or_throw(engine_, limit_ - kShortTrace - age());
      if (!is_in_hand()) return;
      trace_populations(kShortTrace);
      milestones.emplace_back(engine_.generation(), engine_.summary().population);
      replicates_ = can_go_on() && !gains_steadily() && is_at_large() &&
                    !PieceSearch(engine_, shapes_, kFirstSearchSpan / 4).try_span(kFirstSearchSpan, false);
    });
    trend_.reset();
    stopped_ = false;
    if (replicates_) milestones_ = std::move(milestones);
    if (!replicates_) engine_.load(present);
    return replicates_;
  }

  // While a ship is on its way, no poll can show anything new. The last few are needed to see a repeat.
  void skip_quiet_polls(Generation end, Generation polls_kept) {
    Generation until = std::min(quiet_until_, next_test_);
    if (age() >= std::max(kAgeOfSkipping, next_skip_) &&
        engine_.summary().population < largest_population_ / 2) {
      until = std::max(until, age() + age() / 4);
      next_skip_ = until + polls_kept * kPollStride;
    }
    until = std::min(until, end);
    const Generation polls = until > age() ? (until - age()) / kPollStride : 0;
    if (polls > polls_kept) advance((polls - polls_kept) * kPollStride);
  }

  // Tests the two usual periods when the population repeats.
  std::optional<FinalState> poll_until(Generation end) {
    std::array<Population, 7> recent{};
    while (age() < end && can_go_on()) {
      skip_quiet_polls(end, recent.size());
      if (stopped_) break;
      advance(std::min(kPollStride, end - age()),
              {.cells_unread_until = age() >= kFirstLook ? start_ + end : 0});
      std::shift_right(recent.begin(), recent.end(), 1);
      recent[0] = engine_.summary().population;
      explodes_ = explosion_.is_shown_by(age(), engine_.summary());
      const bool steady = recent[0] == recent[1] && recent[0] == recent[2];
      const bool steady_in_threes = recent[0] == recent[3] && recent[0] == recent[6];
      if (age() < next_test_ || !(steady || steady_in_threes)) continue;
      if (auto state = test(steady ? 4 : 12)) return state;
    }
    return std::nullopt;
  }

  void trace_populations(Generation generations) {
    reload_as_tiles(engine_);
    populations_.clear();
    trace_start_ = engine_.generation();
    const tiles::Observer tracer = {
        [this] { return populations_.empty() || populations_.back() <= largest_population_; },
        [this](Generation, const tiles::Summary& summary) { populations_.push_back(summary.population); }};
    const Generation last = age() + generations < limit_ ? 0 : std::min(generations, kSearchBeforeLimit);
    advance(generations - last, tracer);
    if (last > 0 && !stopped_) {
      if_memory_allows([this] { before_limit_ = engine_.snapshot(); });
      advance(last, tracer);
    }
    trend_ = find_trend(populations_);
  }

  // Tests whatever period the populations have, times a glider's, which does not show in them.
  std::optional<FinalState> trace_until(Generation end) {
    if (age() >= end || !can_go_on()) return std::nullopt;
    const Coord extent = extent_of(engine_.summary().bounds);
    trace_populations(end - age());
    spreads_ = extent_of(engine_.summary().bounds) > extent + std::ssize(populations_) / 64;
    milestones_.emplace_back(engine_.generation(), engine_.summary().population);
    if (!trend_ || trend_->gain != 0 || !can_go_on()) return std::nullopt;
    const auto period = static_cast<Coord>(trend_->period);
    if (auto state = test(std::lcm<Coord>(period, 4))) return state;
    const Coord span = 2 * std::lcm<Coord>(period, 12);
    return span <= std::max(kFirstSearchSpan, static_cast<Coord>(age() / 32)) ? test(span) : std::nullopt;
  }

  std::optional<FinalState> test(Coord span) {
    std::optional<FinalState> state;
    try {
      state = test_span(engine_, span, shapes_);
    } catch (const tiles::MemoryLimitError&) {
      stopped_ = true;  // and what was seen so far may still show growth
    }
    const Coord meeting = state ? state->next_meeting() : kNever;
    meeting_ahead_ = meeting != kNever;
    next_test_ = age() + (meeting_ahead_ ? meeting : age() / 32);
    if (!state || !meeting_ahead_) return state;
    next_meeting_ = next_test_;
    quiet_until_ = state->generation() - start_ + meeting;
    return std::nullopt;
  }

  // Tries ever longer spans, whatever the population suggests. They are stepped a generation at a time, at
  // about eight times the usual cost, so each is allowed only a small share of the work of the run. The
  // search at the limit starts a little before it, with the short spans, and begins its longest at the limit
  // itself.
  std::optional<FinalState> try_spans(PieceSearch& pieces, Generation run) {
    const bool at_limit = run >= limit_;
    const Coord longest = search_span(std::max(run, limit_) / 2, at_limit);
    const auto to_limit = [&] { return static_cast<Coord>(limit_ - std::min(age(), limit_)); };
    Population allowed = PieceSearch::kAnyWork;
    for (Coord span = kFirstSearchSpan;;) {
      if (auto state = pieces.try_span(span, span < longest && (at_limit || !spreads_), allowed)) {
        const Coord meeting = state->next_meeting();
        if (meeting == kNever) return state;
        meeting_ahead_ = true;
        next_meeting_ = state->generation() - start_ + meeting;
        if (meeting >= longest) return std::nullopt;
      }
      if (span >= longest) return std::nullopt;
      const Population work_of_run = pieces.busy_cells(false) * run;
      allowed = at_limit ? std::max(work_of_run / 16, kTriflingWork) : work_of_run / (spreads_ ? 64 : 32);
      // Each span is six times the last, unless that would leave less than a threefold step to the longest.
      span = span * 18 <= longest ? span * 6 : longest;
      if (!at_limit && pieces.busy_cells(true) * static_cast<Generation>(span) > allowed) return std::nullopt;
      if (at_limit && (span > to_limit() || span == longest)) {
        pieces.watch(to_limit());
        span = longest;
      }
    }
  }

  // Looks for pieces, and then for the whole to come back. A failure puts the engine back.
  std::optional<FinalState> search_all_periods() {
    if (!can_go_on() || plain_observation().kind == Kind::kGrowing) return std::nullopt;
    const Generation run = age();
    const bool at_limit = run >= limit_;
    const Coord wait = search_span(run / (at_limit ? 2 : 4), at_limit);
    // A ship that meets something sooner may be a signal in a loop.
    if (next_meeting_ > run + static_cast<Generation>(wait)) return std::nullopt;
    const Pattern present = engine_.snapshot();
    if (at_limit && before_limit_) engine_.load(*std::exchange(before_limit_, std::nullopt));
    PieceSearch pieces(
        engine_, shapes_,
        at_limit ? std::min(static_cast<Coord>(run - age()), kFirstSearchSpan) : kFirstSearchSpan);
    if (auto state = try_spans(pieces, run)) return state;
    if (at_limit || (!spreads_ && pieces.sleepers_repeat_within(wait))) {
      engine_.load(present);
      if (auto state = test_as_one_piece(engine_, wait, shapes_)) return state;
    }
    engine_.load(present);
    return std::nullopt;
  }

  [[nodiscard]] Fate plain_observation() const {
    auto milestones = milestones_;
    const Population population = milestones.back().second;
    if (milestones.size() > 4) milestones.erase(milestones.begin() + 1, milestones.end() - 3);
    const auto text_of = [](const auto& seen) {
      return fmt::format("{} at generation {}", seen.second, seen.first);
    };
    const std::string history = "the population was " + join(milestones, ", ", text_of);

    if (gains_steadily()) {
      const bool was_traced = milestones.back().first - trace_start_ == populations_.size();
      return {.kind = Kind::kGrowing,
              .evidence = fmt::format("it gained {} every {}{} for the last {}; {}",
                                      counted(trend_->gain, "cell"), counted(trend_->period, "generation"),
                                      was_traced ? "" : ", whenever it was counted,",
                                      grouped(milestones.back().first - trace_start_), history)};
    }
    const bool kept_rising =
        std::ranges::is_sorted(milestones, {}, [](const auto& milestone) { return milestone.second; });
    if (explodes_) return {.kind = Kind::kGrowing, .evidence = "it gained ever faster; " + history};
    if (grows_for_ever() || population > largest_population_ ||
        (kept_rising && population > far_beyond(milestones[0].second, kPopulationBeyondAsh)))
      return {.kind = Kind::kGrowing, .evidence = history};
    if (stopped_) return Fate::stopped(engine_.generation());
    return {.evidence = (meeting_ahead_ ? "a ship may yet meet something; " : "") + history};
  }

  Population largest_population_;
  Engine& engine_;
  ShapeCache& shapes_;
  Generation start_;
  Generation limit_;
  Generation quiet_until_ = 0;  // the age until which it is proved that no two pieces meet
  Generation next_test_ = 0;
  Generation next_meeting_ = 0;  // the age of one that was foreseen
  Generation next_skip_ = 0;
  Generation trace_start_ = 0;
  std::optional<Trend> trend_;
  std::vector<Population> populations_;  // of each generation in the last trace
  std::optional<Pattern> before_limit_;  // from which the last search starts
  std::optional<Growth> growth_;
  ExplosionWatch explosion_;
  Box home_;  // where the pattern began
  // The generation and population at the start, and at the end of each stage.
  std::vector<std::pair<Generation, Population>> milestones_;
  bool stopped_ = false;
  bool spreads_ = false;  // in the last trace
  bool explodes_ = false;
  bool replicates_ = false;
  bool meeting_ahead_ = false;
};

}  // namespace

Fate fate_on_open_plane(Engine& engine, Generation limit, ShapeCache& shapes,
                        const FateTest& wants_settling) {
  Pattern start = wants_settling ? engine.snapshot() : Pattern(nullptr);
  SettlingSearch search(engine, shapes, limit);
  const std::optional<FinalState> state = search.wait_for_final_state();
  if (!state) return search.observation();
  Fate fate = state->fate(shapes);
  if (wants_settling && wants_settling(fate)) state->add_settling(std::move(start), engine, fate);
  return fate;
}

}  // namespace tilelife::driver
