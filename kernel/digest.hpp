#pragma once

#include "kernel/word.hpp"

namespace tilelife::kernel {

// One step of the SplitMix64 generator in every lane, as `mix` is for one word.
template <class Isa>
[[gnu::always_inline]] inline typename Isa::Vector mix_lanes(typename Isa::Vector value) {
  using V = typename Isa::Vector;
  const auto times = [](const V& number, Word factor) __attribute__((always_inline)) {
    const V crossed =
        Isa::multiply_halves(number >> 32, V(factor)) + Isa::multiply_halves(number, V(factor >> 32));
    return Isa::multiply_halves(number, V(factor)) + (crossed << 32);
  };
  value = value + V(Word{0x9e3779b97f4a7c15});
  value = times(value ^ (value >> 30), 0xbf58476d1ce4e5b9);
  value = times(value ^ (value >> 27), 0x94d049bb133111eb);
  return value ^ (value >> 31);
}

// What each lane's word adds to a digest, given the key of its place.
template <class Isa, class V = typename Isa::Vector>
[[gnu::always_inline]] inline V digest_lanes(const V& keys, const V& words) {
  return Isa::where_any(words, mix_lanes<Isa>(keys ^ words));
}

}  // namespace tilelife::kernel
