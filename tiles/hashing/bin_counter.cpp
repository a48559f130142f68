// Counts a tree into the bins of a DensityMap exactly, without following their edges down to the cells.
#include "tiles/hashing/tree.hpp"

namespace tilelife::tiles {

class BinCounter {
 public:
  BinCounter(const Tree& tree, DensityMap& map) : tree_(tree), map_(map) {}

  void count(Square square, Point corner) {
    const Box box = box_of_square(corner, square.level);
    if (square.id == kBlank || !box.meets(map_.box())) return;
    if (square.level == kTileLevel) return map_.add(corner, tree_.rows_of(square.id));
    const Box& grid = map_.box();
    const Point first = {next_edge(box.left, grid.left, grid.right, map_.bin().width),
                         next_edge(box.top, grid.top, grid.bottom, map_.bin().height)};
    const Point second = {next_edge(first.x, grid.left, grid.right, map_.bin().width),
                          next_edge(first.y, grid.top, grid.bottom, map_.bin().height)};
    const bool cut_by_x = first.x <= box.right;
    const bool cut_by_y = first.y <= box.bottom;
    if ((cut_by_x && cut_by_y) || second.x <= box.right || second.y <= box.bottom) {
      for (int i = 0; i < 4; ++i) count(quarter_of(square, i), corner_of_quarter(corner, square.level, i));
      return;
    }
    const Population all = tree_.weigh(square).cells;
    const Population before = cut_by_x   ? cells_before(square, false, first.x - box.left)
                              : cut_by_y ? cells_before(square, true, first.y - box.top)
                                         : all;
    if (grid.contains(corner)) map_.add(corner, before);
    if (const Point last = {box.right, box.bottom}; grid.contains(last)) map_.add(last, all - before);
  }

 private:
  // The first place after `place` at which a bin starts or the map has ended.
  static Coord next_edge(Coord place, Coord first, Coord last, Coord bin) {
    if (place < first) return first;
    if (place > last) return std::numeric_limits<Coord>::max();
    return place + std::min(bin - (place - first) % bin, last + 1 - place);
  }

  [[nodiscard]] Square quarter_of(Square square, int i) const {
    return {tree_.table_.quarters(square.id)[i], square.level - 1};
  }

  // In the first `depth` rows or columns. Along one edge the depth is the same for all squares of a level.
  Population cells_before(Square square, bool along_y, Coord depth) {
    if (square.id == kBlank || depth <= 0) return 0;
    if (depth >> square.level != 0) return tree_.weigh(square).cells;
    const Point key = {Coord{square.id} * 2 + (along_y ? 1 : 0), depth};
    if (const auto known = before_.find(key); known != before_.end()) return known->second;
    Population cells = 0;
    if (square.level == kTileLevel) {
      const TileRows rows = tree_.rows_of(square.id);
      for (const Word row : std::span(rows).first(along_y ? depth : kTileSide))
        cells += static_cast<unsigned>(std::popcount(along_y ? row : row & bit_range(0, depth - 1)));
    }
    for (int i = 0; square.level > kTileLevel && i < 4; ++i) {
      const Point offset = corner_of_quarter({}, square.level, i);
      cells += cells_before(quarter_of(square, i), along_y, depth - (along_y ? offset.y : offset.x));
    }
    if (before_.size() == kMostRemembered) before_.clear();
    return before_[key] = cells;
  }

  static constexpr std::size_t kMostRemembered = 100'000;

  const Tree& tree_;
  DensityMap& map_;
  std::unordered_map<Point, Population, PointHash> before_;
};

void Tree::count_cells(DensityMap& map) const {
  const std::scoped_lock lock(reading_);
  BinCounter(*this, map).count(root_, corner());
}

}  // namespace tilelife::tiles
