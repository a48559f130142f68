#pragma once

#include "driver/analysis/cells/cell_list.hpp"
#include "driver/analysis/fate.hpp"

namespace tilelife::driver {

// Cells as a word for each row, from the corner of their box.
using Rows = std::vector<Word>;

// A cycle with its cells, which alone on the open plane come back as they were. The first cell of phase 0 is
// at the origin.
class Shape : public tiles::Cycle {
 public:
  // Empty if they take longer than `longest`. `scratch` gives the rule, and must outlive the shape.
  static std::optional<Shape> follow(const CellList& cells, Coord longest, Engine& scratch);

  // The cells at a time are its phase, moved by the whole periods. A phase is valid until the next is asked
  // for, and they are quickest in order. Any but phase 0 may reload the scratch engine.
  [[nodiscard]] const CellList& phase_at(Coord time) const;
  // The same for a shape that is never wider than a word. All phases are then kept.
  [[nodiscard]] const Rows& rows_at(Coord time) const {
    if (rows_.empty()) draw_rows();
    return rows_[phase_number(time)];
  }

  [[nodiscard]] std::size_t cells_kept() const;

 private:
  friend class ShapeCache;

  Shape(Cycle cycle, CellList cells, Engine& scratch)
      : Cycle(std::move(cycle)), scratch_(&scratch), first_(std::move(cells)) {}
  void draw_rows() const;

  Engine* scratch_;
  CellList first_;
  // Later phases in a row, as many as are cheap to keep. The others are run again when they are wanted.
  mutable std::vector<CellList> window_;
  mutable Coord window_start_ = 1;
  mutable std::vector<Rows> rows_;
  // What the cache has worked out: the objects that it consists of, and what it is called if it is one.
  mutable std::vector<CensusEntry*> objects_;
  mutable CensusEntry* entry_ = nullptr;
};

// A copy of a shape somewhere in a pattern, followed forwards and backwards in time as if it were alone.
struct Piece {
  const Shape* shape;
  Point origin;
  Coord seen_at = 0;  // in phase 0, at that origin

  [[nodiscard]] Box box_at(Coord time) const {
    return shape->summary_at(time - seen_at).bounds.moved(origin);
  }
  [[nodiscard]] const Rows& rows_at(Coord time) const { return shape->rows_at(time - seen_at); }
  [[nodiscard]] Path path_at(Coord time) const { return shape->path_at(time - seen_at).moved(origin); }
  [[nodiscard]] CellList cells_at(Coord time) const {
    return moved(shape->phase_at(time - seen_at), origin + shape->motion().shift_in(time - seen_at));
  }
};

// The same for every phase, position and orientation. As in Catagolue, a large object has an `ov_` label.
std::string canonical_apgcode(const Shape& shape);

// The parts of cells that come back, each of which would run just the same without the others. They may
// have made more cells meanwhile. `had_choice` is set if they could have been joined in another way; if not,
// every phase has the same parts.
std::vector<CellList> separate_objects(const CellList& cells, Motion motion, Engine& scratch,
                                       bool* had_choice = nullptr);

// The same for cells that need not come back: the parts that ran so for `span` generations, as they then are.
std::vector<CellList> separate_descendants(const CellList& cells, Coord span, Engine& scratch);

}  // namespace tilelife::driver
