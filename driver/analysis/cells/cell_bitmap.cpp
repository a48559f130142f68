#include "driver/analysis/cells/cell_bitmap.hpp"

namespace tilelife::driver {

using tiles::tile_of;
using tiles::within_tile;

inline TileRows* CellBitmap::find(Point tile) const {
  if (last_rows_ == nullptr || tile != last_tile_) {
    const auto entry = tiles_.find(tile);
    last_tile_ = tile;
    last_rows_ = entry == tiles_.end() ? nullptr : &entry->second;
  }
  return last_rows_;
}

void CellBitmap::add(Point cell) {
  const Point tile = {tile_of(cell.x), tile_of(cell.y)};
  TileRows* rows = find(tile);
  (rows != nullptr ? *rows : tiles_[tile])[within_tile(cell.y)] |= Word{1} << within_tile(cell.x);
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

void CellBitmap::add(const CellBitmap& other) {
  for (const auto& [tile, rows] : other.tiles_) {
    TileRows& target = tiles_[tile];
    std::ranges::transform(rows, target, target.begin(), std::bit_or());
  }
}

bool CellBitmap::remove(Point cell) {
  if (!contains(cell)) return false;
  (*find({tile_of(cell.x), tile_of(cell.y)}))[within_tile(cell.y)] ^= Word{1} << within_tile(cell.x);
  return true;
}

void CellBitmap::unfold(const tiles::Topology& grid, const Box& area) {
  const std::vector<std::pair<Point, TileRows>> on_grid(tiles_.begin(), tiles_.end());
  grid.for_each_copy(area, [&](const Box& part, const tiles::Image& image) {
    for (const auto& [tile, rows] : on_grid) {
      const Point corner = tiles::tile_box(tile).corner();
      for (int y = 0; y < kTileSide; ++y) {
        for_each_bit(rows[y], [&](int x) {
          if (const Point place = image.place_of(corner + Point{x, y}); part.contains(place)) add(place);
        });
      }
    }
  });
}

bool CellBitmap::contains(Point cell) const {
  const TileRows* rows = find({tile_of(cell.x), tile_of(cell.y)});
  return rows != nullptr && (((*rows)[within_tile(cell.y)] >> within_tile(cell.x)) & 1) != 0;
}

inline void CellBitmap::take(Row wanted) {
  TileRows* rows = find({wanted.tile_x, tile_of(wanted.y)});
  if (rows == nullptr) return;
  Word& cells = (*rows)[within_tile(wanted.y)];
  wanted.cells &= cells;
  cells ^= wanted.cells;
  if (wanted.cells != 0) taken_.push_back(wanted);
}

void CellBitmap::take_near(Row row) {
  static_assert(kInteractionRange == 2);
  const Word west = row.cells << 62 | row.cells << 63;
  const Word east = row.cells >> 62 | row.cells >> 63;
  for (Coord y = row.y - 2; y <= row.y + 2; ++y) {
    take({row.tile_x, y, tiles::dilate(tiles::dilate(row.cells))});
    if (west != 0) take({row.tile_x - 1, y, west});
    if (east != 0) take({row.tile_x + 1, y, east});
  }
}

Box CellBitmap::take_cluster(Row seed, const std::function<bool(Point)>& wanted, CellList& cells) {
  Box extent;
  cells.clear();
  for (take(seed); !taken_.empty();) {
    const Row row = taken_.back();
    taken_.pop_back();
    for_each_bit(row.cells, [&](int x) {
      const Point place = {row.tile_x * kTileSide + x, row.y};
      extent.include(place);
      if (wanted(place)) cells.push_back(place);
    });
    take_near(row);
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
        const Box extent = take_cluster({tile.x, tile.y * kTileSide + y, rows[y] & -rows[y]}, wanted, cells);
        if (!cells.empty() && !visit(cells, extent)) return false;
      }
    }
  }
  return true;
}

}  // namespace tilelife::driver
