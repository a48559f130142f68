#pragma once

#include "kernel/arena.hpp"
#include "kernel/band.hpp"
#include "kernel/leaf_bundle.hpp"
#include "kernel/stack.hpp"
#include "kernel/window_bundle.hpp"

namespace tilelife::kernel {

// One instruction set's build of the stepping template.
struct Kernel {
  const char* name;
  int lanes;
  int operations_for_life;  // for each vector of a band
  // Reads the sources of the first `lanes` windows, steps them, and fills in the bundle's results.
  void (*step)(WindowBundle& bundle);
  // Writes the targets that `step` has just computed to their sinks.
  void (*store)(WindowBundle& bundle);
  void (*step_band)(Band& band, const BandPass& pass);
  // Between a band's row of vectors and plain words: word i of lane l is at [i * lanes + l], aligned.
  void (*read_band_row)(const Band& band, long row, Word* words);
  void (*write_band_row)(const Band& band, long row, const Word* words);
  // Between `count` cells from `x` of each row, and a word for it at [row * lanes + lane].
  void (*read_band_side)(const Band& band, long x, int count, Word* words);
  void (*write_band_side)(const Band& band, long x, int count, const Word* words);
  // Writes the middles of the first `lanes` squares.
  void (*step_leaves)(const LeafBundle& bundle);
  // Makes passes of 2 or 4 generations, under a rule that leaves empty space empty.
  void (*step_arena)(Arena& arena, const Program& program, int passes, int generations);
  StackFunctions stack;
  // Counts the cells of 64 rows that lie in the columns given for each strip.
  TileTally (*tally_tile)(const Word* rows, const Word* columns_by_strip);
  // Issues `rounds` * kProbeOperations independent logic operations, to time the processor's limit.
  Word (*probe)(long rounds);
  // Life's circuit alone, over two rows of kProbeColumns aligned vectors. It needs a band of four.
  void (*probe_circuit)(Word* words, long passes);
  // Reads and rewrites aligned vectors, to time the bandwidth.
  void (*stream)(Word* words, long vectors, long passes);
  // Makes each cell the XOR of its 3x3 block, kParityGenerations times a pass. Each lane is a torus, with a
  // word for each column, and slips a column west in each generation. Two more vectors for each are scratch.
  void (*step_parity)(Word* words, long columns, long passes);
};

inline constexpr int kProbeOperations = 48;
inline constexpr long kProbeColumns = 64;
inline constexpr long kParityGenerations = 4;

// Defined in isa/. Each exists only on its own processor family; use the registry to get one.
extern const Kernel kScalarKernel;
extern const Kernel kSse2Kernel;
extern const Kernel kAvx2Kernel;
extern const Kernel kAvx512Kernel;
extern const Kernel kNeonKernel;

}  // namespace tilelife::kernel
