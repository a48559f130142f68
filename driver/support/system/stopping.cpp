#include "driver/support/system/stopping.hpp"

#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

#include "driver/support/errors.hpp"
#include "driver/support/io/part_file.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/memory_budget.hpp"

namespace tilelife::driver {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::pair<int, const char*> kStopSignals[] = {{SIGINT, "SIGINT"},   {SIGTERM, "SIGTERM"},
                                                        {SIGHUP, "SIGHUP"},   {SIGXCPU, "SIGXCPU"},
                                                        {SIGUSR1, "SIGUSR1"}, {SIGUSR2, "SIGUSR2"}};
constexpr std::chrono::milliseconds kGrace(500);

// The watcher may outlive main, so none of this has a destructor.
sem_t news;
std::atomic<int> latest_signal = 0;
std::atomic<Clock::time_point> deadline = Clock::time_point::max();
std::atomic<double> time_limit = 0;
std::atomic<bool> stop_asked = false;
std::atomic<int> first_signal = 0;
std::atomic<std::function<void(const Ending&)>*> last_resort = nullptr;
std::atomic<bool> command_over = false;
std::atomic<bool> is_unwatched = false;
std::recursive_mutex hold_mutex;
static_assert(std::is_trivially_destructible_v<std::recursive_mutex>);

void note_signal(int number) {
  latest_signal = number;
  sem_post(&news);
}

// The next signal, or 0 once `end` has come. That is read anew whenever the watcher is woken.
int await_signal(const std::atomic<Clock::time_point>& end) {
  constexpr long kBillion = 1'000'000'000;
  for (;;) {
    if (const int number = latest_signal.exchange(0); number != 0) return number;
    if (Clock::now() >= end.load()) return 0;
    const auto nanoseconds = std::chrono::nanoseconds(end.load().time_since_epoch()).count();
    const timespec until = {nanoseconds / kBillion, nanoseconds % kBillion};
    sem_clockwait(&news, CLOCK_MONOTONIC, &until);
  }
}

// Dying of the signal itself lets a shell's loop end too, but SIGXCPU would leave a core file.
[[noreturn]] void end_process(int signal) {
  PartFile::abandon_all();
  if (signal != 0 && signal != SIGXCPU) {
    static_cast<void>(std::signal(signal, SIG_DFL));
    static_cast<void>(std::raise(signal));
  }
  _exit(signal != 0 ? kSignalBase + signal : kStoppedAtLimit);
}

void save_and_end() {
  const StopHold hold = hold_off_stop();
  if (command_over) return;
  try {
    const Overdraft overdraft;
    const Ending ending = stop_request().value_or(Ending());
    if (last_resort != nullptr) (*last_resort)(ending);
    if (last_resort == nullptr) Console(false).warn("tilelife: stopped " + ending.reason);
  } catch (...) {
    report_failure("tilelife");
  }
  end_process(first_signal);
}

void watch() {
  int signal = await_signal(deadline);
  if (signal != 0 && last_resort == nullptr) end_process(signal);
  first_signal = signal;
  stop_asked = true;
  std::this_thread::sleep_for(kGrace);
  try {
    std::thread(save_and_end).detach();
  } catch (const std::exception&) {
    save_and_end();
  }
  // Saving can take long, so a user may insist. `timeout` and schedulers signal twice in a moment, or
  // warn with one signal and follow with another, and neither is insisting.
  const std::atomic<Clock::time_point> never = Clock::time_point::max();
  for (Clock::time_point since = Clock::now() - kGrace;;) {
    const int next = await_signal(never);
    const bool repeated = std::exchange(signal, next) == next;
    if (!repeated) since = Clock::now();
    if ((next == SIGINT || next == SIGTERM) && Clock::now() - since > 2 * kGrace) end_process(next);
  }
}

}  // namespace

StopWatcher::StopWatcher() {
  sem_init(&news, 0, 0);
  try {
    std::thread(watch).detach();
  } catch (const std::system_error&) {
    is_unwatched = true;
    Console(false).warn(
        "tilelife: warning: the system allows no further thread, so a signal will end this at once");
    return;
  }
  for (const auto& [number, name] : kStopSignals) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = note_signal;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

StopWatcher::~StopWatcher() {
  const StopHold hold = hold_off_stop();
  command_over = true;
}

void set_time_limit(double seconds) {
  constexpr double kCentury = 3e9;
  if (is_unwatched) throw BadValue("--max-time needs a thread, and the system allows no further one");
  time_limit = seconds;
  deadline = Clock::now() + std::chrono::duration_cast<Clock::duration>(
                                std::chrono::duration<double>(std::min(seconds, kCentury)));
  if (seconds == 0) stop_asked = true;
  sem_post(&news);
}

tiles::Interrupt stop_token() { return tiles::Interrupt(stop_asked); }

std::optional<Ending> stop_request() {
  if (!stop_asked) return std::nullopt;
  for (const auto& [number, name] : kStopSignals) {
    if (number == first_signal) return Ending{kSignalBase + number, std::string("on ") + name};
  }
  return Ending{kStoppedAtLimit, "at the time limit of " + duration_text(time_limit)};
}

int stopping_signal() { return first_signal; }

void stop_as_if_signalled(int signal) {
  if (stop_asked) return;
  first_signal = signal;
  stop_asked = true;
  note_signal(signal);
}

StopHold hold_off_stop() { return StopHold(hold_mutex); }

LastResort::LastResort(std::function<void(const Ending&)> save) {
  last_resort = new std::function(std::move(save));
}

LastResort::~LastResort() {
  const StopHold hold = hold_off_stop();
  delete last_resort.exchange(nullptr);
}

}  // namespace tilelife::driver
