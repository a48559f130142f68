// Where a torus joins: reading across the join, and carrying changes over it.
#pragma once

#include <functional>

#include "tiles/model/rule.hpp"
#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {

class WrappedReader {
 public:
  WrappedReader(const GroupStore& store, const Topology& grid, int buffer)
      : store_(store), grid_(grid), buffer_(buffer) {}

  // Rows of 64 cells from `corner` down, wrapping as often as it takes.
  void read(Point corner, std::span<Word> rows);

 private:
  const Tile& tile_at(Point cell);

  const GroupStore& store_;
  const Topology& grid_;
  int buffer_;
  // A row has a part on each side of the join, so the last two groups are remembered.
  std::array<const Group*, 2> recent_ = {&empty_group, &empty_group};
};

// For each change within a block of a joined edge, marks the nearest block across the join. Calls
// `on_marked` for each group so marked, which may be a new one.
void mirror_changes(GroupStore& store, const Topology& grid, Group& group, int buffer,
                    const std::function<void(Group&)>& on_marked);

}  // namespace tilelife::tiles
