#include "driver/analysis/arena/shape_index.hpp"

namespace tilelife::driver::arena {

std::size_t ShapeIndex::RowsHash::operator()(const Rows& rows) const {
  std::uint64_t hash = 0;
  for (const Word cells : rows) hash = hash * 1'000'003 + cells;
  return hash;
}

void ShapeIndex::begin_pattern(const tiles::Rule& rule) {
  // Bounds the memory of an endless batch, as the cache does not count what fails to recur.
  constexpr std::size_t kMostTried = 20'000;
  if (!cache_.begin_pattern(rule) && tried_.size() < kMostTried) return;
  tried_.clear();
  ships_.clear();
}

const Shape* ShapeIndex::find(const Rows& rows, Coord longest) {
  Entry& entry = tried_[rows];
  if (entry.shape == nullptr && entry.longest_tried < longest) {
    CellList cells;
    for (Coord y = 0; y < std::ssize(rows); ++y)
      for_each_bit(rows[y], [&](int x) { cells.push_back({x, y}); });
    const Shape* shape = cache_.find(cells, longest);
    entry = {shape != nullptr && shape->track(0, 0).width() <= kBandWidth ? shape : nullptr, longest};
    if (entry.shape != nullptr && entry.shape->moves()) ships_.emplace(rows, entry.shape);
  }
  return entry.shape != nullptr && entry.shape->period() <= longest ? entry.shape : nullptr;
}

const Shape* ShapeIndex::known_ship(const Rows& rows) const {
  const auto entry = ships_.find(rows);
  return entry == ships_.end() ? nullptr : entry->second;
}

}  // namespace tilelife::driver::arena
