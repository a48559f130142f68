#include "driver/patterns/canvas.hpp"
#include "driver/patterns/placement.hpp"

namespace tilelife::driver {
namespace {

void draw_inverse(const CellSource& pattern, const Box& box, TileMap& map) {
  require_room_to_fill(map.options(), box);
  if (box.empty()) return;
  const Box area = {tiles::tile_of(box.left), tiles::tile_of(box.top), tiles::tile_of(box.right),
                    tiles::tile_of(box.bottom)};
  const tiles::Nanoseconds each(pattern.threads().size() > 1 ? 200 * area.width() : 0);
  map.draw_shares(each, area.height(), [&](int thread, std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row) {
      for (Point tile = {area.left, area.top + static_cast<Coord>(row)}; tile.x <= area.right; ++tile.x) {
        TileRows rows;
        std::ranges::transform(pattern.tile(tile), rows.begin(), std::bit_not());
        map.add_tile(tile, TileView{tile, &rows}.within(box), thread);
      }
    }
  });
}

}  // namespace

std::shared_ptr<TileMap> part_of(const CellSource& pattern, const Box& box, Point offset,
                                 const tiles::EngineOptions& options) {
  auto map = std::make_shared<TileMap>(options);
  map->add_part(pattern, box, offset);
  return map;
}

std::shared_ptr<TileMap> inverse_of(const CellSource& pattern, const Box& box,
                                    const tiles::EngineOptions& options) {
  auto map = std::make_shared<TileMap>(options);
  draw_inverse(pattern, box, *map);
  return map;
}

Canvas::Canvas(const tiles::EngineOptions& options, Backend* backend) : backend_(backend) {
  start_map(options);
}

void Canvas::start_map(const tiles::EngineOptions& options) {
  // Two megabytes, and a band of a picture 260,000 cells wide.
  constexpr std::size_t kTilesHeld = 4096;
  map_ = std::make_shared<TileMap>(options);
  if (backend_ != nullptr) map_->empty_when_holding(kTilesHeld, [this] { pass_on(); });
}

void Canvas::pass_on() {
  if (!passed_on_) passed_on_ = backend_->make_cells();
  passed_on_->add(*map_);
  map_->clear();
}

const CellSource& Canvas::cells() {
  if (!passed_on_) return *map_;
  pass_on();
  return *passed_on_;
}

Pattern Canvas::take() {
  if (passed_on_) pass_on();
  const std::shared_ptr<TileMap> old = map_;
  old->empty_when_holding(0, nullptr);
  start_map(old->options());
  map_->set_generation(old->generation());
  return passed_on_ ? Pattern(std::move(passed_on_)) : Pattern(old);
}

void Canvas::move(Point offset) {
  if (offset == Point{}) return;
  const Pattern old = take();
  map_->add_part(*old, tiles::kWholePlane, offset);
}

void Canvas::invert(const Box& box) {
  const Pattern old = take();
  draw_inverse(*old, box, *map_);
}

Pattern Canvas::finish(const tiles::Rule& rule) {
  map_->empty_when_holding(0, nullptr);
  if (!passed_on_) {
    map_->set_rule(rule);
    return Pattern(std::move(map_));
  }
  pass_on();
  passed_on_->set_generation(map_->generation());
  passed_on_->set_rule(rule);
  return Pattern(std::move(passed_on_));
}

Pattern copy_of(const CellSource& pattern, const Box& box, Point offset, const tiles::EngineOptions& options,
                Backend* backend) {
  Canvas canvas(options, backend);
  canvas.map().add_part(pattern, box, offset);
  return canvas.finish({});
}

}  // namespace tilelife::driver
