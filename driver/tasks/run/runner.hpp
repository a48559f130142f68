#pragma once

#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/check/expectations.hpp"
#include "driver/tasks/run/checkpoint.hpp"
#include "driver/tasks/run/population_plot.hpp"
#include "driver/tasks/run/report.hpp"

namespace tilelife::driver {

struct RunPlan {
  Schedule schedule;  // that of standard output; each report has its own
  std::vector<Report> reports;
  bool shows_digest = false;
  std::optional<Box> changes_within;  // mark births and deaths here
  Backend* backend = nullptr;         // keeps the generation before, for that
  std::unique_ptr<Expectations> expectations;
  std::optional<Checkpoint> checkpoint;
  double checkpoint_seconds = 60;
  // What the checkpoint keeps besides the cells: whether the output is a file that its record covers, and
  // any plot.
  bool has_row_file = false;
  const PopulationPlot* plot = nullptr;
};

// Steps an engine through a plan: shows and checks generations, keeps the checkpoint, and stops
// at a whole generation when told to.
class Runner {
 public:
  Runner(RunPlan& plan, Engine& engine, const PatternInfo& info, Output& output, Console& console);

  // The status is kBadInput if a generation was too large for one of the reports.
  Ending run();
  // After kCheckDiffers.
  [[nodiscard]] const Difference& difference() const { return difference_; }
  // These may be called from another thread, under a StopHold.
  void save_checkpoint();
  [[nodiscard]] bool is_writing() const { return writing_; }

 private:
  [[nodiscard]] bool is_shown(Generation generation) const;
  [[nodiscard]] bool has_found_difference() const {
    return early_ending_ && early_ending_->status == kCheckDiffers;
  }
  [[nodiscard]] bool needs_digests() const;
  [[nodiscard]] bool needs_cells() const;
  [[nodiscard]] bool summaries_suffice() const;
  [[nodiscard]] Generation next_stop() const;
  tiles::Stop step_to(Generation goal);
  tiles::Stop advance_to(Generation goal, const tiles::Observer::OnGeneration& on_generation = {});
  void show(const Frame& frame);
  void show_and_check(Generation generation, const tiles::Summary* summary);
  bool keep_going();
  void flush();
  void sync_and_save();
  [[noreturn]] void save_and_rethrow();
  template <class Work>
  void without_hold(const Work& work, bool writes = true);
  tiles::Stop step_to_last();
  [[nodiscard]] Ending describe(tiles::Stop stop) const;

  RunPlan& plan_;
  Engine& engine_;
  const PatternInfo& info_;
  Output& output_;
  Console& console_;
  StopHold* hold_ = nullptr;  // while running
  std::uint64_t digest_ = 0;  // of the generation that the engine is telling of
  bool writing_ = false;
  Generation begun_at_;
  std::optional<Generation> latest_shown_;
  Stopwatch stopwatch_;
  IntervalTimer refresh_;
  IntervalTimer checkpoint_timer_;
  bool checkpoint_due_ = false;
  std::optional<Pattern> earlier_;
  bool told_of_unmarked_ = false;
  std::optional<Ending> early_ending_;
  Difference difference_;
  bool shares_terminal_ = terminal_size().has_value();
};

}  // namespace tilelife::driver
