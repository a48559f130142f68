#include "tiles/stacks/stack_lanes.hpp"

#include <cstring>

namespace tilelife::tiles {

StackLanes::StackLanes(const BoardStack& stack) : stack_(stack) {
  const Topology& grid = stack.rule().topology();
  shape_ = {grid.width, grid.height, grid.width + grid.width % 2 + 2, grid.wraps};
  const Coord words = place_of_row(kSpareRows + grid.height + 2) + kernel::kStackOverrun * kernel().lanes;
  room_.resize(divide_up(words, kernel::kMaxLanes));
  kernel().stack.load(shape_, cells(), stack.words_.data(), stack.pitch_);
}

void StackLanes::store(BoardStack& stack) const {
  kernel().stack.store(shape_, cells(), stack.words_.data(), stack.pitch_);
}

void StackLanes::step(Generation generations) {
  for (; generations > 0; --generations, --top_) {
    stack_.options().interrupt.throw_if_raised();
    if (top_ == 0) {
      const Word* slipped = cells();
      top_ = kSpareRows;
      std::memmove(cells(), slipped, shape_.height * shape_.stride * kernel().lanes * sizeof(Word));
    }
    // On a board, even a rule with B0 has only one program.
    kernel().stack.step(shape_, cells(), stack_.rule().program_from(0));
  }
}

BoardSet StackLanes::all_boards() const {
  BoardSet boards = {.count = stack_.count()};
  for (int board = 0; board < boards.count; ++board)
    boards.lanes[board % kernel().lanes] |= Word{1} << board / kernel().lanes;
  return boards;
}

std::vector<int> StackLanes::take_equal(const StackLanes& other, BoardSet& boards) const {
  auto equal = boards.lanes;
  kernel().stack.keep_equal(shape_, cells(), other.cells(), equal.data());
  std::vector<int> taken;
  for (int lane = 0; lane < kernel().lanes; ++lane) {
    for_each_bit(equal[lane], [&](int bit) { taken.push_back(bit * kernel().lanes + lane); });
    boards.lanes[lane] ^= equal[lane];
  }
  boards.count -= static_cast<int>(taken.size());
  return taken;
}

}  // namespace tilelife::tiles
