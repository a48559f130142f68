// Another program's results cell by cell, beside what they should have come from.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "driver/tasks/check/allowance.hpp"

namespace tilelife::driver {

// A bit for each cell of an area, and of the ring that its cells see around it. All else is dead.
class CellGrid {
 public:
  CellGrid(const CellSource& cells, const Box& area, const tiles::Topology& grid);

  [[nodiscard]] bool at(Point cell) const { return box_.contains(cell) && cells_[index_of(cell)]; }
  // As an index of a RuleTable.
  [[nodiscard]] unsigned around(Point cell) const;

 private:
  [[nodiscard]] std::size_t index_of(Point cell) const {
    return (cell.y - box_.top) * (box_.right - box_.left + 1) + cell.x - box_.left;
  }

  Box box_;
  std::vector<bool> cells_;
};

struct CellEvidence {
  // Of one result. All but the last are right.
  struct Generations {
    std::optional<CellGrid> earlier;  // two before, unless that is before the start
    CellGrid before;
    CellGrid right;
    CellGrid theirs;
  };

  const Allowance& allowance;
  Box area;
  tiles::Topology grid;
  kernel::RuleTable table;
  bool shows_single_steps = false;  // as the program is known to have had `before` right
  Box life;                         // of all those before
  std::vector<Generations> results;

  void add(const CellSource* earlier, const CellSource& before, const CellSource& right,
           const CellSource& theirs);

  // Whether is_so(result, cell) is shown to hold for each cell of the box in every result. Nothing is, once
  // the time has run out, so what was found before then stands.
  template <class IsSo>
  [[nodiscard]] bool holds_in(const Box& box, const IsSo& is_so) const {
    for (const Generations& result : results) {
      if (!allowance.has_time()) return false;
      for (Point cell = box.corner(); cell.y <= box.bottom; ++cell.y) {
        for (cell.x = box.left; cell.x <= box.right; ++cell.x) {
          if (!is_so(result, cell)) return false;
        }
      }
    }
    return true;
  }
  // None, once the time has run out.
  [[nodiscard]] int count_wrong_in(const Box& box) const;
};

// Fewer wrong cells would fit some explanation by chance.
inline constexpr int kFewestToExplain = 3;

// Such as "above left", for a step to a neighbour.
std::string direction_name(Point step);

// Findings that hold all over: another rule, a wrong count, cells updated in place or a buffer not cleared.
std::vector<std::string> find_faults_of_rule(const CellEvidence& evidence);
// Where the wrong cells lie, and what the cells there seem to see.
std::vector<std::string> find_faults_of_place(const CellEvidence& evidence);

}  // namespace tilelife::driver
