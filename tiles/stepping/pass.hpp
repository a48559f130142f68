#pragma once

#include "kernel/kernel.hpp"
#include "tiles/model/rule.hpp"

namespace tilelife::tiles {

// One round of stepping: every awake block moves on by an odd number of generations, from one
// buffer of its group to the other.
struct Pass {
  std::uint64_t number = 1;
  int from = 0;
  Generation generation = 0;  // that of buffer `from`
  int generations = 1;
  // A one-generation pass finds changes by comparing with the buffer that it overwrites. Unless that
  // holds the generation just before, the old changes have to be kept as well.
  bool keeps_changes = false;
  bool tallied = false;     // summarise each generation on the way
  bool prefetches = false;  // fetch each group's tiles while the one before is stepped

  [[nodiscard]] int to() const { return from ^ 1; }
  // The buffer in which a sleeping cell has its state after so many generations.
  [[nodiscard]] int buffer_after(int steps) const { return from ^ (steps & 1); }
};

}  // namespace tilelife::tiles
