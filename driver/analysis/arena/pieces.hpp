// What ash is made of, in the form that an arena needs.
#pragma once

#include "driver/analysis/arena/course.hpp"
#include "driver/analysis/arena/plane.hpp"
#include "driver/analysis/cycle_cache.hpp"

namespace tilelife::driver::arena {

struct Phase {
  Shape shape;
  Box box;  // from the corner of phase 0
};

// There is one entry for each apgcode, so they are told apart by address. Its count means nothing.
using Object = const CensusEntry*;

// A shape that, alone on the plane, comes back as it was.
struct Piece {
  std::vector<Phase> phases;
  Point shift;  // over one period
  Course course;
  std::vector<Object> objects;  // each as often as it is there, in order

  [[nodiscard]] Coord period() const { return std::ssize(phases); }
  [[nodiscard]] bool moves() const { return shift != Point{}; }
};

// A piece on its path, which runs both ways in time.
struct Placed {
  struct Cells {
    const Shape& shape;
    Box box;

    friend bool operator==(const Cells& a, const Cells& b) { return a.box == b.box && a.shape == b.shape; }
  };

  const Piece* piece;
  Point corner;
  Coord seen_at;          // in phase 0, at that corner
  Coord clear_until = 0;  // of a lifted ship: no cell of the arena can reach it before

  [[nodiscard]] Cells at(Coord generation) const;
  [[nodiscard]] Course course() const;
};

// Looks pieces up by their rows. All that it knows, it has from a CycleCache.
class PieceBook {
 public:
  explicit PieceBook(const tiles::EngineOptions& options) : cycles_(options) {}

  // Pieces already handed out become invalid.
  void begin_pattern(const tiles::Rule& rule);
  [[nodiscard]] bool names_objects() const { return cycles_.names_objects(); }

  // Null unless it has been learnt.
  [[nodiscard]] const Piece* find_ship(const Shape& shape) const;
  // Null if it does not come back within `longest`, or is left to FateFinder.
  const Piece* learn(const Shape& shape, Coord longest);

 private:
  struct ShapeHash {
    std::size_t operator()(const Shape& shape) const;
  };

  std::optional<Piece> study(const Shape& shape, Coord longest);
  std::vector<Object> objects_of(const Cycle& cycle);

  CycleCache cycles_;
  std::optional<kernel::RuleTable> table_;
  std::unordered_map<std::string, CensusEntry> objects_;
  std::unordered_map<Shape, Piece, ShapeHash> known_;
  std::unordered_map<Shape, const Piece*, ShapeHash> ships_;  // few, so that a miss is quick
  std::unordered_map<Shape, Coord, ShapeHash> refused_;       // with the longest period that was tried
  std::size_t phases_known_ = 0;
};

}  // namespace tilelife::driver::arena
