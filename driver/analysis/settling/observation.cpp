// What is said of a pattern that has not settled.
#include <fmt/format.h>

#include "driver/analysis/settling/settling_search.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

bool SettlingSearch::gains_steadily() const {
  constexpr Generation kShortestTrend = 60;
  return trend_ && trend_->gain > 0 &&
         populations_.size() >= std::max<Generation>(kShortestTrend, 3 * trend_->period);
}

Fate SettlingSearch::observation() const {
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

Fate SettlingSearch::plain_observation() const {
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

}  // namespace tilelife::driver
