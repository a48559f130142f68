#pragma once

#include <cstdint>

namespace tilelife::kernel {

// 64 cells of one row. Bit 0 is the westernmost, so `word << 1` moves every cell one step east.
using Word = std::uint64_t;

inline constexpr int kWordBits = 64;

// Rows move between tiles and kernels in strips of eight: one cache line.
inline constexpr int kStripRows = 8;
inline constexpr int kTileStrips = kWordBits / kStripRows;

inline constexpr int kMaxLanes = 8;

// What is stepped has a halo of one or two strips, which goes wrong by a cell in each generation. So a
// halo of 8 serves for up to 7 generations, and one of 16 for up to 15.
inline constexpr int kMaxHalo = 16;
inline constexpr int kMaxGenerations = kMaxHalo - 1;
constexpr int halo_for(int generations) { return generations < kStripRows ? kStripRows : kMaxHalo; }

// A slab is this many tiles wide.
inline constexpr int kSlabColumns = 8;

}  // namespace tilelife::kernel
