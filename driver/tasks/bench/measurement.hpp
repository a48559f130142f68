#pragma once

#include "driver/tasks/bench/samples.hpp"
#include "driver/tasks/bench/workloads.hpp"
#include "driver/tasks/machine/hardware.hpp"

namespace tilelife::driver {

class Team;

// What a board of the sweep is set beside.
struct Roof {
  std::string level;                // where its cells fit
  std::vector<double> cache_bytes;  // of each level, as far as its threads use it
  Samples byte_times;
  Samples circuit_times;
  Samples logic_times;

  [[nodiscard]] double bandwidth() const { return 1 / byte_times.median(); }
  [[nodiscard]] double circuit_limit() const { return 1 / circuit_times.median(); }
  [[nodiscard]] double logic_limit() const { return 1 / logic_times.median(); }
};

// A row of the results: the runs of one workload at one size, with one kernel, and one number of threads and
// of ranks.
struct Measurement {
  // What a run comes to, besides its time.
  struct Work {
    double cell_updates = 0;
    double bytes_moved = 0;   // by sheets, to and from wherever they fit
    double serial_share = 1;  // of the time, outside passes that threads shared
    // On ranks: the shares of their time, and what they sent in all.
    double exchange_share = 0;
    double wait_share = 0;
    double bytes_per_generation = 0;
    bool signature_matches = true;
  };

  Workload workload;
  Size copies = {1, 1};
  bool is_weak = false;
  tiles::EngineOptions engine;
  std::string pin;
  Cpus cpus;  // of rank 0
  bool is_oversubscribed = false;
  Team* team = nullptr;
  int ranks = 1;
  std::optional<Roof> roof;

  Samples samples;  // each the mean of some runs
  std::uint64_t runs = 0;
  Work work;  // of the latest run, but with the least serial share, and any wrong signature

  // What it adds, it adds under a StopHold. Throws Interrupt::Raised if it is stopped.
  void take_sample();

  [[nodiscard]] int cores() const { return ranks * engine.threads; }
  [[nodiscard]] Coord size() const { return copies.width * copies.height; }
  [[nodiscard]] double seconds() const { return samples.median(); }
  [[nodiscard]] double updates_per_second() const { return work.cell_updates / seconds(); }
  [[nodiscard]] Generation timed_generations() const;
  [[nodiscard]] double generations_per_second() const {
    return static_cast<double>(timed_generations()) / seconds();
  }

  // These are for a board of the sweep.
  [[nodiscard]] double bytes() const;
  [[nodiscard]] double bandwidth_limit() const {
    return roof->bandwidth() * work.cell_updates / work.bytes_moved;
  }
  [[nodiscard]] double limit() const { return std::min(bandwidth_limit(), roof->circuit_limit()); }
  // "core", the level whose bandwidth is the lower limit, or "overheads" if the board is far below that.
  [[nodiscard]] std::string bound_by() const;
};

// A board of the sweep is timed once it has been lifted into a sheet, in so many generations.
inline constexpr Generation kUntimedGenerations = 3;

}  // namespace tilelife::driver
