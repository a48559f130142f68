#pragma once

#include "driver/analysis/piece_search.hpp"
#include "driver/analysis/population_trend.hpp"
#include "driver/analysis/replay.hpp"
#include "driver/analysis/source_search.hpp"

namespace tilelife::driver {

// Runs a pattern on the open plane, and decides when it is worth testing for a final state.
class SettlingSearch {
 public:
  SettlingSearch(Engine& engine, CycleCache& cycles, Generation limit, tiles::Method method);

  // Empty if the limit comes first, or the pattern grows out of hand. Growth that can never end is
  // followed no further, unless it is to be watched.
  std::optional<FinalState> wait_for_final_state(bool watch_growth);
  // After that has failed: `growing` or `unknown`, with what was seen.
  [[nodiscard]] Fate observation() const;

 private:
  static constexpr Population kPopulationOutOfHand = 1'000'000;
  static constexpr Population kFactorOutOfHand = 20;
  // Well above the ash of the long-lived small patterns: Lidka leaves 1,623 cells.
  static constexpr Population kPopulationBeyondAsh = 10'000;

  [[nodiscard]] Generation age() const { return engine_.generation() - start_; }
  [[nodiscard]] bool can_go_on() const {
    return !stopped_ && engine_.summary().population <= largest_population_;
  }
  [[nodiscard]] bool grows_for_ever() const { return growth_ && growth_->is_endless; }
  [[nodiscard]] Fate plain_observation() const;
  [[nodiscard]] bool gains_steadily() const;
  [[nodiscard]] Generation end_of(Generation stretch) const {
    return stretch < limit_ / 4 * 3 ? stretch : limit_;
  }
  void advance(Generation generations, const tiles::Observer& observer = {});
  void skip_quiet_glances(Generation end, Generation glances_kept);
  std::optional<FinalState> glance_until(Generation end);
  std::optional<FinalState> study_until(Generation end);
  void record_populations(Generation generations);
  void look_for_sources();
  bool follow_replicator(Generation stretch);
  std::optional<FinalState> test(Coord span);
  std::optional<FinalState> try_spans(PieceSearch& pieces, Generation run);
  std::optional<FinalState> search_all_periods();

  Population largest_population_;
  Engine& engine_;
  CycleCache& cycles_;
  Generation start_;
  Generation limit_;
  Generation quiet_until_ = 0;  // the age until which it is proved that no two pieces meet
  Generation next_test_ = 0;
  Generation next_meeting_ = 0;  // the age of one that was foreseen
  Generation next_leap_ = 0;
  std::optional<Trend> trend_;
  std::vector<Population> populations_;  // of each generation in the last study
  std::optional<Pattern> before_limit_;  // from which the last search starts
  std::optional<Growth> growth_;
  Box home_;  // where the pattern began
  // The generation and population at the start, and at the end of each study.
  std::vector<std::pair<Generation, Population>> milestones_;
  tiles::Method method_;  // for long waits
  bool stopped_ = false;
  bool spreads_ = false;  // in the last study
  bool replicates_ = false;
  bool meeting_ahead_ = false;
};

}  // namespace tilelife::driver
