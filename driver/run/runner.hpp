#pragma once

#include "driver/run/expectations.hpp"
#include "driver/run/report.hpp"
#include "driver/run/schedule.hpp"
#include "driver/system/console.hpp"

namespace tilelife::driver {

struct RunPlan {
  Schedule schedule;
  std::vector<std::unique_ptr<Report>> reports;
  bool shows_digest = false;
  std::optional<Box> changes_within;  // mark births and deaths here
  std::optional<Expectations> expectations;
  std::optional<std::string> checkpoint;
  double checkpoint_seconds = 60;
  std::optional<double> most_seconds;
};

struct Ending {
  int status = 0;
  std::string reason;  // empty if the run reached its goal
};

// Steps a universe through a plan: shows and checks generations, keeps the checkpoint, and stops
// at a whole generation when told to.
class Runner {
 public:
  Runner(RunPlan& plan, Universe& universe, const PatternInfo& info, Output& output, Console& console);

  Ending run();

 private:
  [[nodiscard]] bool summaries_suffice() const;
  [[nodiscard]] Generation next_stop() const;
  tiles::Stop step_to(Generation goal);
  tiles::Stop advance_to(Generation goal, const tiles::Watch::OnGeneration& on_generation = {});
  void deal_with(Generation generation, const tiles::Summary* summary);
  bool keep_going();
  void save_checkpoint();
  [[nodiscard]] Ending describe(tiles::Stop stop) const;

  RunPlan& plan_;
  Universe& universe_;
  const PatternInfo& info_;
  Output& output_;
  Console& console_;
  Stopwatch stopwatch_;
  Metronome refresh_;
  Metronome checkpoint_timer_;
  bool checkpoint_due_ = false;
  std::optional<EarlierCells> earlier_;
  std::optional<Ending> early_ending_;
  bool shares_terminal_ = terminal_size().has_value();
};

}  // namespace tilelife::driver
