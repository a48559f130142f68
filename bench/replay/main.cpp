// tilelife_replay: any command of tilelife, on a simulated machine. docs/performance.md has the method.
// The linker sends the program's locks and clocks here.
#include <fmt/core.h>
#include <pthread.h>

#include "bench/replay/simulation.hpp"
#include "driver/commands/command.hpp"

namespace {

using namespace tilelife;
using Clock = std::chrono::steady_clock;

// Null on other real threads, such as the one that watches for signals.
thread_local replay::Simulation* simulation = nullptr;
Clock::time_point simulation_began;

}  // namespace

Clock::time_point real_time() __asm__("__real__ZNSt6chrono3_V212steady_clock3nowEv");
Clock::time_point simulated_time() __asm__("__wrap__ZNSt6chrono3_V212steady_clock3nowEv");
int real_lock(pthread_mutex_t* mutex) __asm__("__real_pthread_mutex_lock");
int simulated_lock(pthread_mutex_t* mutex) __asm__("__wrap_pthread_mutex_lock");
int real_unlock(pthread_mutex_t* mutex) __asm__("__real_pthread_mutex_unlock");
int simulated_unlock(pthread_mutex_t* mutex) __asm__("__wrap_pthread_mutex_unlock");
int simulated_clock(clockid_t clock, timespec* time) __asm__("__wrap_clock_gettime");

Clock::time_point simulated_time() {
  if (simulation == nullptr) return real_time();
  return simulation_began + std::chrono::duration_cast<Clock::duration>(simulation->now());
}

int simulated_clock(clockid_t clock, timespec* time) {
  if (simulation == nullptr || clock != CLOCK_THREAD_CPUTIME_ID) return real_clock(clock, time);
  const auto nanoseconds = static_cast<long>(simulation->now().count());
  *time = {nanoseconds / std::nano::den, nanoseconds % std::nano::den};
  return 0;
}

int simulated_lock(pthread_mutex_t* mutex) {
  if (simulation == nullptr) return real_lock(mutex);
  simulation->will_use_lock(mutex);
  if (pthread_mutex_trylock(mutex) == 0) return 0;
  tiles::wait_until([&] {
    simulation->will_read(mutex, 0);
    return pthread_mutex_trylock(mutex) == 0;
  });
  simulation->charge_waking();
  return 0;
}

int simulated_unlock(pthread_mutex_t* mutex) {
  if (simulation != nullptr) simulation->will_use_lock(mutex);
  return real_unlock(mutex);
}

int main(int argc, char** argv) try {
  const int processors = argc > 2 ? std::atoi(argv[1]) : 0;  // NOLINT(cert-err34-c): 0 is refused
  if (processors < 1) throw std::invalid_argument("usage: tilelife_replay PROCESSORS COMMAND [OPTION...]");
  const std::chrono::duration<double> loading(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  const replay::Costs costs = replay::measure_costs(processors);
  // It is never freed, as helpers are still idling in it at the end.
  tiles::platform = simulation = new replay::Simulation(processors, costs);
  simulation_began = real_time();
  const int status = driver::run_program("tilelife", driver::all_commands(), argc - 1, argv + 1);
  fmt::print(
      stderr,
      "simulated: {:.4f} s on {} processors (a line {:.0f} ns, a kilobyte {:.0f} ns, waking {:.0f} ns)\n",
      (loading + simulation->now()) / std::chrono::seconds(1), processors, costs.line.count(),
      costs.byte.count() * 1024, costs.wake.count());
  return status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "tilelife_replay: %s\n", error.what());
  return 2;
}
