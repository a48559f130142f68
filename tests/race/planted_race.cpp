// A race on purpose. The race check must report it, or its silence about the engine means nothing.
#include "tiles/threads/thread_pool.hpp"

int main() {
  tilelife::tiles::ThreadPool threads(2);
  volatile int shared = 0;
  std::atomic<int> arrivals = 0;
  threads.run(2, [&](int thread) {
    shared = thread;
    arrivals.fetch_add(1, std::memory_order_relaxed);
    tilelife::tiles::wait_until([&] { return arrivals.load(std::memory_order_relaxed) == 2; });
  });
  return 0;
}
