#include "driver/system/signals.hpp"

#include <atomic>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <initializer_list>

namespace tilelife::driver {
namespace {

std::atomic<int> first_signal = 0;
std::atomic<std::int64_t> first_signal_milliseconds = 0;

// `timeout` and job schedulers often signal twice in a moment, which must not count as insisting.
void note_stop_signal(int number) {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const std::int64_t milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  if (std::int64_t first = 0; first_signal_milliseconds.compare_exchange_strong(first, milliseconds)) {
    first_signal = number;
  } else if (milliseconds - first > 1000) {
    static_cast<void>(std::signal(number, SIG_DFL));
    static_cast<void>(std::raise(number));
  }
}

}  // namespace

void report_write_signals_as_errors() {
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, SIG_IGN));
}

void catch_stop_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action = {};
    sigaction(number, nullptr, &action);
    if (number == SIGHUP && action.sa_handler == SIG_IGN) continue;  // under nohup
    action.sa_handler = note_stop_signal;
    action.sa_flags = SA_RESTART;
    sigaction(number, &action, nullptr);
  }
}

int stop_signal() { return first_signal.load(std::memory_order_relaxed); }

}  // namespace tilelife::driver
