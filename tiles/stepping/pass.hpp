#pragma once

#include "kernel/kernel.hpp"
#include "tiles/model/rule.hpp"
#include "tiles/store/group.hpp"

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
  bool tallied = false;         // summarise each generation on the way,
  bool digested = false;        // with its digest
  bool prefetches = false;      // fetch each group's tiles while the one before is stepped
  bool creates_groups = false;  // as changes reach them, so that the time is shared out with the rest

  [[nodiscard]] int to() const { return from ^ 1; }
  // The buffer in which a sleeping cell has its state after so many generations.
  [[nodiscard]] int buffer_after(int steps) const { return from ^ (steps & 1); }
};

// What the windows of a pass came to.
struct WindowWork {
  std::uint64_t cells = 0;   // of their targets
  std::uint64_t strips = 0;  // halos included. A narrow target takes as long as a wide one.
};

// The blocks [column, column + width) of the strips [top, top + strips) of one group, less any beyond its
// edge: what a window is to step.
struct Target {
  Group* group;
  int column;
  int width;
  int top;
  int strips;

  [[nodiscard]] Word blocks() const { return ~Word{0} >> (kBlocksPerGroupSide - width) << column; }
  [[nodiscard]] Word rows() const { return ~Word{0} >> (kBlocksPerGroupSide - strips) << top; }
  [[nodiscard]] Point corner() const {
    return group->box().corner() + Point{Coord{column} * kBlockSide, Coord{top} * kBlockSide};
  }
};

}  // namespace tilelife::tiles
