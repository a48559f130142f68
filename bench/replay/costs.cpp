#include "bench/replay/costs.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <stdexcept>
#include <thread>
#include <vector>

namespace tilelife::replay {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// Two threads take turns to add to so many words. Returns the time of a turn.
Nanoseconds time_of_turn(std::size_t words) {
  constexpr int kRounds = 31;
  constexpr int kTurnsPerRound = 64;
  alignas(64) std::atomic<int> turn = 0;
  std::vector<std::uint64_t> cargo(words);
  const auto take_turn = [&](int number) {
    while (turn.load(std::memory_order_acquire) != number) continue;
    for (std::uint64_t& word : cargo) ++word;
    turn.store(number + 1, std::memory_order_release);
  };
  const std::jthread other([&, taken = sched_getcpu()] {
    cpu_set_t allowed;
    sched_getaffinity(0, sizeof allowed, &allowed);
    CPU_CLR(taken, &allowed);
    sched_setaffinity(0, sizeof allowed, &allowed);
    for (int number = 1; number < kRounds * kTurnsPerRound; number += 2) take_turn(number);
  });
  std::vector<Nanoseconds> times;
  for (int round = 0; round < kRounds; ++round) {
    const Clock::time_point start = Clock::now();
    for (int i = 0; i < kTurnsPerRound; i += 2) take_turn(round * kTurnsPerRound + i);
    times.emplace_back((Clock::now() - start) / kTurnsPerRound);
  }
  return median(times);
}

}  // namespace

Nanoseconds median(std::vector<Nanoseconds> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Costs measure_costs(int processors) {
  if (tiles::platform->processors() < 2) throw std::runtime_error("measuring the costs takes two processors");
  constexpr std::size_t kCargoWords = 1024;
  const Nanoseconds line = time_of_turn(0);
  const Nanoseconds byte = (time_of_turn(kCargoWords) - line) / (kCargoWords * sizeof(std::uint64_t));

  tiles::StartTask start = tiles::hire_threads(std::max(processors - 1, 1));
  std::vector<Nanoseconds> calls;
  std::vector<Nanoseconds> wakes;
  for (int round = 0; round < 15; ++round) {
    std::atomic<bool> has_begun = false;
    const Clock::time_point asked = Clock::now();
    start([&] { has_begun = true; });
    calls.emplace_back(Clock::now() - asked);
    tiles::wait_until([&] { return has_begun.load(); });
    wakes.emplace_back(Clock::now() - asked);
    // So many more than there are processors would be in each other's way.
    if (round == 0) start = tiles::hire_threads(1);
    std::this_thread::sleep_for(3ms);
  }
  return {line,          std::max<Nanoseconds>(byte, 0ns),
          median(calls), median(wakes),
          wakes.front(), static_cast<std::size_t>(std::max(sysconf(_SC_LEVEL2_CACHE_SIZE), 0L))};
}

}  // namespace tilelife::replay
