#pragma once

#include <vector>

#include "tiles/model/engine.hpp"

namespace tilelife::tiles {

// Small boards of one size and rule, which are stepped together on one thread. They start empty, and are
// numbered from 0.
class BoardStack {
 public:
  // The most boards that one holds: as many as a vector has bits.
  static int capacity(const EngineOptions& options);
  // Whether so many boards on this grid are stepped faster in stacks than by an engine, and each of the
  // options' threads has the memory for one.
  static bool pays(const Topology& grid, std::uint64_t boards, const EngineOptions& options);

  // The rule's grid must be a board.
  BoardStack(const Rule& rule, int count, const EngineOptions& options);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] const Rule& rule() const { return rule_; }
  [[nodiscard]] const EngineOptions& options() const { return options_; }

  // Cell (x, y) of a board has the number y * width + x. Bit i of a word is cell 64 * index + i, and is clear
  // if there is none.
  [[nodiscard]] Word& word(int board, Coord index) { return words_[index * pitch_ + board]; }
  [[nodiscard]] Word word(int board, Coord index) const { return words_[index * pitch_ + board]; }

  // These add cells, which must lie on the board.
  void add_tile(int board, Point tile, const TileRows& rows);
  void add(int board, const CellSource& cells);
  // Replaces a board by the one of the same number.
  void copy(int board, const BoardStack& from);

  [[nodiscard]] Pattern pattern(int board, Generation generation = 0) const;
  [[nodiscard]] Summary summary(int board) const;
  [[nodiscard]] std::uint64_t digest(int board) const;

  // Throws Interrupt::Raised or bad_alloc, which leave the cells unspecified.
  void advance(Generation generations);

 private:
  friend class StackLanes;

  template <class Visit>
  void for_each_tile(int board, const Visit& visit) const;
  Generation advance_in_lanes(Generation generations);

  Rule rule_;
  EngineOptions options_;
  int count_;
  Coord pitch_;  // from one word of a board to its next
  std::vector<Word> words_;
};

}  // namespace tilelife::tiles
