// The starts on which another program is tried. docs/testing.md lists them.
#pragma once

#include "driver/analysis/cells/cell_list.hpp"

namespace tilelife::driver {

struct TestCase {
  std::string name;
  Pattern start;  // with its rule and board
  Generation generations;
  mutable std::optional<Pattern> known_result;  // so a case is for one thread at a time

  // Of the board, or else of the live cells.
  [[nodiscard]] Size size() const;
  [[nodiscard]] Pattern right_result() const;
};

// What the program is meant to compute, and what it can be given.
struct Assignment {
  tiles::Rule rule;
  std::optional<bool> board_wraps;  // none on the plane
  std::vector<Size> sizes;          // of boards; any if there are none
  bool is_square = false;
  std::optional<Generation> generations;
  Coord reach = 0;             // of coordinates on the plane
  bool keeps_position = true;  // or else the format of the start has only its shape
  std::uint64_t seed = 1;

  // The same, or the least square that holds it.
  [[nodiscard]] Size allowing(Size size) const;
  // Cells beyond a torus come round, and those beyond walls or the reach are dropped.
  [[nodiscard]] TestCase make_case(std::string name, Size size, const CellList& cells,
                                   Generation wanted) const;
  [[nodiscard]] CellList soup(const Box& box, double density, std::uint64_t index) const;
};

// Small cases come first.
std::vector<TestCase> make_suite(const Assignment& assignment);

}  // namespace tilelife::driver
