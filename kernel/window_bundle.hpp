// What a kernel is given and what it hands back. Everything here is plain data, because the code
// that reads it is compiled with instruction sets that the rest of the program must never inherit.
//
// A *window* is 64 columns by a whole number of strips: a halo on every side, and the *target* within,
// which stays exact. A *bundle* is one window for each SIMD lane, so rows never cross lanes.
#pragma once

#include "kernel/program.hpp"
#include "kernel/word.hpp"

namespace tilelife::kernel {

inline constexpr int kMaxTargetStrips = 16;
inline constexpr int kMaxWindowStrips = kMaxTargetStrips + 2;
inline constexpr int kMaxWindowRows = kMaxWindowStrips * kStripRows;

// A window lies across two columns of tiles, each tile 64 consecutive words, and at most this many rows of
// them.
inline constexpr int kMaxTileRows = (kMaxWindowStrips + 2 * kTileStrips - 2) / kTileStrips;

// A window's row is the 64 bits that begin `shift` bits into the west tile's and run on into the
// east tile's. With a shift of 0, the east tile must be blank if it is read and spare if it is written.
template <class Pointer>
struct TilePair {
  Pointer west;
  Pointer east;
};

// The cells in `columns` of the window's rows [first_row, end_row).
struct Area {
  Word columns;
  int first_row;
  int end_row;
};

struct WindowLane {
  int shift;
  int first_strip;  // which strip of the first row of tiles is the window's first
  int strips;       // the height of the target; 0 in a lane that is not used
  Area target;
  // The part of the window that lies on the grid; read only if the bundle is `clipped`.
  Area grid;
  // For digests: `mix` of the target's tile's x, and the y of the window's first row.
  Word key;
  Word top;
  TilePair<const Word*> sources[kMaxTileRows];
  // The cells one generation before the sources; read only for a step of one generation.
  TilePair<const Word*> earlier[kMaxTileRows];
  TilePair<Word*> sinks[kMaxTileRows];
};

// The live cells of each lane's target in one generation.
struct alignas(64) LaneTallies {
  Word population[kMaxLanes];
  Word digest[kMaxLanes];
  Word columns[kMaxLanes];
  Word rows[2][kMaxLanes];  // a bit for each of the first 64 rows below the halo, and for the next 64
};

// What became of each lane's target. Bit s of a mask of strips is strip s of the target.
struct alignas(64) LaneFindings {
  Word changed_strips[kMaxLanes];
  Word west_live_strips[kMaxLanes];  // those that put live cells into the west tile
  Word east_live_strips[kMaxLanes];
};

// A digest is made from whole words of tiles, and a target is narrower. So a bundle of the west halves of
// some tiles is stepped, and all their generations are kept; then the east halves complete them.
enum class Half : std::uint8_t { kNeither, kWest, kEast };
inline constexpr int kHalfWords = (kMaxGenerations + 1) * kMaxTargetStrips * kStripRows * kMaxLanes;

struct WindowBundle {
  // The rule for the first, third, ... generation, and for the second, fourth, ...
  const Program* programs[2];
  int generations;  // odd
  int strips;       // the height of the tallest target
  bool clipped;     // some window reaches beyond the grid
  bool walled;      // cells beyond the grid stay dead, rather than copy those across a join
  bool tallied;     // fill in `tallies`
  Half half;        // and with the east halves, their digests
  Word* halves;     // room for kHalfWords, if so
  WindowLane lanes[kMaxLanes];
  // Tiles that later bundles will need. The kernel takes some off the end and has them fetched.
  int upcoming_count;
  const Word* upcoming[2 * kWordBits];

  // The blocks of each target strip that hold a cell that is not simply repeating with period 2:
  // bit 8 * lane + b is block b of the lane's window.
  Word changed[kMaxTargetStrips];
  LaneFindings findings;
  LaneTallies tallies[kMaxGenerations];

  // The kernel's own rows, a vector each, with room for a sweep to run past the end.
  alignas(64) Word scratch[6][(kMaxWindowRows + 2 * kStripRows) * kMaxLanes];
};

// The live cells of one tile. Bit r of `rows` is set if row r holds any.
struct TileTally {
  Word columns;
  Word rows;
  int population;
};

}  // namespace tilelife::kernel
