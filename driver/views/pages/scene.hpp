#pragma once

#include "driver/support/types.hpp"

namespace tilelife::driver {

// Whether the tiles in the view are few enough to be listed and sorted into clusters.
bool can_be_laid_out(const CellSource& pattern, const Box& view);

// One generation as it is to be drawn: its live cells and, if given, what they were just before.
struct Scene {
  const CellSource& pattern;
  const CellSource* earlier = nullptr;

  // The cells that get a mark, deaths included, in one of the pattern's tiles.
  [[nodiscard]] TileRows marks_in(const TileView& view) const;
  // Calls visit(index) for each index below `count`, on threads that may all read the scene.
  void for_each_index(std::size_t count, std::size_t tiles_in_all,
                      const std::function<void(std::size_t)>& visit) const;

  // Passes `use` the y and the text of each row of a box.
  void draw(const Box& box, const std::function<void(Coord y, std::string_view row)>& use) const;
};

// Lines of text in which drawings stand side by side.
struct PanelRow {
  std::vector<std::string> lines;
  std::size_t next_column = 0;

  // Adds a box under its caption, in so many columns. Returns how many live cells that shows.
  std::uint64_t add(const std::vector<std::string>& caption, const Scene& scene, const Box& box,
                    std::size_t width);
};

}  // namespace tilelife::driver
