#pragma once

#include <unordered_map>

#include "driver/analysis/cells/cell_list.hpp"

namespace tilelife::driver {

// A set of places that is never stepped, at a bit each.
class CellBitmap {
 public:
  explicit CellBitmap(const CellSource& engine) { add(engine); }
  CellBitmap(const CellBitmap& other) : tiles_(other.tiles_) {}
  CellBitmap& operator=(const CellBitmap&) = delete;

  // Tells `on_new` of each place that was not there yet.
  void add(const CellSource& engine, const std::function<void(Point)>& on_new = {});
  // Returns whether it was there.
  bool remove(Point cell);
  // Adds every place in `area` that stands for one of these cells of a joined grid.
  void unfold(const tiles::Topology& grid, const Box& area);

  [[nodiscard]] bool contains(Point cell) const;

  // Removes the places a cluster at a time: any two with a neighbour in common, which could act on each
  // other, are in one. `visit` is given those of a cluster that are `wanted`, if any are, and the box of all.
  // It may end the work with false, which is then returned.
  bool take_clusters(const std::function<bool(Point)>& wanted,
                     const std::function<bool(const CellList&, const Box&)>& visit);

 private:
  Word* find_word(Point place) const;
  void take(Point start, Word places);
  Box take_rest(const std::function<bool(Point)>& wanted, CellList& cells);

  mutable std::unordered_map<Point, TileRows, tiles::PointHash> tiles_;
  std::vector<std::pair<Point, Word>> taken_;  // of the present cluster, and not yet looked around
  // Most look-ups are of the tile before.
  mutable Point last_tile_;
  mutable TileRows* last_rows_ = nullptr;
};

}  // namespace tilelife::driver
