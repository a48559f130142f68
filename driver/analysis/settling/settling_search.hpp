#pragma once

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/growth/growth.hpp"
#include "driver/analysis/settling/piece_search.hpp"

namespace tilelife::driver {

// Runs a pattern on the open plane, and decides when it is worth testing for a final state. Nothing here can
// make a verdict wrong, as only a FinalState whose pieces never meet is one; it can only make it late.
//
// The run goes in stages that end at generation 16,384, its doublings, and the limit. For most of a stage the
// population is *polled*, and the usual periods are tested when it repeats. In the last quarter it is
// *traced* in every generation, which may suggest a longer period or a source. Then all periods are tried.
// A shorter trace comes before the first stage. A stage through which a steady gain holds is only run.
class SettlingSearch {
 public:
  SettlingSearch(Engine& engine, ShapeCache& shapes, Generation limit);

  // Empty if the limit comes first, or the pattern grows out of hand or is sure to grow for ever.
  std::optional<FinalState> wait_for_final_state();
  // After that has failed: `growing` or `unknown`, with what was seen.
  [[nodiscard]] Fate observation() const;

 private:
  [[nodiscard]] Generation age() const { return engine_.generation() - start_; }
  [[nodiscard]] bool can_go_on() const {
    return !stopped_ && !explodes_ && engine_.summary().population <= largest_population_;
  }
  [[nodiscard]] bool grows_for_ever() const { return growth_ && growth_->is_endless; }
  [[nodiscard]] Fate plain_observation() const;
  [[nodiscard]] bool gains_steadily() const;
  [[nodiscard]] Generation end_of(Generation stage) const { return stage < limit_ / 4 * 3 ? stage : limit_; }
  void advance(Generation generations, const tiles::Observer& observer = {});
  void skip_quiet_polls(Generation end, Generation polls_kept);
  std::optional<FinalState> take_first_look();
  std::optional<FinalState> poll_until(Generation end);
  std::optional<FinalState> trace_until(Generation end);
  void trace_populations(Generation generations);
  void look_for_sources();
  bool keeps_to_trend(Generation end);
  bool follow_replicator(Generation stage);
  std::optional<FinalState> test(Coord span);
  std::optional<FinalState> try_spans(PieceSearch& pieces, Generation run);
  std::optional<FinalState> search_all_periods();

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

}  // namespace tilelife::driver
