#include "driver/analysis/cell_list.hpp"

#include "driver/base/row_scan.hpp"

namespace tilelife::driver {

CellList list_cells(std::span<const TileView> views) {
  CellList cells;
  cells.reserve(256);
  for_each_word(views, [&](Point start, Word word) {
    for_each_bit(word, [&](int bit) { cells.push_back({start.x + bit, start.y}); });
  });
  return cells;
}

CellList moved_cells(std::span<const Point> cells, Point by) {
  CellList result(cells.size());
  std::ranges::transform(cells, result.begin(), [by](Point cell) { return cell + by; });
  return result;
}

std::optional<Point> shift_between(std::span<const Point> from, std::span<const Point> to) {
  if (from.size() != to.size()) return std::nullopt;
  const Point shift = from.empty() ? Point{} : to[0] - from[0];
  return std::ranges::equal(from, to, [shift](Point a, Point b) { return a + shift == b; })
             ? std::optional(shift)
             : std::nullopt;
}

// A parent is never higher than its child, so it has its label by the time that the child is reached.
std::vector<std::size_t> DisjointSets::labels() && {
  std::size_t sets = 0;
  for (std::size_t member = 0; member < parents_.size(); ++member) {
    parents_[member] = parents_[member] == member ? sets++ : parents_[parents_[member]];
  }
  return std::move(parents_);
}

std::vector<std::size_t> label_clusters(const CellList& cells) {
  DisjointSets sets(cells.size());
  // For each of the two rows above, the first cell that is not too far west.
  std::array<std::size_t, kInteractionRange> above{};
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const Point cell = cells[i];
    if (i > 0 && cells[i - 1].y == cell.y && cell.x - cells[i - 1].x <= kInteractionRange)
      sets.join(i - 1, i);
    for (Coord up = 1; up <= kInteractionRange; ++up) {
      std::size_t& first = above[up - 1];
      while (cells[first] < Point{cell.x - kInteractionRange, cell.y - up}) ++first;
      for (std::size_t other = first; cells[other] < Point{cell.x + kInteractionRange + 1, cell.y - up};
           ++other)
        sets.join(other, i);
    }
  }
  return std::move(sets).labels();
}

}  // namespace tilelife::driver
