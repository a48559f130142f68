#include "tiles/threads/platform.hpp"

#include <sched.h>

#include <thread>

namespace tilelife::tiles {
namespace {

class RealPlatform final : public Platform {};
constinit RealPlatform real_platform;

}  // namespace

constinit Platform* platform = &real_platform;

int Platform::processors() const {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0
             ? CPU_COUNT(&allowed)
             : static_cast<int>(std::thread::hardware_concurrency());
}

// Most waits are shorter than a system call. A long one is lengthened by a small share at most.
void Platform::idle(Nanoseconds waited) {
  if (waited > 1ms) {
    std::this_thread::sleep_for(std::min<Nanoseconds>(waited / 32, 2ms));
  } else if (waited > 10us) {
    std::this_thread::yield();
  }
}

}  // namespace tilelife::tiles
