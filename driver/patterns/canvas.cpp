#include "driver/patterns/canvas.hpp"

#include "driver/patterns/redraw.hpp"

namespace tilelife::driver {

Canvas::Canvas(const tiles::EngineOptions& options, RemoteStore* remote) : remote_(remote) {
  start_map(options);
}

void Canvas::start_map(const tiles::EngineOptions& options) {
  // Two megabytes, and a band of a picture 260,000 cells wide.
  constexpr std::size_t kTilesHeld = 4096;
  map_ = std::make_shared<TileMap>(options);
  if (remote_ != nullptr) map_->empty_when_holding(kTilesHeld, [this] { pass_on(); });
}

void Canvas::pass_on() {
  if (!passed_on_) passed_on_ = remote_->make_cells();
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
  draw_part(*old, tiles::kWholePlane, offset, *map_);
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
                RemoteStore* remote) {
  Canvas canvas(options, remote);
  draw_part(pattern, box, offset, canvas.map());
  return canvas.finish({});
}

}  // namespace tilelife::driver
