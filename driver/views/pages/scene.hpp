#pragma once

#include <map>
#include <string>

#include "driver/support/types.hpp"

namespace tilelife::driver {

// The cells of the generation before the one shown, as far as they can be seen.
using EarlierCells = std::map<Point, TileRows>;

EarlierCells copy_cells(const CellSource& pattern, const Box& view);

// One generation as it is to be drawn: its live cells and, if given, what they were just before.
class Scene {
 public:
  Scene(const CellSource& pattern, const EarlierCells* earlier);

  // Every cell that gets a mark, deaths included, in reading order.
  [[nodiscard]] std::vector<TileView> marked_tiles() const;
  [[nodiscard]] Box marked_bounds() const;

  // Passes `use` the y and the text of each row of a box.
  void draw(const Box& box, const std::function<void(Coord y, std::string_view row)>& use) const;

 private:
  [[nodiscard]] const TileRows& earlier_tile(Point tile) const;

  const CellSource& pattern_;
  const EarlierCells* earlier_;
  std::map<Point, TileRows> marked_;
};

}  // namespace tilelife::driver
