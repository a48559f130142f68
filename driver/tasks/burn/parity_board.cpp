#include "driver/tasks/burn/parity_board.hpp"

#include <algorithm>
#include <bit>

namespace tilelife::driver {
namespace {

constexpr long kFewestColumns = 64;
constexpr unsigned long kColumnsOfStep = 1 << 20;
// Down a column of 64, the cells 32 above and below are one, and cancel. So from here on only three count.
constexpr unsigned long kFewestGenerations = 32;

long columns_in(double bytes, int lanes) {
  const long columns = std::max(kFewestColumns, static_cast<long>(bytes / sizeof(Word) / lanes));
  // An odd number keeps the expected cells from ever coming out as they went in.
  return columns / 6 * 6 + 1;
}

}  // namespace

ParityBoard::ParityBoard(const kernel::Kernel& kernel, double bytes, std::uint64_t seed)
    : kernel_(kernel),
      columns_(columns_in(bytes, kernel.lanes)),
      generations_(
          static_cast<long>(std::max(std::bit_floor(kColumnsOfStep / columns_), kFewestGenerations))),
      seed_(seed),
      cells_((columns_ + 2 * kernel::kParityGenerations) * kernel.lanes * sizeof(Word)),
      expected_(cells_.bytes()),
      spare_(cells_.bytes()) {
  start();
}

std::span<Word> ParityBoard::words_of(const tiles::Pages& pages) const {
  return {reinterpret_cast<Word*>(pages.data()), static_cast<std::size_t>(columns_ * kernel_.lanes)};
}

void ParityBoard::start() {
  seed_ = tiles::mix(seed_ + 1);
  std::ranges::generate(words_of(cells_), [count = seed_]() mutable { return tiles::mix(++count); });
  std::ranges::copy(words_of(cells_), words_of(expected_).begin());
}

std::uint64_t ParityBoard::step() {
  kernel_.step_parity(words_of(cells_).data(), columns_, generations_ / kernel::kParityGenerations);

  const std::span<const Word> from = words_of(expected_);
  std::size_t middle = generations_ % columns_ * kernel_.lanes;
  std::size_t east = 2 * generations_ % columns_ * kernel_.lanes;
  for (std::size_t west = 0; Word & word : words_of(spare_)) {
    word = from[west++] ^ from[middle++] ^ from[east++];
    if (middle == from.size()) middle = 0;
    if (east == from.size()) east = 0;
  }
  std::swap(expected_, spare_);
  return from.size() * kernel::kWordBits * generations_;
}

std::uint64_t ParityBoard::count_wrong_cells() {
  const std::span<const Word> cells = words_of(cells_);
  const std::span<const Word> expected = words_of(expected_);
  if (std::equal(cells.data(), cells.data() + cells.size(), expected.data())) return 0;
  std::uint64_t wrong = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) wrong += std::popcount(cells[i] ^ expected[i]);
  start();
  // A second look that finds nothing is a fault too.
  return std::max<std::uint64_t>(wrong, 1);
}

}  // namespace tilelife::driver
