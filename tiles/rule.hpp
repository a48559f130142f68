#pragma once

#include <array>

#include "kernel/rule_table.hpp"
#include "tiles/geometry.hpp"

namespace tilelife::tiles {

// The surface. A size of 0 leaves that direction endless; any other is centred on the origin.
struct Grid {
  Coord width = 0;
  Coord height = 0;
  bool wraps = false;  // a torus or tube, rather than a plane with dead walls

  [[nodiscard]] constexpr bool bounded() const { return width != 0 || height != 0; }

  [[nodiscard]] constexpr Box box() const {
    Box box = kWholePlane;
    if (width != 0) {
      box.left = -(width / 2);
      box.right = box.left + width - 1;
    }
    if (height != 0) {
      box.top = -(height / 2);
      box.bottom = box.top + height - 1;
    }
    return box;
  }

  // The cell of the grid that a place on a torus stands for.
  [[nodiscard]] constexpr Point wrap(Point point) const {
    const auto fold = [](Coord value, Coord size) {
      if (size == 0 || (value >= -(size / 2) && value < size - size / 2)) return value;
      return ((value + size / 2) % size + size) % size - size / 2;
    };
    return wraps ? Point{fold(point.x, width), fold(point.y, height)} : point;
  }

  friend constexpr bool operator==(const Grid&, const Grid&) = default;
};

// A two-state rule on a grid, compiled for the kernels. The default is Conway's on the open plane.
class Rule {
 public:
  Rule() : Rule(kernel::conway_table(), {}) {}
  Rule(const kernel::RuleTable& table, const Grid& grid);

  [[nodiscard]] const kernel::RuleTable& table() const { return table_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }

  // A rule that gives birth in empty space would fill the plane. What is kept is therefore each
  // cell's difference from the background, which follows one table from an even generation and
  // perhaps another from an odd one.
  [[nodiscard]] const kernel::RuleTable& table_from(Generation generation) const {
    return shown_[generation & 1];
  }
  [[nodiscard]] const kernel::Program& program_from(Generation generation) const {
    return programs_[generation & 1];
  }
  [[nodiscard]] bool alternates() const { return shown_[0] != shown_[1]; }

  friend bool operator==(const Rule& a, const Rule& b) { return a.table_ == b.table_ && a.grid_ == b.grid_; }

 private:
  kernel::RuleTable table_;
  Grid grid_;
  std::array<kernel::RuleTable, 2> shown_;
  std::array<kernel::Program, 2> programs_;
};

}  // namespace tilelife::tiles
