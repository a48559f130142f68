// How the program answers a signal or its time limit. A watcher thread removes the part files and ends
// the process, so no long step needs to poll. A command with state to save registers a LastResort; it
// is then asked to stop, and has half a second to do so itself before the watcher does it.
#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>

#include "driver/support/pinned.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::driver {

// Why work ended early.
struct Ending {
  int status = 0;
  std::string reason;  // such as "on SIGINT"; empty if it did not
};

// Lives as long as a command runs. Signals that were ignored at the start stay ignored.
class StopWatcher : Pinned {
 public:
  StopWatcher();
  ~StopWatcher();
};

// Counted from now.
void set_time_limit(double seconds);

// Raised when the command is asked to stop. One that answers by itself gives this to its engines.
tiles::Interrupt stop_token();
// Why, once it has been.
std::optional<Ending> stop_request();
// The signal that asked, or 0.
int stopping_signal();
// For a signal that another process of the job has had.
void stop_as_if_signalled(int signal);

// The watcher waits while any thread has one of these, so what it saves is whole.
using StopHold = std::unique_lock<std::recursive_mutex>;
[[nodiscard]] StopHold hold_off_stop();

// While this lives, the watcher calls `save` before it ends the process. The other threads run on
// meanwhile, so they must change what `save` reads only under a StopHold.
class LastResort : Pinned {
 public:
  explicit LastResort(std::function<void(const Ending&)> save);
  ~LastResort();
};

}  // namespace tilelife::driver
