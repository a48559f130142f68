#include "tiles/universe.hpp"

#include "kernel/registry.hpp"
#include "tiles/measure.hpp"

namespace tilelife::tiles {
namespace {

constexpr std::size_t kTilesToShareQueries = 1'024;
constexpr Word kAllStrips = 0xff;

EngineOptions with_kernel(EngineOptions options) {
  if (options.kernel == nullptr) options.kernel = &kernel::best_kernel();
  return options;
}

}  // namespace

Universe::Universe(const EngineOptions& options)
    : options_(with_kernel(options)),
      team_(options.threads),
      store_(team_),
      stepper_(kernel(), team_, store_, options.interrupt),
      fleet_(team_, store_, stepper_, rule_, options.interrupt) {}

void Universe::set_rule(const Rule& rule) {
  if (rule == rule_) return;
  if (!rule.grid().box().contains(summary().bounds))
    throw std::out_of_range("live cells lie outside the grid");
  land_ships();
  rule_ = rule;
  start_over();
}

void Universe::set_generation(Generation generation) {
  land_ships();
  fleet_.clear();
  if (rule_.alternates() && ((generation ^ generation_) & 1) != 0) start_over();
  generation_ = generation;
}

void Universe::start_over() {
  stepper_.start_over();
  last_edited_ = nullptr;
  tiles_after_pass_ = 0;
  forget_totals();
}

void Universe::land_ships() const {
  if (fleet_.empty()) return;
  forget_totals();
  store_.leave_free(0);
  fleet_.land_all(generation_);
}

void Universe::forget_totals() const {
  summaries_ = {};
  digests_ = {};
}

void Universe::clear() {
  store_.clear();
  stepper_.clear();
  fleet_.clear();
  tiles_after_pass_ = 0;
  generation_ = 0;
  last_edited_ = nullptr;
  forget_totals();
}

void Universe::check_on_grid(const Box& cells) const {
  if (!rule_.grid().box().contains(cells)) throw std::out_of_range("a live cell lies outside the grid");
}

// A tile added since the last pass will soon have a twin in the other plane; the rest already have.
void Universe::check_room_for(double tiles, double groups) const {
  const auto single =
      static_cast<double>(std::max(store_.tile_count(), tiles_after_pass_) - tiles_after_pass_);
  const double bytes =
      static_cast<double>(store_.used_bytes()) + single * sizeof(Tile) + bytes_to_step(tiles, groups);
  if (bytes > static_cast<double>(options_.memory_limit)) throw MemoryLimitError();
}

Group& Universe::group_to_edit(Point tile) {
  if (last_edited_ == nullptr || last_edited_->key != group_of_tile(tile)) {
    land_ships();
    Group& group = store_.obtain(group_of_tile(tile));
    stepper_.note_edit(group);
    last_edited_ = &group;
  }
  forget_totals();
  return *last_edited_;
}

TileRows& Universe::rows_to_edit(Point tile, Word strips) {
  Plane& plane = group_to_edit(tile).planes[stepper_.front()];
  const int index = index_in_group(tile);
  if (plane.tiles[index] == &empty_tile) check_room_for(1, 0);
  return store_.edit_tile(0, plane, index, strips);
}

void Universe::set_cell(Point cell, bool alive) {
  const Word bit = Word{1} << within_tile(cell.x);
  const Point tile = {tile_of(cell.x), tile_of(cell.y)};
  if (alive) {
    add_word(tile.x, cell.y, bit);
  } else if (this->cell(cell)) {
    rows_to_edit(tile, Word{1} << within_tile(cell.y) / kStripRows)[within_tile(cell.y)] &= ~bit;
    store_.retire_tile_if_empty(0, last_edited_->planes[stepper_.front()], index_in_group(tile));
  }
}

void Universe::add_word(Coord tile_x, Coord y, Word cells) {
  if (cells == 0) return;
  check_on_grid(box_of_masks({tile_x * kTileSide, y}, cells, 1));
  rows_to_edit({tile_x, tile_of(y)}, Word{1} << within_tile(y) / kStripRows)[within_tile(y)] |= cells;
}

void Universe::add_tile(Point tile, const TileRows& rows) {
  const Summary added = summarise_rows(kernel(), tile, rows);
  if (added.population == 0) return;
  check_on_grid(added.bounds);
  TileRows& target = rows_to_edit(tile, kAllStrips);
  for (int row = 0; row < kTileSide; ++row) target[row] |= rows[row];
}

void Universe::add_area(const Box& area, const std::function<void(Point, TileRows&)>& draw) {
  if (area.empty()) return;
  check_on_grid(area);
  const Box tiles = {tile_of(area.left), tile_of(area.top), tile_of(area.right), tile_of(area.bottom)};
  const Box keys = {group_of(area.left), group_of(area.top), group_of(area.right), group_of(area.bottom)};
  const auto size = [](const Box& box) {
    return static_cast<double>(box.width()) * static_cast<double>(box.height());
  };
  check_room_for(size(tiles), size(keys));

  std::vector<Group*> groups;
  for (Coord y = keys.top; y <= keys.bottom; ++y) {
    for (Coord x = keys.left; x <= keys.right; ++x) groups.push_back(&group_to_edit({x * 8, y * 8}));
  }
  team_.for_each_index(size(tiles) >= kTilesToShareQueries, groups.size(), [&](int member, std::size_t i) {
    Plane& plane = groups[i]->planes[stepper_.front()];
    for (int index = 0; index < kTilesPerGroup; ++index) {
      const Point tile = groups[i]->tile_at(index);
      if (!tiles.contains(tile)) continue;
      TileRows drawn{};
      draw(tile, drawn);
      const Box part = area.overlap(tile_box(tile)).moved(Point{} - tile_box(tile).corner());
      TileRows& rows =
          store_.edit_tile(member, plane, index, bit_range(part.top / kStripRows, part.bottom / kStripRows));
      const Word columns = bit_range(part.left, part.right);
      for (Coord row = part.top; row <= part.bottom; ++row) rows[row] |= drawn[row] & columns;
      store_.retire_tile_if_empty(member, plane, index);
    }
  });
}

const TileRows& Universe::tile(Point tile) const {
  land_ships();
  return store_.find(group_of_tile(tile)).planes[stepper_.front()].tiles[index_in_group(tile)]->rows;
}

bool Universe::cell(Point cell) const {
  return ((tile({tile_of(cell.x), tile_of(cell.y)})[within_tile(cell.y)] >> within_tile(cell.x)) & 1) != 0;
}

std::vector<TileView> Universe::tiles() const {
  std::vector<TileView> views;
  views.reserve(tile_count());
  store_.for_each_group(false, [&](int, const Group& group) {
    const Plane& plane = group.planes[stepper_.front()];
    for_each_bit(plane.present, [&](int index) {
      views.push_back({group.tile_at(index), &plane.tiles[index]->rows});
    });
  });
  std::ranges::sort(views, [](const TileView& a, const TileView& b) { return a.tile < b.tile; });
  return views;
}

std::size_t Universe::tile_count() const {
  land_ships();
  std::size_t count = 0;
  store_.for_each_group(false, [&](int, const Group& group) {
    count += static_cast<std::size_t>(std::popcount(group.planes[stepper_.front()].present));
  });
  return count;
}

Summary Universe::summary() const {
  std::optional<Summary>& known = summaries_[stepper_.front()];
  if (!known) {
    known = store_.reduce<Summary>(
        store_.tile_count() >= kTilesToShareQueries,
        [this](const Group& group) { return summarise(kernel(), group, stepper_.front()); },
        [](Summary& total, const Summary& part) { total.include(part); });
  }
  Summary total = fleet_.summary(generation_);
  total.include(*known);
  return total;
}

std::uint64_t Universe::digest() const {
  land_ships();
  std::optional<std::uint64_t>& known = digests_[stepper_.front()];
  if (!known) {
    known = store_.reduce<std::uint64_t>(
        store_.tile_count() >= kTilesToShareQueries,
        [this](const Group& group) { return tiles::digest(group, stepper_.front()); },
        [](std::uint64_t& total, std::uint64_t part) { total += part; });
  }
  return *known;
}

}  // namespace tilelife::tiles
