#pragma once

#include <map>

#include "driver/analysis/cells/cell_list.hpp"
#include "driver/analysis/fate.hpp"

namespace tilelife::driver {

// A cycle with its cells, which alone on the open plane come back as they were. The first cell of phase 0 is
// at the origin. A ShapeCache makes them.
class Shape : public tiles::Cycle {
 public:
  Shape(Cycle cycle, const CellList& cells, Engine& scratch)
      : Cycle(std::move(cycle)), scratch_(&scratch), phases_{{0, cells}} {}

  // The cells at a time are its phase, moved by the whole periods. Phases are quickest in order. Any but
  // phase 0 may reload the scratch engine, and is valid only until the next is asked for.
  [[nodiscard]] const CellList& phase_at(Coord time) const;

 private:
  friend class ShapeCache;

  Engine* scratch_;
  // Phase 0, and as many others as are cheap to keep. The rest are run again when they are wanted.
  mutable std::map<Coord, CellList> phases_;
  // What the cache has worked out: the objects that it consists of, and what it is called if it is one.
  mutable std::vector<const CensusEntry*> objects_;
  mutable const CensusEntry* entry_ = nullptr;
};

// A copy of a shape somewhere in a pattern, followed forwards and backwards in time as if it were alone.
struct Piece {
  const Shape* shape;
  Point origin;
  Coord seen_at = 0;  // in phase 0, at that origin

  [[nodiscard]] Population population_at(Coord time) const {
    return shape->summary_at(time - seen_at).population;
  }
  [[nodiscard]] Box box_at(Coord time) const {
    return shape->summary_at(time - seen_at).bounds.moved(origin);
  }
  [[nodiscard]] Path path_at(Coord time) const { return shape->path_at(time - seen_at).moved(origin); }
  [[nodiscard]] CellList cells_at(Coord time) const {
    return moved(shape->phase_at(time - seen_at), origin + shape->motion().shift_in(time - seen_at));
  }
  // Whether a test holds of all those, without listing them.
  [[nodiscard]] bool all_cells_at(Coord time, const auto& test) const {
    const Point shift = origin + shape->motion().shift_in(time - seen_at);
    return std::ranges::all_of(shape->phase_at(time - seen_at),
                               [&](Point cell) { return test(cell + shift); });
  }

  friend bool operator==(const Piece&, const Piece&) = default;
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
