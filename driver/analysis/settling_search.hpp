#pragma once

#include "driver/analysis/final_state.hpp"
#include "driver/analysis/replay.hpp"

namespace tilelife::driver {

// The shortest period with which changes in population repeat, at least twice over. It only prompts a
// closer look, or is reported as an observation.
struct Trend {
  std::size_t period;
  std::int64_t gain;  // in each period
};

// Runs a pattern on the open plane, and decides when it is worth testing for a final state.
class SettlingSearch {
 public:
  SettlingSearch(Engine& engine, CycleCache& cycles, Generation limit, tiles::Method method);

  // Empty if the limit comes first, or the pattern grows out of hand.
  std::optional<FinalState> wait_for_final_state();
  // After that has failed: `growing` or `unknown`, with what was seen.
  [[nodiscard]] Fate observation() const;

 private:
  [[nodiscard]] Generation age() const { return engine_.generation() - start_; }
  [[nodiscard]] bool can_go_on() const {
    return !stopped_ && engine_.summary().population <= largest_population_;
  }
  void advance(Generation generations, const tiles::Observer& observer = {});
  void skip_quiet_glances(Generation end, Generation glances_kept);
  std::optional<FinalState> glance_until(Generation end);
  std::optional<FinalState> study_until(Generation end);
  std::optional<FinalState> test(Coord span);
  std::optional<FinalState> search_all_periods(const Pattern& earlier);

  Engine& engine_;
  CycleCache& cycles_;
  Generation start_;
  Generation limit_;
  tiles::Method method_;  // for long waits
  Population largest_population_;
  bool stopped_ = false;
  Generation quiet_until_ = 0;  // the age until which it is proved that no two pieces meet
  Generation next_test_ = 0;
  Generation next_search_ = 0;
  std::optional<Trend> trend_;
  Generation trend_length_ = 0;
  bool meeting_ahead_ = false;
  // The generation and population at the start, and at the end of each study.
  std::vector<std::pair<Generation, Population>> milestones_;
};

}  // namespace tilelife::driver
