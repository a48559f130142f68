#include "tiles/engines/comparison.hpp"

#include <set>

#include "tiles/hashing/tree.hpp"

namespace tilelife::tiles {
namespace {

// Whether all these cells, with their corner at `corner`, live in the four tiles that `tile_at(i, tile)`
// gives.
bool all_live(const TileRows& rows, Point corner, const auto& tile_at) {
  const auto parts = split_among_tiles(corner, rows);
  const auto is_within = [](Word cells, Word live) { return (cells & ~live) == 0; };
  for (int i = 0; i < 4; ++i) {
    if (!std::ranges::equal(parts[i].second, tile_at(i, parts[i].first), is_within)) return false;
  }
  return true;
}

bool tiles_live_on(const CellSource& now, const CellSource& earlier, Point shift) {
  return std::ranges::all_of(earlier.tiles(), [&](const TileView& view) {
    return all_live(*view.rows, tile_box(view.tile).corner() + shift,
                    [&](int, Point tile) -> const TileRows& { return now.tile(tile); });
  });
}

class TreeComparison {
 public:
  TreeComparison(const Tree& now, const Tree& earlier) : now_(now), earlier_(earlier) {}

  // `corner` is where the earlier square should now lie, counted from the centre of the trees.
  bool holds(Square square, Point corner) {
    if (square.id == kBlank) return true;
    if (square.level < now_.root().level) {
      // Every square of a level lies over four others in the same way.
      const Coord side = Coord{1} << square.level;
      Quarters under;
      for (int i = 0; i < 4; ++i)
        under[i] = square_at(corner + Point{i % 2 * side, i / 2 * side}, square.level);
      if (!seen_.emplace(square.id, under).second) return true;
      if (square.level == kTileLevel)
        return all_live(earlier_.rows_of(square.id), corner,
                        [&](int i, Point) { return now_.rows_of(under[i]); });
    }
    for (int i = 0; i < 4; ++i) {
      if (!holds({earlier_.table().quarters(square.id)[i], square.level - 1},
                 corner_of_quarter(corner, square.level, i)))
        return false;
    }
    return true;
  }

 private:
  // The present square of that level that has the cell.
  [[nodiscard]] Id square_at(Point cell, int level) const {
    Square square = now_.root();
    const Word half = Word{1} << (square.level - 1);
    const Word x = static_cast<Word>(cell.x) + half;
    const Word y = static_cast<Word>(cell.y) + half;
    if ((x | y) >> square.level != 0) return kBlank;
    while (square.level > level && square.id != kBlank) {
      --square.level;
      square.id = now_.table().quarters(square.id)[(y >> square.level & 1) * 2 + (x >> square.level & 1)];
    }
    return square.id;
  }

  const Tree& now_;
  const Tree& earlier_;
  std::set<std::pair<Id, Quarters>> seen_;
};

}  // namespace

bool has_same_cells(const CellSource& now, const CellSource& earlier, Point shift) {
  const Tree* present = tree_of(now);
  const Tree* first = tree_of(earlier);
  // Where only one is a tree, the other's tiles are few enough to list.
  if (first == nullptr) return tiles_live_on(now, earlier, shift);
  if (present == nullptr) return tiles_live_on(earlier, now, Point{} - shift);
  const Coord half = Coord{1} << (first->root().level - 1);
  return TreeComparison(*present, *first).holds(first->root(), shift - Point{half, half});
}

std::optional<Motion> return_since(const CellSource& earlier, const CellSource& now) {
  return test_return(now.rule(), static_cast<Coord>(now.generation() - earlier.generation()),
                     earlier.summary(), now.summary(),
                     [&](Point shift) { return has_same_cells(now, earlier, shift); });
}

}  // namespace tilelife::tiles
