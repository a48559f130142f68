#pragma once

#include <vector>

#include "tests/support/reference_life.hpp"

namespace tilelife::test {

// The reference again with a byte for each cell, for soups that would take too long as a set.
class DenseLife {
 public:
  // Only the grid's cells in `room` can live. Where the grid wraps, it must reach from join to join.
  DenseLife(const tiles::Rule& rule, const Box& room);

  [[nodiscard]] const Box& room() const { return room_; }
  [[nodiscard]] Generation generation() const { return generation_; }
  [[nodiscard]] bool cell(Point cell) const { return cells_[index_of(cell)] != 0; }
  [[nodiscard]] tiles::Tally tally() const;

  void set_cell(Point cell, bool alive = true) { cells_[index_of(cell)] = alive ? 1 : 0; }
  void set_table(const kernel::RuleTable& table) { table_ = table; }
  void step();

 private:
  [[nodiscard]] std::size_t index_of(Point cell) const {
    return (cell.y - room_.top + 1) * stride_ + (cell.x - room_.left + 1);
  }
  void fill_border();

  kernel::RuleTable table_;
  tiles::Topology grid_;
  Box room_;
  Coord stride_;
  std::vector<std::uint8_t> cells_;  // with a border of one
  Generation generation_ = 0;
};

}  // namespace tilelife::test
