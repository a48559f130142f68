// An *arena* is a flat piece of the plane, in which a small pattern is stepped in place. It is cut from north
// to south into *bands*, a word wide, and those into strips. Plain data, as in window_bundle.hpp.
#pragma once

#include "kernel/program.hpp"

namespace tilelife::kernel {

// A word holds its band's cells between two halos, which are rubbish to all but the kernel.
// Narrower bands or shorter strips would step fewer cells, but lose as much on halos and waking.
inline constexpr int kArenaHalo = 4;
inline constexpr int kBandWidth = kWordBits - 2 * kArenaHalo;
inline constexpr Word kBandCells = ~Word{0} >> 2 * kArenaHalo << kArenaHalo;
inline constexpr int kArenaBands = 13;
inline constexpr int kArenaRows = kWordBits * kStripRows;
// One strip more, so that bands do not compete for the same sets of the cache.
inline constexpr int kBandStride = kArenaRows + kStripRows;

struct alignas(64) ArenaPlane {
  Word words[kArenaBands * kBandStride];
};

// A bit for each strip of each band.
struct StripSet {
  Word bands[kArenaBands];
};

struct Arena {
  // This generation and the one before. Each overwrites the one before last, so a strip that repeats
  // with period 2 is right in both without being stepped.
  ArenaPlane planes[2];
  // Within kArenaHalo of a cell that is not as it was two generations ago. The outermost strips and bands
  // must never be.
  StripSet awake;
  // All that have been awake. The others are blank.
  StripSet used;
};

}  // namespace tilelife::kernel
