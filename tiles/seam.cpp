#include "tiles/seam.hpp"

#include "tiles/planner.hpp"

namespace tilelife::tiles {

const Tile& SeamReader::tile_at(Point cell) {
  const Point tile = {tile_of(cell.x), tile_of(cell.y)};
  const Point key = group_of_tile(tile);
  const auto holds_tile = [&](const Group* group) { return group->key == key && group != &empty_group; };
  if (!holds_tile(recent_[0])) {
    std::swap(recent_[0], recent_[1]);
    if (!holds_tile(recent_[0])) recent_[0] = &store_.find(key);
  }
  return *recent_[0]->planes[plane_].tiles[index_in_group(tile)];
}

// Copies rectangles that lie within one tile and on one side of each join.
void SeamReader::read(Point corner, std::span<Word> rows) {
  const Box box = grid_.box();
  std::ranges::fill(rows, 0);
  for (Coord row = 0, height = 0; row < std::ssize(rows); row += height) {
    const Coord y = grid_.wrap({0, corner.y + row}).y;
    height = std::min<Coord>(std::ssize(rows) - row, kTileSide - within_tile(y));
    if (grid_.height != 0) height = std::min(height, box.bottom - y + 1);
    for (Coord bit = 0, width = 0; bit < kernel::kWordBits; bit += width) {
      const Coord x = grid_.wrap({corner.x + bit, 0}).x;
      width = kTileSide - within_tile(x);
      if (grid_.width != 0) width = std::min(width, box.right - x + 1);
      const Word* source = &tile_at({x, y}).rows[within_tile(y)];
      const Word mask = bit_range(0, width - 1);
      for (Coord i = 0; i < height; ++i) rows[row + i] |= ((source[i] >> within_tile(x)) & mask) << bit;
    }
  }
}

void mirror_changes(Store& store, const Grid& grid, Group& group, int plane,
                    const std::function<void(Group&)>& on_marked) {
  const Box box = grid.box();
  const ChangeBoard& changes = group.planes[plane].changes;
  const auto block_in_group = [](Coord cell) {
    return static_cast<int>((cell >> 3) & (kBlocksPerGroupSide - 1));
  };
  for (int direction = 0; direction < kDirections; ++direction) {
    const auto [dx, dy] = offset_of(direction);
    if (direction == kSelf || (dx != 0 && grid.width == 0) || (dy != 0 && grid.height == 0)) continue;
    const Box rim = {
        dx > 0 ? box.right - kernel::kHalo + 1 : box.left, dy > 0 ? box.bottom - kernel::kHalo + 1 : box.top,
        dx < 0 ? box.left + kernel::kHalo - 1 : box.right, dy < 0 ? box.top + kernel::kHalo - 1 : box.bottom};
    const BlockMasks near = BlockMasks::of(group, rim);
    if ((changes.columns & near.columns) == 0 || (changes.rows & near.rows) == 0) continue;

    const Point across = {dx > 0 ? box.left : box.right, dy > 0 ? box.top : box.bottom};
    Group& far = store.obtain(
        {dx == 0 ? group.key.x : group_of(across.x), dy == 0 ? group.key.y : group_of(across.y)});
    for_each_bit(changes.rows & near.rows, [&](int strip) {
      const Word blocks = changes.strips[strip] & near.columns;
      if (blocks == 0) return;
      far.planes[plane].changes.mark(dy == 0 ? strip : block_in_group(across.y),
                                     dx == 0 ? blocks : Word{1} << block_in_group(across.x));
    });
    on_marked(far);
  }
}

}  // namespace tilelife::tiles
