// Where a torus joins: reading across the join, and carrying changes over it.
#pragma once

#include <functional>

#include "tiles/rule.hpp"
#include "tiles/store.hpp"

namespace tilelife::tiles {

class SeamReader {
 public:
  SeamReader(const Store& store, const Grid& grid, int plane) : store_(store), grid_(grid), plane_(plane) {}

  // Rows of 64 cells from `corner` down, wrapping as often as it takes.
  void read(Point corner, std::span<Word> rows);

 private:
  const Tile& tile_at(Point cell);

  const Store& store_;
  const Grid& grid_;
  int plane_;
  // A row has a part on each side of the join, so the last two groups are remembered.
  std::array<const Group*, 2> recent_ = {&empty_group, &empty_group};
};

// For each change within a block of a joined edge, marks the nearest block across the join. Calls
// `on_marked` for each group so marked, which may be a new one.
void mirror_changes(Store& store, const Grid& grid, Group& group, int plane,
                    const std::function<void(Group&)>& on_marked);

}  // namespace tilelife::tiles
