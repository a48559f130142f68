// HashLife's smallest step, a square of four leaves in each lane. make_kernel.hpp says what `Isa` supplies.
#pragma once

#include "kernel/leaf_bundle.hpp"
#include "kernel/sweeps.hpp"

namespace tilelife::kernel {

template <class Isa>
void step_leaves(const LeafBundle& bundle) {
  using V = typename Isa::Vector;
  constexpr int kLanes = Isa::kLanes;
  const V low(Word{0xffffffff});
  V rows[kWordBits + kSites];
  for (int first = 0; first < 2 * kLeafWords; first += kLanes) {
    V sides[2][kLanes];
#pragma GCC unroll 2
    for (int east = 0; east < 2; ++east) {
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i)
        sides[east][i] = Isa::load(bundle.quarters[i][first / kLeafWords * 2 + east] + first % kLeafWords);
      Isa::transpose(sides[east]);
    }
#pragma GCC unroll 8
    for (int i = 0; i < kLanes; ++i) {
      rows[2 * (first + i)] = (sides[0][i] & low) | (sides[1][i] << kLeafSide);
      rows[2 * (first + i) + 1] = (sides[0][i] >> kLeafSide) | (sides[1][i] & ~low);
    }
  }
  for (int spare = 0; spare < kSites; ++spare) rows[kWordBits + spare] = low;

  // Only the rows that can still reach the middle are computed.
  V* middle = rows + kMaxLeafGenerations;
  for (int done = 0, margin = bundle.generations - 1; margin >= 0; ++done, --margin)
    sweep_words<1>(*bundle.programs[done & 1], middle - margin, middle - margin, kLeafSide + 2 * margin);

  for (int first = 0; first < kLeafWords; first += kLanes) {
    V square[kLanes];
#pragma GCC unroll 8
    for (int i = 0; i < kLanes; ++i) {
      const V* pair = middle + 2L * (first + i);
      square[i] = ((pair[0] >> kLeafSide / 2) & low) | ((pair[1] << kLeafSide / 2) & ~low);
    }
    Isa::transpose(square);
#pragma GCC unroll 8
    for (int i = 0; i < kLanes; ++i) Isa::store(bundle.middles[i] + first, square[i]);
  }
}

}  // namespace tilelife::kernel
