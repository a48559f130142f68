#pragma once

#include "driver/tasks/bench/bench.hpp"

namespace tilelife::driver {

// The rows of one workload and kernel, from the fewest cores up. A speed-up is over the first.
using Curve = std::vector<Measurement>;

// All that a request will measure. A curve of the sweep is one number of threads, from the smallest board up.
// Throws MemoryLimitError if a workload would not fit.
std::vector<Curve> plan_curves(const BenchRequest& request, Team* team);

}  // namespace tilelife::driver
