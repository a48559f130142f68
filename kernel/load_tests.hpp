// Loops that load the processor in known ways: to time its limits, and to find its faults.
#pragma once

#include "kernel/kernel.hpp"
#include "kernel/sweeps.hpp"

namespace tilelife::kernel {

// Twelve chains keep every port busy; the empty `asm` stops the compiler from folding them.
template <class Isa>
Word probe(long rounds) {
  using V = typename Isa::Vector;
  constexpr int kChains = 12;
  V chains[kChains];
  const V flip(static_cast<Word>(rounds));
  for (int i = 0; i < kChains; ++i) chains[i] = V(static_cast<Word>(i));
  for (long round = 0; round < rounds; ++round) {
#pragma GCC unroll 48
    for (int i = 0; i < kProbeOperations; ++i) chains[i % kChains] = Isa::opaque(chains[i % kChains] ^ flip);
  }
#pragma GCC unroll 12
  for (int i = 1; i < kChains; ++i) chains[0] = chains[0] | chains[i];
  Word lanes[Isa::kLanes];
  Isa::store(lanes, chains[0]);
  return lanes[0];
}

template <class Isa>
void probe_circuit(Word* words, long passes) {
  using V = typename Isa::Vector;
  static constexpr Program kLife = {Logic::kConway};
  for (; passes > 0; --passes)
    sweep_rows(kLife, reinterpret_cast<V*>(words) + 1, band_stride(kProbeColumns), kProbeColumns, 2);
}

template <class Isa>
void stream(Word* words, long vectors, long passes) {
  using V = typename Isa::Vector;
  for (; passes > 0; --passes) {
    const V flip(static_cast<Word>(passes));
#pragma GCC unroll 8
    for (V *at = reinterpret_cast<V*>(words), *end = at + vectors; at != end; ++at)
      *at = Isa::opaque(*at ^ flip);
  }
}

// The generations of a pass follow each other in registers, each two columns behind the one before. There is
// no gate whose result does not reach the cells.
template <class Isa>
void step_parity(Word* words, long columns, long passes) {
  using V = typename Isa::Vector;
  V* ring = reinterpret_cast<V*>(words);
  for (; passes > 0; --passes) {
    V west[kParityGenerations];
    V middle[kParityGenerations];
    for (int i = 0; i < kParityGenerations; ++i) west[i] = middle[i] = V(Word{0});
    const auto feed = [&](V cells) __attribute__((always_inline)) {
#pragma GCC unroll 4
      for (int i = 0; i < kParityGenerations; ++i) {
        const V east = cells ^ (cells << 1 | cells >> 63) ^ (cells >> 1 | cells << 63);
        cells = west[i] ^ middle[i] ^ east;
        west[i] = middle[i];
        middle[i] = east;
      }
      return cells;
    };
    for (long i = 0; i < 2 * kParityGenerations; ++i) feed(ring[columns + i] = ring[i]);
#pragma GCC unroll 3
    for (long i = 0; i < columns; ++i) ring[i] = feed(ring[i + 2 * kParityGenerations]);
  }
}

}  // namespace tilelife::kernel
