// Runs another program, with no shell, so that nothing that it starts outlives it.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tilelife::driver {

struct ChildRequest {
  std::vector<std::string> arguments;
  // The files of its standard streams.
  std::string input;
  std::string output;
  std::string errors;
  std::string temporary_folder;  // for its TMPDIR
};

struct ChildEnding {
  int status = 0;           // as wait() gives it
  double busy_seconds = 0;  // of processors, for all that it started too
  bool was_stopped = false;
};

// Asks `must_stop` a hundred times a second, and kills the program once that is true. Throws a Failure with
// status 2 if the program cannot be started.
ChildEnding run_child(ChildRequest request, const std::function<bool()>& must_stop);

}  // namespace tilelife::driver
