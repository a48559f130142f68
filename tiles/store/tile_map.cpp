#include "tiles/store/tile_map.hpp"

#include "kernel/registry.hpp"
#include "tiles/store/measure.hpp"

namespace tilelife::tiles {
namespace {

constexpr std::size_t kTilesToShareQueries = 1'024;

EngineOptions with_kernel(EngineOptions options) {
  if (options.kernel == nullptr) options.kernel = &kernel::best_kernel();
  return options;
}

}  // namespace

TileMap::TileMap(const EngineOptions& options)
    : options_(with_kernel(options)), threads_(options.threads), store_(threads_) {}

void TileMap::set_rule(const Rule& rule) {
  if (rule.topology().bounded() && !rule.topology().box().contains(summary().bounds))
    throw std::out_of_range("live cells lie outside the grid");
  rule_ = rule;
}

void TileMap::clear() {
  store_.clear();
  note_store_written();
}

void TileMap::assign(const CellSource& other, Interrupt interrupt) {
  clear();
  check_room_for(static_cast<double>(other.tile_count()), 0);
  rule_ = other.rule();
  generation_ = other.generation();
  other.for_each_square([&](Point corner, const TileRows& rows) {
    interrupt.throw_if_raised();
    add_square(corner, rows);
  });
}

void TileMap::note_store_written() {
  last_edited_ = nullptr;
  tiles_when_stepped_ = store_.tile_count();
  forget_totals();
}

void TileMap::forget_totals() {
  summaries_ = {};
  digests_ = {};
}

void TileMap::check_on_grid(const Box& cells) const {
  if (!rule_.topology().box().contains(cells)) throw std::out_of_range("a live cell lies outside the grid");
}

// A tile added since the last pass will soon have a twin in the other buffer; the rest already have.
void TileMap::check_room_for(double tiles, double groups) const {
  const auto single =
      static_cast<double>(std::max(store_.tile_count(), tiles_when_stepped_) - tiles_when_stepped_);
  const double bytes =
      static_cast<double>(store_.used_bytes()) + single * sizeof(Tile) + bytes_to_step(tiles, groups);
  if (bytes > static_cast<double>(options_.memory_limit)) throw MemoryLimitError();
}

Group& TileMap::group_to_edit(Point tile) {
  if (last_edited_ == nullptr || last_edited_->key != group_of_tile(tile)) {
    Group& group = store_.obtain(group_of_tile(tile));
    store_.note_edit(group);
    last_edited_ = &group;
  }
  forget_totals();
  return *last_edited_;
}

TileRows& TileMap::rows_to_edit(Point tile, Word strips) {
  if (empty_ && store_.tile_count() >= most_tiles_) empty_();
  Buffer& buffer = group_to_edit(tile).buffers[store_.front()];
  const int index = index_in_group(tile);
  if (buffer.tiles[index] == &empty_tile) check_room_for(1, 0);
  return store_.edit_tile(0, buffer, index, strips);
}

void TileMap::set_cell(Point cell, bool alive) {
  const Word bit = Word{1} << within_tile(cell.x);
  const Point tile = {tile_of(cell.x), tile_of(cell.y)};
  if (alive) {
    add_word(tile.x, cell.y, bit);
  } else if (this->cell(cell)) {
    rows_to_edit(tile, Word{1} << within_tile(cell.y) / kStripRows)[within_tile(cell.y)] &= ~bit;
    store_.retire_tile_if_empty(0, last_edited_->buffers[store_.front()], index_in_group(tile));
  }
}

void TileMap::erase_tile(Point tile) {
  rows_to_edit(tile, 0xff) = {};
  store_.retire_tile_if_empty(0, last_edited_->buffers[store_.front()], index_in_group(tile));
}

void TileMap::add_word(Coord tile_x, Coord y, Word cells) {
  if (cells == 0) return;
  check_on_grid(box_of_masks({tile_x * kTileSide, y}, cells, 1));
  rows_to_edit({tile_x, tile_of(y)}, Word{1} << within_tile(y) / kStripRows)[within_tile(y)] |= cells;
}

void TileMap::add_tile(Point tile, const TileRows& rows) {
  const Summary added = summarise_rows(*options_.kernel, tile, rows);
  if (added.population == 0) return;
  check_on_grid(added.bounds);
  const Word strips =
      bit_range(within_tile(added.bounds.top) / kStripRows, within_tile(added.bounds.bottom) / kStripRows);
  TileRows& target = rows_to_edit(tile, strips);
  for (int row = 0; row < kTileSide; ++row) target[row] |= rows[row];
}

void TileMap::add_bits(Point start, Word cells) {
  const int shift = within_tile(start.x);
  add_word(tile_of(start.x), start.y, cells << shift);
  if (shift != 0) add_word(tile_of(start.x) + 1, start.y, cells >> (kTileSide - shift));
}

void TileMap::add_square(Point corner, const TileRows& rows) {
  if (within_tile(corner.x | corner.y) == 0) return add_tile({tile_of(corner.x), tile_of(corner.y)}, rows);
  for (const auto& [tile, part] : split_among_tiles(corner, rows)) add_tile(tile, part);
}

void TileMap::add_area(const Box& area, const std::function<void(Point, TileRows&)>& draw) {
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
  threads_.for_each_index(size(tiles) >= kTilesToShareQueries, groups.size(), [&](int thread, std::size_t i) {
    Buffer& buffer = groups[i]->buffers[store_.front()];
    for (int index = 0; index < kTilesPerGroup; ++index) {
      const Point tile = groups[i]->tile_at(index);
      if (!tiles.contains(tile)) continue;
      TileRows drawn{};
      draw(tile, drawn);
      const Box part = area.overlap(tile_box(tile)).moved(Point{} - tile_box(tile).corner());
      TileRows& rows =
          store_.edit_tile(thread, buffer, index, bit_range(part.top / kStripRows, part.bottom / kStripRows));
      const Word columns = bit_range(part.left, part.right);
      for (Coord row = part.top; row <= part.bottom; ++row) rows[row] |= drawn[row] & columns;
      store_.retire_tile_if_empty(thread, buffer, index);
    }
  });
}

const TileRows& TileMap::tile(Point tile) const {
  return store_.find(group_of_tile(tile)).buffers[store_.front()].tiles[index_in_group(tile)]->rows;
}

std::vector<TileView> TileMap::tiles_in(const Box& box) const {
  std::vector<TileView> views;
  if (box.empty()) return views;
  if (box == kWholePlane) views.reserve(tile_count());
  store_.for_each_group(false, [&](int, const Group& group) {
    const Buffer& buffer = group.buffers[store_.front()];
    const BlockMasks blocks = BlockMasks::of(group, box);
    for_each_bit(buffer.present & tiles_under(blocks.columns, blocks.rows), [&](int index) {
      views.push_back({group.tile_at(index), &buffer.tiles[index]->rows});
    });
  });
  std::ranges::sort(views, [](const TileView& a, const TileView& b) { return a.tile < b.tile; });
  return views;
}

std::size_t TileMap::tile_count() const {
  std::size_t count = 0;
  store_.for_each_group(false, [&](int, const Group& group) {
    count += static_cast<std::size_t>(std::popcount(group.buffers[store_.front()].present));
  });
  return count;
}

Summary TileMap::summary() const {
  std::optional<Summary>& known = summaries_[store_.front()];
  if (!known) {
    known = store_.reduce<Summary>(
        store_.tile_count() >= kTilesToShareQueries,
        [this](const Group& group) { return summarise(*options_.kernel, group, store_.front()); },
        [](Summary& total, const Summary& part) { total.include(part); });
  }
  return *known;
}

std::uint64_t TileMap::digest() const {
  std::optional<std::uint64_t>& known = digests_[store_.front()];
  if (!known) {
    known = store_.reduce<std::uint64_t>(
        store_.tile_count() >= kTilesToShareQueries,
        [this](const Group& group) { return tiles::digest(group, store_.front()); },
        [](std::uint64_t& total, std::uint64_t part) { total += part; });
  }
  return *known;
}

}  // namespace tilelife::tiles
