#pragma once

#include <cstdint>

namespace tilelife::kernel {

// 64 cells of one row. Bit 0 is the westernmost, so `word << 1` moves every cell one step east.
using Word = std::uint64_t;

inline constexpr int kWordBits = 64;

// Rows move between tiles and kernels in strips of eight: one cache line.
inline constexpr int kStripRows = 8;

}  // namespace tilelife::kernel
