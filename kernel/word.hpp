#pragma once

#include <cstdint>

namespace tilelife::kernel {

// 64 cells of one row. Bit 0 is the westernmost, so `word << 1` moves every cell one step east.
using Word = std::uint64_t;

inline constexpr int kWordBits = 64;

// One step of the SplitMix64 generator: a bijection in which every bit affects every other.
constexpr Word mix(Word value) {
  value += 0x9e3779b97f4a7c15;
  value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9;
  value = (value ^ (value >> 27)) * 0x94d049bb133111eb;
  return value ^ (value >> 31);
}

// Rows move between tiles and kernels in strips of eight: one cache line.
inline constexpr int kStripRows = 8;
inline constexpr int kTileStrips = kWordBits / kStripRows;

inline constexpr int kMaxLanes = 8;

// A window has a halo of one strip, which goes wrong by a cell in each generation.
inline constexpr int kHalo = kStripRows;
inline constexpr int kMaxGenerations = kHalo - 1;

}  // namespace tilelife::kernel
