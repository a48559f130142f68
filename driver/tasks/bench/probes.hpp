// What the processors can do at best, with none of the engine in the way. Threads go where they are pinned.
#pragma once

#include "kernel/kernel.hpp"

namespace tilelife::driver {

// The seconds in which so many threads together do the logic of one cell update under Life.
double time_of_logic(const kernel::Kernel& kernel, int threads);
// The same with its loads and stores, from the first-level cache.
double time_of_circuit(const kernel::Kernel& kernel, int threads);

// The seconds in which they read or write one byte, as each rewrites its share of so many again and again.
double time_of_byte(const kernel::Kernel& kernel, int threads, double bytes);

}  // namespace tilelife::driver
