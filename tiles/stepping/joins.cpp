#include "tiles/stepping/joins.hpp"

namespace tilelife::tiles {

const Tile& WrappedReader::tile_at(Point cell) {
  const Point tile = {tile_of(cell.x), tile_of(cell.y)};
  const Point key = group_of_tile(tile);
  const auto holds_tile = [&](const Group* group) { return group->key == key && group != &empty_group; };
  if (!holds_tile(recent_[0])) {
    std::swap(recent_[0], recent_[1]);
    if (!holds_tile(recent_[0])) recent_[0] = &store_.find(key);
  }
  return *recent_[0]->buffers[buffer_].tiles[index_in_group(tile)];
}

// Copies rectangles that lie within one tile and on one side of each join.
void WrappedReader::read(Point corner, std::span<Word> rows) {
  const Box box = grid_.box();
  std::ranges::fill(rows, 0);
  for (Coord row = 0, height = 0; row < std::ssize(rows); row += height) {
    const Coord y = grid_.cell_at({0, corner.y + row}).y;
    height = std::min<Coord>(std::ssize(rows) - row, kTileSide - within_tile(y));
    if (grid_.height != 0) height = std::min(height, box.bottom - y + 1);
    for (Coord bit = 0, width = 0; bit < kernel::kWordBits; bit += width) {
      const Coord x = grid_.cell_at({corner.x + bit, 0}).x;
      width = kTileSide - within_tile(x);
      if (grid_.width != 0) width = std::min(width, box.right - x + 1);
      const Word* source = &tile_at({x, y}).rows[within_tile(y)];
      const Word mask = bit_range(0, width - 1);
      for (Coord i = 0; i < height; ++i) rows[row + i] |= ((source[i] >> within_tile(x)) & mask) << bit;
    }
  }
}

namespace {

// How one axis takes part in crossing a join: `step` is -1 or 1 for the edge crossed, or 0 for neither.
struct Crossing {
  Coord step;
  Coord first;
  Coord last;
  Coord rim;

  // The cells near that edge, and the one just across it.
  [[nodiscard]] Coord rim_first() const { return step > 0 ? last - rim + 1 : first; }
  [[nodiscard]] Coord rim_last() const { return step < 0 ? first + rim - 1 : last; }
  [[nodiscard]] Coord across() const { return step > 0 ? first : last; }

  [[nodiscard]] Coord group_across(Coord own) const { return step == 0 ? own : group_of(across()); }
  [[nodiscard]] int block_across() const {
    return static_cast<int>((across() >> 3) & (kBlocksPerGroupSide - 1));
  }
};

}  // namespace

void find_join_marks(const Topology& grid, const Group& group, int buffer, int reach,
                     std::vector<JoinMarks>& found) {
  const Coord rim = Coord{reach} * kBlockSide;
  const Box box = grid.box();
  const ChangeBoard& changes = group.buffers[buffer].changes;
  for (int direction = 0; direction < kDirections; ++direction) {
    const Crossing x = {offset_of(direction).x, box.left, box.right, rim};
    const Crossing y = {offset_of(direction).y, box.top, box.bottom, rim};
    if (direction == kSelf || (x.step != 0 && grid.width == 0) || (y.step != 0 && grid.height == 0)) continue;
    const BlockMasks near = BlockMasks::of(group, {x.rim_first(), y.rim_first(), x.rim_last(), y.rim_last()});
    if ((changes.columns & near.columns) == 0 || (changes.rows & near.rows) == 0) continue;

    BlockMasks marks = {0, 0};
    for_each_bit(changes.rows & near.rows, [&](int strip) {
      const Word blocks = changes.strips[strip] & near.columns;
      if (blocks == 0) return;
      marks.rows |= Word{1} << (y.step == 0 ? strip : y.block_across());
      marks.columns |= x.step == 0 ? blocks : Word{1} << x.block_across();
    });
    if (marks.rows != 0) found.push_back({{x.group_across(group.key.x), y.group_across(group.key.y)}, marks});
  }
}

void put_join_marks(const BlockMasks& blocks, ChangeBoard& board) {
  const auto add = [](Word& word, Word bits) {
    std::atomic_ref(word).fetch_or(bits, std::memory_order_relaxed);
  };
  for_each_bit(blocks.rows, [&](int strip) { add(board.strips[strip], blocks.columns); });
  add(board.rows, blocks.rows);
  add(board.columns, blocks.columns);
}

}  // namespace tilelife::tiles
