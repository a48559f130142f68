#pragma once

#include "driver/analysis/arena/plane.hpp"
#include "driver/analysis/census/shape_cache.hpp"

namespace tilelife::driver::arena {

// Looks shapes up by their rows, as an arena has them. It gives only those that are never wider than a band.
class ShapeIndex {
 public:
  explicit ShapeIndex(const tiles::EngineOptions& options) : cache_(options) {}

  // Shapes already handed out become invalid.
  void begin_pattern(const tiles::Rule& rule);
  ShapeCache& cache() { return cache_; }

  // Null if they do not come back within `longest`.
  const Shape* find(const Rows& rows, Coord longest);
  // Null unless `find` has given it, and it moves.
  [[nodiscard]] const Shape* known_ship(const Rows& rows) const;

 private:
  struct RowsHash {
    std::size_t operator()(const Rows& rows) const;
  };
  struct Entry {
    const Shape* shape = nullptr;
    Coord longest_tried = 0;
  };

  ShapeCache cache_;
  std::unordered_map<Rows, Entry, RowsHash> tried_;
  std::unordered_map<Rows, const Shape*, RowsHash> ships_;  // few, so that a miss is quick
};

// The copy of a shape whose box has this corner in phase 0.
inline Piece piece_at(const Shape* shape, Point corner, Coord seen_at) {
  return {shape, corner - shape->summary_at(0).bounds.corner(), seen_at};
}

}  // namespace tilelife::driver::arena
