#pragma once

#include <vector>

#include "tiles/threads/platform.hpp"

namespace tilelife::replay {

using tiles::Nanoseconds;

// What it costs one core to deal with another.
struct Costs {
  Nanoseconds line;             // to fetch a cache line that the other has just written
  Nanoseconds byte;             // for each, to fetch many more at once
  Nanoseconds call;             // to ask for a sleeping thread,
  Nanoseconds wake;             // and until it runs
  Nanoseconds first_wake;       // the same, when no thread has been started yet
  std::size_t own_cache_bytes;  // the second level
};

Nanoseconds median(std::vector<Nanoseconds> times);

// Between two real threads. Throws if there is only one processor.
Costs measure_costs(int processors);

}  // namespace tilelife::replay
