#pragma once

#include <functional>

#include "driver/tasks/machine/hardware.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::driver {

// From now on the calling thread runs on the first of these, thread i of any pool on the i-th, and no pool
// has more threads. With none, they float again. Call it only while no pool exists. It does nothing on a
// simulated machine.
void pin_threads(const Cpus& cpus);

// Returns once all its threads are there, so that what is timed next does not wait for them.
void start_threads(tiles::ThreadPool& pool);

// Calls work(thread, await_others) on so many threads at once. Each must call await_others() once, which
// returns when all have, or one has thrown. Throws if the threads cannot be had.
using AwaitOthers = std::function<void()>;
void run_together(int threads, const std::function<void(int, const AwaitOthers&)>& work);

}  // namespace tilelife::driver
