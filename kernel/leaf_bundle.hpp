// A *leaf* of HashLife's tree is 32x32 cells, two rows to a word with the upper in the low half. Four of
// them settle the leaf in their middle for 16 generations. Plain data, as in window_bundle.hpp.
#pragma once

#include "kernel/program.hpp"

namespace tilelife::kernel {

inline constexpr int kLeafSide = 32;
inline constexpr int kLeafWords = kLeafSide / 2;
inline constexpr int kMaxLeafGenerations = kLeafSide / 2;

struct LeafBundle {
  const Program* programs[2];  // for the first, third, ... generation, and for the others
  int generations;
  const Word* quarters[kMaxLanes][4];  // in reading order
  Word* middles[kMaxLanes];
};

}  // namespace tilelife::kernel
