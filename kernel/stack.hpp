// Many equal boards side by side, a board to a bit. Each cell is a vector, in which board b has bit
// b / lanes of lane b % lanes. A cell's neighbours are therefore whole vectors, and nothing is shifted.
#pragma once

#include "kernel/program.hpp"

namespace tilelife::kernel {

// The functions below take a pointer to the vector of the cell (0, 0). Around the board there must be room
// for its size rounded up to even, a ring of ghosts around that, and then kStackOverrun vectors.
struct StackShape {
  long width;
  long height;
  long stride;  // vectors from one row to the next
  bool wraps;
};

inline constexpr long kStackOverrun = 8;

struct StackFunctions {
  // From and to words that each hold 64 cells of one board, in reading order, running on from row to row.
  // The i-th word of board b is words[i * pitch + b].
  void (*load)(const StackShape& shape, Word* cells, const Word* words, long pitch);
  void (*store)(const StackShape& shape, const Word* cells, Word* words, long pitch);
  // One generation, which leaves the cell (0, 0) a row higher up.
  void (*step)(const StackShape& shape, Word* cells, const Program& program);
  // `boards` is a vector with a bit for each. This clears those that differ between the two stacks.
  void (*keep_equal)(const StackShape& shape, const Word* cells, const Word* other_cells, Word* boards);
};

}  // namespace tilelife::kernel
