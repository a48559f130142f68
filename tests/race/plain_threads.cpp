// Plain threads in place of oneTBB's. ThreadSanitizer cannot see inside the system's oneTBB, and suppressing
// its reports there hides real races too; the cross-compiled tests have no oneTBB at all.
#include <thread>

#include "tiles/threads/platform.hpp"

namespace tilelife::tiles {

StartTask hire_threads(int /*count*/) {
  return [](std::function<void()> task) { std::thread(std::move(task)).detach(); };
}

}  // namespace tilelife::tiles
