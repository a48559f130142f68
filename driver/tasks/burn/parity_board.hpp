#pragma once

#include <span>

#include "driver/support/types.hpp"
#include "kernel/kernel.hpp"
#include "tiles/store/piece_pool.hpp"

namespace tilelife::driver {

// Random cells under the rule that makes each the XOR of its 3x3 block, on a torus for each lane.
//
// The rule is linear, so after 2^k generations each cell is the XOR of the nine that lay 2^k apart around it.
// That gives the right result by other instructions, in one step. No side is a multiple of 3, so the rule is
// also reversible. The invariant: cells that once differ from the expected ones differ for ever after.
class ParityBoard {
 public:
  // It takes three times as many bytes, from the calling thread's own memory.
  ParityBoard(const kernel::Kernel& kernel, double bytes, std::uint64_t seed);

  // Moves on for a millisecond or more, and returns the cell updates.
  std::uint64_t step();
  // How many cells are wrong. If any are, the board starts afresh.
  std::uint64_t count_wrong_cells();

 private:
  [[nodiscard]] std::span<Word> words_of(const tiles::Pages& pages) const;
  void start();

  const kernel::Kernel& kernel_;
  long columns_;
  long generations_;  // of a step
  std::uint64_t seed_;
  tiles::Pages cells_;
  tiles::Pages expected_;
  tiles::Pages spare_;
};

}  // namespace tilelife::driver
