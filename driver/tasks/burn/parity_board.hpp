#pragma once

#include <span>

#include "driver/support/types.hpp"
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
  ParityBoard(const kernel::Kernel& kernel, double bytes, std::uint64_t seed)
      : kernel_(kernel),
        // An odd number keeps the expected cells from ever coming out as they went in.
        columns_(std::max(kFewestColumns, static_cast<long>(bytes / sizeof(Word) / kernel.lanes)) / 6 * 6 +
                 1),
        seed_(seed) {
    start();
  }

  // Moves on for a millisecond or more, and returns the cell updates.
  std::uint64_t step() {
    const long generations = std::max(std::bit_floor(kColumnsOfStep / columns_), kFewestGenerations);
    kernel_.step_parity(words_of(cells_).data(), columns_, generations / kernel::kParityGenerations);

    const std::span<const Word> from = words_of(expected_);
    std::size_t middle = generations % columns_ * kernel_.lanes;
    std::size_t east = 2 * generations % columns_ * kernel_.lanes;
    for (std::size_t west = 0; Word & word : words_of(spare_)) {
      word = from[west++] ^ from[middle++] ^ from[east++];
      if (middle == from.size()) middle = 0;
      if (east == from.size()) east = 0;
    }
    std::swap(expected_, spare_);
    return from.size() * kernel::kWordBits * generations;
  }

  // How many cells are wrong. If any are, the board starts afresh.
  std::uint64_t count_wrong_cells() {
    const std::span<const Word> cells = words_of(cells_);
    const std::span<const Word> expected = words_of(expected_);
    if (std::equal(cells.data(), cells.data() + cells.size(), expected.data())) return 0;
    std::uint64_t wrong = 0;
    for (std::size_t i = 0; i < cells.size(); ++i) wrong += std::popcount(cells[i] ^ expected[i]);
    start();
    // A second look that finds nothing is a fault too.
    return std::max<std::uint64_t>(wrong, 1);
  }

 private:
  static constexpr long kFewestColumns = 64;
  static constexpr unsigned long kColumnsOfStep = 1 << 20;
  // Down a column of 64, the cells 32 above and below are one, and cancel. So from here on only three count.
  static constexpr unsigned long kFewestGenerations = 32;

  [[nodiscard]] std::span<Word> words_of(const tiles::Pages& pages) const {
    return {reinterpret_cast<Word*>(pages.data()), static_cast<std::size_t>(columns_ * kernel_.lanes)};
  }
  void start() {
    seed_ = tiles::mix(seed_ + 1);
    std::ranges::generate(words_of(cells_), [count = seed_]() mutable { return tiles::mix(++count); });
    std::ranges::copy(words_of(cells_), words_of(expected_).begin());
  }

  const kernel::Kernel& kernel_;
  long columns_;
  std::uint64_t seed_;
  tiles::Pages cells_{(columns_ + 2 * kernel::kParityGenerations) * kernel_.lanes * sizeof(Word)};
  tiles::Pages expected_{cells_.bytes()};
  tiles::Pages spare_{cells_.bytes()};
};

}  // namespace tilelife::driver
