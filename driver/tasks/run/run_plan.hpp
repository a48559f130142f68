// What the parts of a run share. run.cpp fills it in, and tells how it ended.
#pragma once

#include "driver/support/system/stopping.hpp"
#include "driver/tasks/check/expectations.hpp"
#include "driver/tasks/run/checkpoint.hpp"
#include "driver/tasks/run/report.hpp"
#include "driver/tasks/run/run.hpp"

namespace tilelife::driver {

struct RunPlan {
  const RunRequest& request;
  Console console{request.quiet};
  JobSettings job = request.job;  // with the file's settings, where the request has none
  std::unique_ptr<Engine> engine;
  PatternInfo info;
  Schedule schedule;  // that of the printed output; each report has its own
  std::unique_ptr<Expectations> expectations;
  std::optional<Checkpoint> checkpoint;
  FilePrefix rows_written;         // if no checkpoint keeps count
  std::unique_ptr<Output> output;  // standard output, or that of --rows
  bool has_row_file = false;       // whether that is an ordinary file, which the checkpoint covers
  std::vector<Report> reports;

  // How far the run has got. These change only under a StopHold.
  std::optional<Generation> latest_shown;
  std::optional<Difference> difference;
  bool is_writing = false;

  [[nodiscard]] bool is_shown(Generation generation) const {
    return std::ranges::any_of(reports,
                               [&](const Report& report) { return report.schedule.shows(generation); });
  }
  // Any thread may call this, under a StopHold.
  void save_checkpoint();
};

// Opens the plan's output, and adds the report that prints to it.
void add_printed_report(RunPlan& plan);

// Steps the engine through the plan: shows and checks generations, keeps the checkpoint, and stops at a whole
// generation when told to. The status is kBadInput if a generation was too large for one of the reports.
Ending step_through(RunPlan& plan);

}  // namespace tilelife::driver
