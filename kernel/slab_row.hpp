// How a row of a slab is held while it is stepped. docs/internals.md draws it.
#pragma once

#include "kernel/gate.hpp"
#include "kernel/word.hpp"

namespace tilelife::kernel {

// Exchanges the bits of `a` under `mask << distance` with those of `b` under `mask`.
template <class V>
[[gnu::always_inline]] inline void swap_bits(V& a, V& b, int distance, Word mask) {
  const V difference = gate(a >> distance, b, V(mask), [](auto x, auto y, auto z) { return (x ^ y) & z; });
  b = b ^ difference;
  a = a ^ (difference << distance);
}

// Turns eight words into columns, and columns back into words. Column j holds the cells with x % 8 == j,
// so the neighbours of a column's cells are whole other columns. Its bit 8c + i is from byte c of word i.
template <class V>
[[gnu::always_inline]] inline void interleave(const V* from, V* to) {
  constexpr Word kMasks[] = {0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f};
  V words[kSlabColumns];
#pragma GCC unroll 8
  for (int i = 0; i < kSlabColumns; ++i) words[i] = from[i];
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
#pragma GCC unroll 8
    for (int i = 0; i < kSlabColumns; ++i) {
      if ((i >> round & 1) == 0) swap_bits(words[i], words[i + (1 << round)], 1 << round, kMasks[round]);
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < kSlabColumns; ++i) to[i] = words[i];
}

// From a bit for each block in the order of a column's, to one from west to east.
template <class V>
[[gnu::always_inline]] inline V blocks_in_order(V bits) {
  constexpr Word kMasks[] = {0x00aa00aa00aa00aa, 0x0000cccc0000cccc, 0x00000000f0f0f0f0};
#pragma GCC unroll 3
  for (int round = 0; round < 3; ++round) {
    const V difference = ((bits >> (7 << round)) ^ bits) & V(kMasks[round]);
    bits = bits ^ difference ^ (difference << (7 << round));
  }
  return bits;
}

// Around the columns [0, 8) of a row stand two ghosts and the edge word.
inline constexpr int kWestGhost = -1;
inline constexpr int kEastGhost = kSlabColumns;
inline constexpr int kEdgeWord = kSlabColumns + 1;

// The edge word is stepped by itself, as a window is, to supply the one cell beyond each end of the row.
// It holds the 16 cells on either side of the east end, and then of the west. `words` has those of the
// neighbouring tiles in the ghosts' places.
template <class V>
[[gnu::always_inline]] inline V edge_word_of(const V* words) {
  return (words[kSlabColumns - 1] >> 48) | (words[kEastGhost] << 48 >> 32) | (words[kWestGhost] >> 48 << 32) |
         (words[0] << 48);
}

// A ghost is the column at the other end, moved along by one block.
template <class V>
[[gnu::always_inline]] inline void make_ghosts(V* row) {
  const auto or_masked = [](auto x, auto y, auto mask) { return x | (y & mask); };
  const V first = row[0];
  const V last = row[kSlabColumns - 1];
  const V edge = row[kEdgeWord];
  row[kWestGhost] =
      gate(gate(last << 8, last >> 55, V(Word{0xfe}), or_masked), edge >> 47, V(Word{1}), or_masked);
  row[kEastGhost] = gate(gate(first >> 8, first << 55, V(Word{0x7f} << 56), or_masked), edge << 47,
                         V(Word{1} << 63), or_masked);
}

}  // namespace tilelife::kernel
