// A race on purpose. The race check must report it, or its silence about the engine means nothing.
#include "tiles/threads/thread_pool.hpp"

int main() {
  tilelife::tiles::ThreadPool threads(2);
  volatile int shared = 0;
  threads.run(true, [&](int member) { shared = member; });
  return 0;
}
