// The task of `run`: steps one pattern, and shows, checks and saves it on the way.
#pragma once

#include "driver/patterns/start.hpp"
#include "driver/views/pages/page_printer.hpp"

namespace tilelife::driver {

struct RunRequest {
  StartRequest start;               // its engine options and backend are the run's
  JobSettings job;                  // overrides the file's
  std::string format = "pages";     // as for --format
  std::optional<std::string> rows;  // in place of standard output
  std::vector<std::string> outputs;
  PageOptions pages;  // but for the size and the window, which are the job's
  std::optional<Coord> scale;
  bool marks_changes = false;
  bool shows_digest = false;
  bool quiet = false;
  std::optional<std::string> check;
  std::optional<std::string> checkpoint;
  double checkpoint_seconds = 60;
  // Tells the user how to carry on from the checkpoint. If the start came through a pipe it is gone, and then
  // this is given all that the job asked for.
  std::function<void(const std::optional<JobSettings>& lost_job, Console&)> tell_how_to_carry_on;
};

// Returns the exit status.
int run_pattern(const RunRequest& request);

}  // namespace tilelife::driver
