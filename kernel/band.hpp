// A *band* is some rows of dense cells, held in the form in which they are stepped. docs/internals.md draws
// it. Plain data, for the same reason as window_bundle.hpp.
//
// Cell x of a row is bit x / columns of the vector x % columns, so the neighbours of a vector's cells are
// whole other vectors. The rows form a ring, which runs down one lane and on into the next: the ring's
// *slot* s is lane s / rows of the row of vectors s % rows. Stepping is in place, and moves every row to the
// slot before, so row y is in the slot y - slip.
#pragma once

#include "kernel/program.hpp"

namespace tilelife::kernel {

// The most generations in one call.
inline constexpr int kMaxBandGenerations = 16;

// What is tallied, for each index of a row.
struct BandColumn {
  Word cells;  // of that column
  Word word;   // of the 64 cells from x = 64 * index
  Word key;    // for that word's digest: `mix` of its tile's x
};

// The live cells of one generation. The bounds mean nothing if there are none.
struct BandTally {
  Word population;
  Word digest;
  long left;
  long top;
  long right;
  long bottom;
};

struct Band {
  // Both are aligned for vectors, and as large as the functions below say.
  Word* cells;
  Word* scratch;
  long columns;  // these two are even
  long rows;
  long slip;

  // Just beyond these two x are dead cells, or if the band `wraps` each other's. Cells further out are junk.
  long left;
  long right;
  bool wraps;
  long dead_rows[2];  // whatever the rule says; -1 for none

  // What is tallied. The columns are padded with zeros to a multiple of eight.
  const BandColumn* tallied_columns;
  long first_tallied_row;
  long end_tallied_row;
  Word y_of_first_row;  // for digests
};

struct BandPass {
  const Program* programs[2];  // for the first, third, ... generation, and for the others
  int generations;             // with none, the cells are tallied as they are
  BandTally* tallies;          // one for each generation, if wanted,
  bool digested;               // with their digests
};

// The rest are numbers of vectors. They are always inlined, so that no instruction set's copy is shared.

// From a row to the next: its columns and two ghosts, and never so round a number that rows evict each other.
[[gnu::always_inline]] constexpr long band_stride(long columns) { return (columns + 2) | (columns / 16 & 1); }

// Two rows stand for the next lane's first, and the rest is for reading past the end.
[[gnu::always_inline]] constexpr long band_vectors(long columns, long rows) {
  return (rows + 2) * band_stride(columns) + 2 * kStripRows;
}

// So many rows are swept at a time: few enough to be in the first-level cache for the next generation.
[[gnu::always_inline]] constexpr long band_sweep_rows(long columns) {
  return columns > 128 ? 2 : 256 / (columns + 2) / 2 * 2 + 2;
}

// Two rows to convert in, and for each generation two first rows. Tallies take a row and four figures for
// each generation, and digests a ring of keys.
[[gnu::always_inline]] constexpr long band_scratch_vectors(long columns, int generations, bool tallied) {
  const long rows = 2 + 2 * generations + (tallied ? 1 + 2 * generations + band_sweep_rows(columns) : 0);
  return rows * (columns + 2 * kStripRows);
}

}  // namespace tilelife::kernel
