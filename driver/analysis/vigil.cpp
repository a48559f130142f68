#include "driver/analysis/vigil.hpp"

#include <fmt/format.h>

#include "driver/base/numbers.hpp"
#include "driver/base/text.hpp"

namespace tilelife::driver {
namespace {

// Four full passes of the engine, and a multiple of the periods of nearly everything in ash.
constexpr Generation kGlanceStride = 28;
constexpr Generation kFirstStudy = 16'384;
constexpr Generation kLongestStudy = 65'536;
// Covers most small periods, for a pattern that settles too near the limit to show its own.
constexpr Coord kLastSpan = 120;

constexpr std::uint64_t kPopulationOutOfHand = 1'000'000;
constexpr std::uint64_t kFactorOutOfHand = 20;
// Well above the ash of the long-lived small patterns: Lidka leaves 1,623 cells.
constexpr std::uint64_t kPopulationBeyondAsh = 10'000;
constexpr Generation kShortestTrend = 60;

}  // namespace

Vigil::Vigil(Universe& universe, Catalogue& catalogue, Generation limit)
    : universe_(universe),
      catalogue_(catalogue),
      start_(universe.generation()),
      limit_(limit),
      largest_population_(std::max(kPopulationOutOfHand, kFactorOutOfHand * universe.summary().population)),
      milestones_{{start_, universe.summary().population}} {}

void Vigil::advance(Generation generations, const tiles::Watch& watch) {
  if (universe_.advance(generations, watch) != tiles::Stop::kArrived) stopped_ = true;
}

// Studies fill the last quarter of ever longer stretches, and of the whole run.
std::optional<FinalState> Vigil::wait_for_final_state() {
  for (Generation stretch = kFirstStudy; can_go_on() && age() < limit_; stretch *= 2) {
    const Generation end = stretch < limit_ / 4 * 3 ? stretch : limit_;
    if (auto state = glance_until(end - std::min(end / 4, kLongestStudy))) return state;
    if (auto state = study_until(end)) return state;
  }
  if (milestones_.back().first != universe_.generation())
    milestones_.emplace_back(universe_.generation(), universe_.summary().population);
  // Tests take time themselves, and may already have carried the run past the limit.
  return can_go_on() ? test(kLastSpan) : std::nullopt;
}

// Looks at the population now and then, and tests the two usual periods when it repeats.
std::optional<FinalState> Vigil::glance_until(Generation end) {
  std::array<std::uint64_t, 7> recent{};
  while (age() < end && can_go_on()) {
    advance(std::min(kGlanceStride, end - age()));
    std::shift_right(recent.begin(), recent.end(), 1);
    recent[0] = universe_.summary().population;
    if (universe_.asleep()) return test(2);
    const bool steady = recent[0] == recent[1] && recent[0] == recent[2];
    const bool steady_in_threes = recent[0] == recent[3] && recent[0] == recent[6];
    if (age() < next_test_ || !(steady || steady_in_threes)) continue;
    if (auto state = test(steady ? 4 : 12)) return state;
  }
  return std::nullopt;
}

// Records every population, and tests whatever period they have. A glider's does not show in them.
std::optional<FinalState> Vigil::study_until(Generation end) {
  if (age() >= end || !can_go_on()) return std::nullopt;
  std::vector<std::uint64_t> populations;
  advance(end - age(),
          {[&] { return populations.empty() || populations.back() <= largest_population_; },
           [&](Generation, const tiles::Summary& summary) { populations.push_back(summary.population); }});
  milestones_.emplace_back(universe_.generation(), universe_.summary().population);
  trend_ = find_trend(populations);
  trend_length_ = populations.size();
  if (!trend_ || trend_->gain != 0 || !can_go_on()) return std::nullopt;
  const auto period = static_cast<Coord>(trend_->period);
  for (const Coord span : {std::lcm<Coord>(period, 4), 2 * std::lcm<Coord>(period, 12)}) {
    if (auto state = test(span)) return state;
  }
  return std::nullopt;
}

std::optional<FinalState> Vigil::test(Coord span) {
  std::optional<FinalState> state = FinalState::observe(universe_, span, catalogue_);
  const std::optional<Coord> meeting = state ? state->next_meeting() : std::nullopt;
  meeting_ahead_ = meeting.has_value();
  next_test_ = age() + static_cast<Generation>(meeting.value_or(static_cast<Coord>(age() / 32)));
  return meeting ? std::nullopt : std::move(state);
}

Fate Vigil::observation() const {
  auto milestones = milestones_;
  const std::uint64_t population = milestones.back().second;
  if (milestones.size() > 4) milestones.erase(milestones.begin() + 1, milestones.end() - 3);
  std::vector<std::string> seen;
  seen.reserve(milestones.size());
  for (const auto& [generation, cells] : milestones)
    seen.push_back(fmt::format("{} at generation {}", cells, generation));
  const std::string history = "the population was " + join(seen, ", ");

  if (trend_ && trend_->gain > 0 &&
      trend_length_ >= std::max<Generation>(kShortestTrend, 3 * trend_->period)) {
    return {
        .kind = Kind::kGrowing,
        .evidence = fmt::format("it gained {} every {} for the last {}; {}", counted(trend_->gain, "cell"),
                                counted(trend_->period, "generation"), grouped(trend_length_), history)};
  }
  const bool kept_rising =
      std::ranges::is_sorted(milestones, {}, [](const auto& milestone) { return milestone.second; });
  const bool far_beyond_start =
      population > std::max(kPopulationBeyondAsh, kFactorOutOfHand * milestones[0].second);
  if (population > largest_population_ || (kept_rising && far_beyond_start))
    return {.kind = Kind::kGrowing, .evidence = history};
  if (stopped_) return Fate::stopped(universe_.generation());
  return {.evidence = (meeting_ahead_ ? "a ship may yet meet something; " : "") + history};
}

}  // namespace tilelife::driver
