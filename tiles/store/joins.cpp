#include "tiles/store/joins.hpp"

#include "tiles/model/tile_turns.hpp"

namespace tilelife::tiles {
namespace {

// The part of `box` that is nearest to `other`.
Box nearest_part(const Box& box, const Box& other) {
  return {std::clamp(other.left, box.left, box.right), std::clamp(other.top, box.top, box.bottom),
          std::clamp(other.right, box.left, box.right), std::clamp(other.bottom, box.top, box.bottom)};
}

// Whatever a change can reach in a copy of the grid, the cell of that copy nearest to it can reach too.
void mark_copies(const Topology& grid, const Box& changed, const Box& reached,
                 std::vector<JoinMarks>& found) {
  grid.for_each_copy(reached, [&](const Box& part, const Image& image) {
    const Box cells = image.of(nearest_part(part, changed));
    for (Coord y = group_of(cells.top); y <= group_of(cells.bottom); ++y) {
      for (Coord x = group_of(cells.left); x <= group_of(cells.right); ++x)
        found.push_back({{x, y}, BlockMasks::of(Point{x, y}, cells)});
    }
  });
}

}  // namespace

const Tile& WrappedReader::tile_at(Point cell) {
  const Point tile = {tile_of(cell.x), tile_of(cell.y)};
  const Point key = group_of_tile(tile);
  const auto tile_in = [&](const Group* group) {
    return group->buffers[buffer_].tiles[index_in_group(tile)];
  };
  for (const Group* group : known_) {
    const auto [dx, dy] = key - group->key;
    if (std::abs(dx) <= 1 && std::abs(dy) <= 1 && group != &empty_group)
      return *tile_in(group->neighbours[kSelf + 3 * dy + dx]);
  }
  return *tile_in(known_[1] = &store_.find(key));
}

void WrappedReader::add_cells(const Box& cells, Word* rows, Coord first_bit) {
  for (Coord y = cells.top, height = 0; y <= cells.bottom; y += height, rows += height) {
    height = std::min<Coord>(cells.bottom - y + 1, kTileSide - within_tile(y));
    for (Coord x = cells.left; x <= cells.right; x += kTileSide - within_tile(x)) {
      const Word* source = &tile_at({x, y}).rows[within_tile(y)];
      const Word mask = bit_range(0, cells.right - x);
      const Coord bit = first_bit + x - cells.left;
      for (Coord i = 0; i < height; ++i) rows[i] |= ((source[i] >> within_tile(x)) & mask) << bit;
    }
  }
}

void WrappedReader::read(const Box& places, Coord left, Word* rows) {
  std::fill_n(rows, places.height(), 0);
  grid_.for_each_copy(places, [&](const Box& part, const Image& image) {
    Word* to = rows + (part.top - places.top);
    if (image.keeps_directions()) return add_cells(image.of(part), to, part.left - left);
    TileRows cells{};
    add_cells(image.of(part), cells.data(), 0);
    if (image.east.x == 0) transpose(cells);
    const auto copied = std::span(cells).first(part.height());
    if (image.south.x + image.south.y < 0) std::ranges::reverse(copied);
    if (image.east.x + image.east.y < 0) {
      for (Word& row : copied) row = mirrored(row) >> (kernel::kWordBits - part.width());
    }
    for (const Word row : copied) *to++ |= row << (part.left - left);
  });
}

const Word* JoinedTiles::rows_for(const Box& places, const Topology& grid, WrappedReader& reader) {
  if (!places.meets(grid.box())) {
    const Image image = grid.image_at(places.corner());
    const Point offset = image.cell - image.place;
    const bool lines_up = image.keeps_directions() && within_tile(offset.x | offset.y) == 0;
    if (lines_up && grid.box().contains(image.of(places))) return reader.tile_at(image.cell).rows.data();
  }
  if (used_ == tiles_.size()) tiles_.push_back(std::make_unique<Tile>());
  TileRows& rows = tiles_[used_++]->rows;
  reader.read(places, places.left - within_tile(places.left), &rows[within_tile(places.top)]);
  return rows.data();
}

// Each run of changed blocks along an edge is taken to touch that edge.
void find_join_marks(const Topology& grid, const Group& group, int buffer, std::vector<JoinMarks>& found) {
  const Coord depth = kBlockSide;
  const Box box = grid.box();
  const Point corner = group.box().corner();
  const ChangeBoard& changes = group.buffers[buffer].changes;
  for (const Point outward : {Point{-1, 0}, Point{1, 0}, Point{0, -1}, Point{0, 1}}) {
    const bool is_side = outward.x != 0;
    if ((is_side ? grid.width : grid.height) == 0) continue;
    const Box edge = {outward.x > 0 ? box.right : box.left, outward.y > 0 ? box.bottom : box.top,
                      outward.x < 0 ? box.left : box.right, outward.y < 0 ? box.top : box.bottom};
    const BlockMasks near = BlockMasks::of(group, edge.grown(depth - 1));
    if ((changes.columns & near.columns) == 0) continue;
    Word along = 0;
    for_each_bit(changes.rows & near.rows, [&](int strip) {
      const Word blocks = changes.strips[strip] & near.columns;
      along |= is_side ? static_cast<Word>(blocks != 0) << strip : blocks;
    });
    Box beyond = edge.grown(depth).moved({outward.x * (depth + 1), outward.y * (depth + 1)});
    // What lies past a corner is left to the sides.
    if (!is_side) beyond = {box.left, beyond.top, box.right, beyond.bottom};
    for (; along != 0; along &= along + (Word{1} << lowest_bit(along))) {
      const Coord first = Coord{lowest_bit(along)} * kBlockSide;
      const Coord length = Coord{std::countr_one(along >> lowest_bit(along))} * kBlockSide;
      const Box changed = edge.overlap(is_side ? Box::at({edge.left, corner.y + first}, 1, length)
                                               : Box::at({corner.x + first, edge.top}, length, 1));
      mark_copies(grid, changed, changed.grown(depth).overlap(beyond), found);
    }
  }
}

bool put_join_marks(const BlockMasks& blocks, ChangeBoard& board) {
  const auto add = [](Word& word, Word bits) {
    const std::atomic_ref shared(word);
    const bool is_new = (bits & ~shared.load(std::memory_order_relaxed)) != 0;
    if (is_new) shared.fetch_or(bits, std::memory_order_relaxed);
    return is_new;
  };
  bool any_new = false;
  for_each_bit(blocks.rows,
               [&](int strip) { any_new = add(board.strips[strip], blocks.columns) || any_new; });
  if (!any_new) return false;
  add(board.rows, blocks.rows);
  add(board.columns, blocks.columns);
  return true;
}

}  // namespace tilelife::tiles
