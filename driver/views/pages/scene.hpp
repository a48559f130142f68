#pragma once

#include <string>

#include "driver/views/pages/clusters.hpp"

namespace tilelife::driver {

// Whether the tiles in the view are few enough to be listed and sorted into clusters.
bool can_be_laid_out(const CellSource& pattern, const Box& view);

// One generation as it is to be drawn: its live cells and, if given, what they were just before.
class Scene {
 public:
  Scene(const CellSource& pattern, const CellSource* earlier) : pattern_(pattern), earlier_(earlier) {}

  // The cells that get a mark, deaths included.
  [[nodiscard]] Region marked_within(const Box& box) const { return {pattern_, box, earlier_}; }
  [[nodiscard]] TileAt marked_tiles() const;
  [[nodiscard]] Box marked_bounds() const;

  // Passes `use` the y and the text of each row of a box.
  void draw(const Box& box, const std::function<void(Coord y, std::string_view row)>& use) const;

 private:
  const CellSource& pattern_;
  const CellSource* earlier_;
};

}  // namespace tilelife::driver
