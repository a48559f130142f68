// Another program's results cell by cell, beside what they should have come from.
#pragma once

#include "driver/tasks/check/diagnosis.hpp"

namespace tilelife::driver {

// A bit for each cell of an area, and of the ring that its cells see around it. All else is dead.
class CellGrid {
 public:
  CellGrid(const CellSource& cells, const Box& area, const tiles::Topology& grid);

  [[nodiscard]] bool at(Point cell) const { return box_.contains(cell) && cells_[index_of(cell)]; }
  // As an index of a RuleTable.
  [[nodiscard]] unsigned around(Point cell) const {
    unsigned index = 0;
    for (int i = 0; i < 9; ++i) index = 2 * index + (at(cell + Point{i % 3 - 1, i / 3 - 1}) ? 1 : 0);
    return index;
  }

 private:
  [[nodiscard]] std::size_t index_of(Point cell) const {
    return (cell.y - box_.top) * (box_.right - box_.left + 1) + cell.x - box_.left;
  }

  Box box_;
  std::vector<bool> cells_;
};

// The generations that lead to one result. All but the last are right.
struct History {
  CellGrid earlier;  // two before, or the same as the next if that is the start
  CellGrid before;
  CellGrid right;
  CellGrid theirs;

  [[nodiscard]] bool is_wrong(Point cell) const { return theirs.at(cell) != right.at(cell); }
};

// Fewer wrong cells would fit some explanation by chance.
inline constexpr int kFewestToExplain = 3;

struct CellEvidence {
  const Allowance& allowance;
  tiles::Topology grid;
  kernel::RuleTable table;
  bool shows_single_steps = false;  // as the program is known to have had `before` right
  Box life;                         // of all those before
  Box area;
  std::vector<History> histories;

  // Whether is_so(history, cell) is shown to hold for each cell of the box in every history. Nothing is, once
  // the time has run out, so what was found before then stands.
  [[nodiscard]] bool holds_in(const Box& box, const auto& is_so) const {
    for (const History& history : histories) {
      if (!allowance.has_time()) return false;
      for (Point cell = box.corner(); cell.y <= box.bottom; ++cell.y) {
        for (cell.x = box.left; cell.x <= box.right; ++cell.x) {
          if (!is_so(history, cell)) return false;
        }
      }
    }
    return true;
  }
  [[nodiscard]] bool has_wrong_cells(const Box& box, int fewest = kFewestToExplain) const {
    const auto are_too_few = [&](const History& history, Point cell) {
      return !history.is_wrong(cell) || --fewest > 0;
    };
    return !holds_in(box, are_too_few) && fewest == 0;
  }
};

// Such as "above left", for a step to a neighbour.
inline std::string direction_name(Point step) {
  const std::string across = step.x < 0 ? "left" : "right";
  if (step.y == 0) return "to the " + across;
  return (step.y < 0 ? "above" : "below") + (step.x == 0 ? "" : " " + across);
}

// Findings that hold all over: another rule, a wrong count, cells updated in place or a buffer not cleared.
Findings find_faults_of_rule(const CellEvidence& evidence);
// Where the wrong cells lie, and what the cells there seem to see.
Findings find_faults_of_place(const CellEvidence& evidence);

}  // namespace tilelife::driver
