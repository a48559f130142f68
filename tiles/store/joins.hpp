// Where the edges of a grid join: reading across the joins, and carrying changes over them.
#pragma once

#include <memory>

#include "tiles/model/rule.hpp"
#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {

class WrappedReader {
 public:
  // Reading is fastest around the group `near`.
  WrappedReader(const GroupStore& store, const Topology& grid, int buffer, const Group& near = empty_group)
      : store_(store), grid_(grid), buffer_(buffer), known_{&near, &empty_group} {}

  // Up to 64x64 places of the unfolded grid, a row to a word, in which bit 0 has the x `left`.
  void read(const Box& places, Coord left, Word* rows);
  const Tile& tile_at(Point cell);

 private:
  void add_cells(const Box& cells, Word* rows, Coord first_bit);

  const GroupStore& store_;
  const Topology& grid_;
  int buffer_;
  // A group on each side of a join, whose links save looking up their neighbours.
  std::array<const Group*, 2> known_;
};

// Supplies the tiles that windows read where their halos cross a join.
class JoinedTiles {
 public:
  // Ends the life of those given so far.
  void clear() { used_ = 0; }
  // The rows of a tile that is right at `places`, which lie in one tile of the unfolded grid.
  const Word* rows_for(const Box& places, const Topology& grid, WrappedReader& reader);

 private:
  std::vector<std::unique_ptr<Tile>> tiles_;
  std::size_t used_ = 0;
};

// Blocks to mark as changed, because cells across a join from them have.
struct JoinMarks {
  Point group;
  BlockMasks blocks;
};

// For each change within a block of a joined edge, the nearest blocks across the joins.
void find_join_marks(const Topology& grid, const Group& group, int buffer, std::vector<JoinMarks>& found);

// Returns false if all were marked already. Safe while other threads do the same.
bool put_join_marks(const BlockMasks& blocks, ChangeBoard& board);

}  // namespace tilelife::tiles
