#pragma once

#include "driver/tasks/bench/samples.hpp"
#include "driver/tasks/bench/workloads.hpp"
#include "driver/tasks/machine/hardware.hpp"

namespace tilelife::driver {

class Team;

// What the processors can do at best, with none of the engine in the way. A board of the sweep is set beside
// it.
struct Roof {
  std::string level;                // where its cells fit
  std::vector<double> cache_bytes;  // of each level, as far as its threads use it
  Samples byte_times;               // to read or write one, as the threads rewrite as many as the board has
  Samples logic_times;              // for the gates of one cell update under Life
  Samples circuit_times;            // for those with their loads and stores, from the first-level cache

  // Threads go where they are pinned.
  void take_sample(const kernel::Kernel& kernel, int threads, double bytes);
};

// One of `logic_times`.
double time_of_logic(const kernel::Kernel& kernel, int threads);

// A row of the results: the runs of one workload at one size, with one kernel, and one number of threads and
// of ranks.
struct Measurement {
  // What a run comes to.
  struct Work {
    double seconds = 0;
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
  [[nodiscard]] double updates_per_second() const { return work.cell_updates * samples.rate(); }
  // A board of the sweep is timed once it has been lifted into a sheet, which takes so many.
  static constexpr Generation kUntimedGenerations = 3;
  [[nodiscard]] Generation generations() const {
    return workload.generations - (roof ? kUntimedGenerations : 0);
  }
  [[nodiscard]] double generations_per_second() const {
    return static_cast<double>(generations()) / seconds();
  }

  // These are for a board of the sweep.
  [[nodiscard]] double bytes() const {
    return static_cast<double>(size() * workload.torus.width * workload.torus.height) / 8;
  }
  [[nodiscard]] double bandwidth_limit() const {
    return roof->byte_times.rate() * work.cell_updates / work.bytes_moved;
  }
  [[nodiscard]] double share_of_limit() const {
    return updates_per_second() / std::min(bandwidth_limit(), roof->circuit_times.rate());
  }
  [[nodiscard]] std::string bound_by() const {
    if (share_of_limit() < 0.6) return "overheads";
    return bandwidth_limit() < roof->circuit_times.rate() ? roof->level : "core";
  }
};

// The rows of one workload and kernel, from the fewest cores up. A speed-up is over the first. A curve of the
// sweep is one number of threads, from the smallest board up.
using Curve = std::vector<Measurement>;

}  // namespace tilelife::driver
