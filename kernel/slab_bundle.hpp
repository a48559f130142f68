// A *slab* is the whole width of eight tiles, by up to eight rows of them. It is stepped with far less
// waste than windows are, but all of it is. Plain data, for the same reason as window_bundle.hpp.
#pragma once

#include "kernel/program.hpp"

namespace tilelife::kernel {

inline constexpr int kMaxSlabTileRows = 8;

struct SlabLane {
  // The slab's tiles with a ring of their neighbours. Blank ones stand in below a short slab.
  const Word* sources[kMaxSlabTileRows + 2][kSlabColumns + 2];
  // For a step of one generation, they must hold the generation before the sources.
  Word* sinks[kMaxSlabTileRows][kSlabColumns];
};

// Figures for each lane. Rows count from the slab's first.
using LaneWords = Word[kMaxLanes];

struct SlabTallies {
  LaneWords population;
  LaneWords digest;
  LaneWords columns[kSlabColumns];  // the OR of the rows of each column of tiles
  LaneWords first_row;              // the first and last that hold life, counted from 1
  LaneWords last_row;
};

struct SlabBundle {
  const Program* programs[2];  // for the first, third, ... generation, and for the others
  int generations;             // odd
  int tile_rows;               // of the tallest slab
  bool clipped;                // the cells off the grid must be cleared at the end,
  bool walled;                 // or after every generation
  bool tallied;                // add to `tallies`,
  bool digested;               // with their digests
  SlabLane lanes[kMaxLanes];
  // The grid: its part of each column of source tiles, and its rows. Then the rows to tally.
  LaneWords grid_columns[kSlabColumns + 2];
  LaneWords first_grid_row;
  LaneWords end_grid_row;
  LaneWords end_tallied_row;
  // For digests: the x of the first tile, and the y of the first row.
  LaneWords tile_x;
  LaneWords top;
  // Room for slab_scratch_bytes(lanes), aligned for vectors.
  void* scratch;

  // The blocks of each strip that hold a cell that is not simply repeating with period 2.
  LaneWords changed[kMaxSlabTileRows * kTileStrips];
  LaneWords live_tiles[kMaxSlabTileRows];  // a bit for each column
  SlabTallies tallies[kMaxGenerations];
};

// The stepper keeps five sets of this many rows, each of this many vectors.
inline constexpr int kSlabSpanRows = 96;
inline constexpr int kSlabKeptRows = kMaxHalo + kSlabSpanRows + kStripRows + 1;
inline constexpr long kSlabRowVectors = kSlabColumns + 3;
constexpr long slab_scratch_bytes(int lanes) { return 5 * kSlabKeptRows * kSlabRowVectors * lanes * 8; }

}  // namespace tilelife::kernel
