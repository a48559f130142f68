// The task of `bench`: measures workloads, and writes tables, pictures and a report of them.
#pragma once

#include <set>

#include "driver/tasks/bench/measurement.hpp"

namespace tilelife::driver {

struct BenchRequest {
  std::vector<const Workload*> workloads;
  std::vector<const kernel::Kernel*> kernels;
  std::set<int> threads;
  std::set<int> sweep_threads;  // none without a sweep
  std::set<int> ranks;
  std::string pin;
  Coord size = 1;
  bool weak = false;                     // whether the size is for each core
  std::optional<std::uint64_t> repeats;  // in place of the time
  double seconds = 0;
  std::optional<std::string> baseline;
  double tolerance = 0;
  std::string format;  // "table", "csv" or "json"
  std::string output;
  std::optional<std::string> svg;
  std::optional<std::string> report;
  std::string command_line;
  bool quiet = false;
};

// All that a request will measure. Throws MemoryLimitError if a workload would not fit.
std::vector<Curve> plan_curves(const BenchRequest& request, Team* team);

// Returns the exit status.
int run_bench(const BenchRequest& request, Team* team = nullptr);

}  // namespace tilelife::driver
