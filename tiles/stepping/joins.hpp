// Where a torus joins: reading across the join, and carrying changes over it.
#pragma once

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

// Blocks to mark as changed, because cells across a join from them have.
struct JoinMarks {
  Point group;
  BlockMasks blocks;  // one row or one column of them
};

// For each change within `reach` blocks of a joined edge, the nearest block across the join.
void find_join_marks(const Topology& grid, const Group& group, int buffer, int reach,
                     std::vector<JoinMarks>& found);

// Safe while other threads do the same.
void put_join_marks(const BlockMasks& blocks, ChangeBoard& board);

}  // namespace tilelife::tiles
