#pragma once

#include "tiles/stacks/board_stack.hpp"

namespace tilelife::tiles {

// Some of a stack's boards, as a vector with a bit for each.
struct BoardSet {
  std::array<Word, kernel::kMaxLanes> lanes{};
  int count = 0;
};

// The boards of a stack in the form in which they are stepped, which kernel/stack.hpp describes. The stack
// must outlive this.
class StackLanes {
 public:
  // The cells slip up a row in each generation, and are moved back when they have used up these.
  static constexpr Coord kSpareRows = 12;

  explicit StackLanes(const BoardStack& stack);

  // Replaces all the boards of that stack, or of a copy.
  void store(BoardStack& stack) const;
  // Throws Interrupt::Raised.
  void step(Generation generations);

  [[nodiscard]] BoardSet all_boards() const;
  // Removes from `boards` those that have the same cells in `other`, and returns them.
  std::vector<int> take_equal(const StackLanes& other, BoardSet& boards) const;

 private:
  struct alignas(kernel::kMaxLanes * sizeof(Word)) WidestVector {
    Word lanes[kernel::kMaxLanes];
  };

  [[nodiscard]] const kernel::Kernel& kernel() const { return *stack_.options().kernel; }
  // In words, from the start of the room.
  [[nodiscard]] Coord place_of_row(Coord row) const { return (row * shape_.stride + 1) * kernel().lanes; }
  [[nodiscard]] Word* cells() { return reinterpret_cast<Word*>(room_.data()) + place_of_row(top_); }
  [[nodiscard]] const Word* cells() const {
    return reinterpret_cast<const Word*>(room_.data()) + place_of_row(top_);
  }

  const BoardStack& stack_;
  kernel::StackShape shape_;
  Coord top_ = kSpareRows;  // the row of the room in which the boards begin
  std::vector<WidestVector> room_;
};

}  // namespace tilelife::tiles
