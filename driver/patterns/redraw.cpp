#include "driver/patterns/redraw.hpp"

#include "driver/patterns/placement.hpp"

namespace tilelife::driver {

void draw_part(const CellSource& pattern, const Box& box, Point offset, TileMap& map) {
  pattern.for_each_band(box, [&](std::span<const TileView> views) {
    for (const TileView& view : views)
      map.add_square(tiles::tile_box(view.tile).corner() + offset, view.within(box));
  });
}

void draw_inverse(const CellSource& pattern, const Box& box, TileMap& map) {
  require_room_to_fill(map.options(), box);
  for (Coord y = tiles::tile_of(box.top); y <= tiles::tile_of(box.bottom); ++y) {
    for (Coord x = tiles::tile_of(box.left); x <= tiles::tile_of(box.right); ++x) {
      TileRows rows;
      std::ranges::transform(pattern.tile({x, y}), rows.begin(), std::bit_not());
      map.add_tile({x, y}, TileView{{x, y}, &rows}.within(box));
    }
  }
}

std::shared_ptr<TileMap> part_of(const CellSource& pattern, const Box& box, Point offset,
                                 const tiles::EngineOptions& options) {
  auto map = std::make_shared<TileMap>(options);
  draw_part(pattern, box, offset, *map);
  return map;
}

std::shared_ptr<TileMap> inverse_of(const CellSource& pattern, const Box& box,
                                    const tiles::EngineOptions& options) {
  auto map = std::make_shared<TileMap>(options);
  draw_inverse(pattern, box, *map);
  return map;
}

}  // namespace tilelife::driver
