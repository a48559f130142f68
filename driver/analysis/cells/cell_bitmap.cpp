#include "driver/analysis/cells/cell_bitmap.hpp"

namespace tilelife::driver {

using tiles::tile_of;
using tiles::within_tile;

inline Word* CellBitmap::find_word(Point place) const {
  const Point tile = {tile_of(place.x), tile_of(place.y)};
  if (last_rows_ == nullptr || tile != last_tile_) {
    const auto entry = tiles_.find(tile);
    if (entry == tiles_.end()) return nullptr;
    last_tile_ = tile;
    last_rows_ = &entry->second;
  }
  return &(*last_rows_)[within_tile(place.y)];
}

void CellBitmap::add(const CellSource& engine, const std::function<void(Point)>& on_new) {
  for (const auto& [tile, rows] : engine.tiles()) {
    TileRows& target = tiles_[tile];
    Word any_new = 0;
    for (int y = 0; y < kTileSide; ++y) any_new |= (*rows)[y] & ~target[y];
    if (any_new == 0) continue;
    const Point corner = tiles::tile_box(tile).corner();
    for (int y = 0; y < kTileSide; ++y) {
      if (on_new) for_each_bit((*rows)[y] & ~target[y], [&](int x) { on_new(corner + Point{x, y}); });
      target[y] |= (*rows)[y];
    }
  }
}

bool CellBitmap::contains(Point cell) const {
  const Word* word = find_word(cell);
  return word != nullptr && (*word >> within_tile(cell.x) & 1) != 0;
}

bool CellBitmap::remove(Point cell) {
  if (!contains(cell)) return false;
  *find_word(cell) ^= Word{1} << within_tile(cell.x);
  return true;
}

void CellBitmap::unfold(const tiles::Topology& grid, const Box& area) {
  const std::vector<std::pair<Point, TileRows>> on_grid(tiles_.begin(), tiles_.end());
  grid.for_each_copy(area, [&](const Box& part, const tiles::Image& image) {
    for (const auto& [tile, rows] : on_grid) {
      const Point corner = tiles::tile_box(tile).corner();
      for (int y = 0; y < kTileSide; ++y) {
        for_each_bit(rows[y], [&](int x) {
          const Point place = image.place_of(corner + Point{x, y});
          if (!part.contains(place)) return;
          if (find_word(place) == nullptr) tiles_.try_emplace({tile_of(place.x), tile_of(place.y)});
          *find_word(place) |= Word{1} << within_tile(place.x);
        });
      }
    }
  });
}

// Removes those of some places that are there, and queues them. Bit 0 is at `start`, the left of a tile.
inline void CellBitmap::take(Point start, Word places) {
  Word* word = places == 0 ? nullptr : find_word(start);
  if (word == nullptr || (*word & places) == 0) return;
  taken_.emplace_back(start, *word & places);
  *word &= ~places;
}

// Takes the rest of a cluster that has been begun, and returns its box.
Box CellBitmap::take_rest(const std::function<bool(Point)>& wanted, CellList& cells) {
  static_assert(kInteractionRange == 2);
  Box extent;
  for (cells.clear(); !taken_.empty();) {
    const Point start = taken_.back().first;
    const Word places = taken_.back().second;
    taken_.pop_back();
    for_each_bit(places, [&](int x) {
      extent.include(start + Point{x, 0});
      if (wanted(start + Point{x, 0})) cells.push_back(start + Point{x, 0});
    });
    for (Coord y = -2; y <= 2; ++y) {
      take(start + Point{0, y}, tiles::dilate(tiles::dilate(places)));
      take(start + Point{-kTileSide, y}, places << 62 | places << 63);
      take(start + Point{kTileSide, y}, places >> 62 | places >> 63);
    }
  }
  std::sort(cells.begin(), cells.end());
  return extent;
}

bool CellBitmap::take_clusters(const std::function<bool(Point)>& wanted,
                               const std::function<bool(const CellList&, const Box&)>& visit) {
  CellList cells;
  for (const auto& [tile, rows] : tiles_) {
    for (int y = 0; y < kTileSide; ++y) {
      while (rows[y] != 0) {
        take(tiles::tile_box(tile).corner() + Point{0, y}, rows[y] & -rows[y]);
        const Box extent = take_rest(wanted, cells);
        if (!cells.empty() && !visit(cells, extent)) return false;
      }
    }
  }
  return true;
}

}  // namespace tilelife::driver
