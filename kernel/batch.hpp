// What a kernel is given and what it hands back. Everything here is plain data, because the code
// that reads it is compiled with instruction sets that the rest of the program must never inherit.
//
// A *window* is 64 columns by a whole number of strips. Its outer 8 cells on every side are a halo
// that may go wrong, one cell deeper per generation; the rest is the *target*, which is exact for
// up to 7 generations. A *batch* is one window for each SIMD lane, so rows never cross lanes.
#pragma once

#include "kernel/program.hpp"
#include "kernel/word.hpp"

namespace tilelife::kernel {

inline constexpr int kMaxLanes = 8;
inline constexpr int kHalo = 8;
inline constexpr int kMaxGenerations = 7;
inline constexpr int kMaxTargetStrips = 16;
inline constexpr int kMaxWindowStrips = kMaxTargetStrips + 2;
inline constexpr int kMaxWindowRows = kMaxWindowStrips * kStripRows;

// One strip of a window: row r is the 64 bits that begin `shift` bits into west[r] and run on into
// east[r]. With a shift of 0, `east` must hold zeros.
struct StripSource {
  const Word* west;
  const Word* east;
};

// Where one strip of a target is written. A half that receives no target column must point at
// scratch memory.
struct StripSink {
  Word* west;
  Word* east;
};

// The cells in `columns` of the window's rows [first_row, end_row).
struct Area {
  Word columns;
  int first_row;
  int end_row;
};

struct Lane {
  int shift;
  Area target;
  // The part of the window that lies on the grid; read only if the batch is `clipped`.
  Area grid;
  StripSource sources[kMaxWindowStrips];
  // The target's rows one generation before the sources; read only for a step of one generation.
  StripSource earlier[kMaxTargetStrips];
  StripSink sinks[kMaxTargetStrips];
};

// The live cells of each lane's target in one generation. Rows count from the top of the window.
struct alignas(64) LaneTallies {
  Word population[kMaxLanes];
  Word columns[kMaxLanes];
  Word first_row[kMaxLanes];
  Word end_row[kMaxLanes];
};

struct Batch {
  // The rule for the first, third, ... generation, and for the second, fourth, ...
  const Program* programs[2];
  int generations;  // odd
  int strips;       // the height of the tallest target
  bool clipped;     // some window reaches beyond the grid
  bool walled;      // cells beyond the grid stay dead, rather than mirror the far side
  bool tallied;     // fill in `tallies`
  Lane lanes[kMaxLanes];

  // For each target strip, the OR of its rows, with the halo columns not yet masked off.
  alignas(64) Word live[kMaxTargetStrips][kMaxLanes];
  // Likewise, the cells that are not simply repeating with period 2.
  alignas(64) Word changed[kMaxTargetStrips][kMaxLanes];
  LaneTallies tallies[kMaxGenerations];

  // The kernel's own rows, a vector each, with room for a sweep to run past the end.
  alignas(64) Word scratch[5][(kMaxWindowRows + 2 * kStripRows) * kMaxLanes];
};

// The live cells of one tile. Bit r of `rows` is set if row r holds any.
struct TileTally {
  Word columns;
  Word rows;
  int population;
};

}  // namespace tilelife::kernel
