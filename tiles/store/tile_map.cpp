#include "tiles/store/tile_map.hpp"

#include "kernel/registry.hpp"
#include "tiles/store/measure.hpp"

namespace tilelife::tiles {
namespace {

constexpr Nanoseconds kTimeToDrawTile = 800ns;  // with the first touch of its memory
constexpr Nanoseconds kTimeToListGroup = 100ns;

EngineOptions with_kernel(EngineOptions options) {
  if (options.kernel == nullptr) options.kernel = &kernel::best_kernel();
  return options;
}

// Some tiles of a group.
struct ListedGroup {
  Point key;
  const Group* group;
  Word tiles;

  friend bool operator<(const ListedGroup& a, const ListedGroup& b) { return a.key < b.key; }
};

// In reading order. Each thread sorts what it has found, and then the lists are merged in pairs.
std::vector<ListedGroup> list_groups(const GroupStore& store, const Box& box, ThreadPool& pool, int threads) {
  struct alignas(64) List : std::vector<ListedGroup> {};
  std::vector<List> lists(threads > 1 ? pool.most_threads() : 1);
  const Nanoseconds work = threads > 1 ? store.group_count() * kTimeToListGroup : 0ns;
  store.share_groups(work, [&](int thread, const Group& group) {
    const BlockMasks blocks = BlockMasks::of(group, box);
    if (const Word tiles = group.buffers[store.front()].present & tiles_under(blocks.columns, blocks.rows))
      lists[thread].push_back({group.key, &group, tiles});
  });
  std::erase_if(lists, [](const List& list) { return list.empty(); });
  if (lists.empty()) return {};
  pool.run(static_cast<int>(lists.size()), [&](int i) { std::sort(lists[i].begin(), lists[i].end()); });
  for (std::size_t left = lists.size(); left > 1; left -= left / 2) {
    pool.run(static_cast<int>(left / 2), [&](int i) {
      const List first = std::move(lists[i]);
      const List second = std::move(lists[left - 1 - i]);
      lists[i].resize(first.size() + second.size());
      std::merge(first.begin(), first.end(), second.begin(), second.end(), lists[i].begin());
    });
  }
  return std::move(lists[0]);
}

}  // namespace

struct TileMap::Team {
  alignas(64) std::vector<GroupStore::Additions> additions;
  // Threads take from it now and then, so it only stops them going far past the limit.
  alignas(64) std::atomic<double> bytes_free;
};

EngineOptions TileMap::options_for_copy(const Engine& engine) {
  constexpr std::size_t kMostTilesAlone = 4096;
  const bool is_large = engine.options().threads > 1 && engine.tile_count() > kMostTilesAlone;
  return {engine.options().kernel, is_large ? engine.options().threads : 1};
}

TileMap::TileMap(const EngineOptions& options)
    : options_(with_kernel(options)), threads_(options.threads), store_(threads_) {}

void TileMap::set_rule(const Rule& rule) {
  if (rule.topology().bounded() && !rule.topology().box().contains(summary().bounds))
    throw std::out_of_range("live cells lie outside the grid");
  rule_ = rule;
}

void TileMap::clear() {
  if (const Nanoseconds work = store_.tile_count() * kTimeToTallyTile; threads_.threads_for(work) > 1) {
    store_.share_groups(work, [&](int thread, Group& group) {
      for (Buffer& buffer : group.buffers) store_.empty_buffer(thread, buffer);
    });
  }
  store_.clear();
  note_store_written();
}

void TileMap::assign(const CellSource& other, Interrupt interrupt) {
  clear();
  check_room_for(static_cast<double>(other.tile_count()), 0);
  rule_ = other.rule();
  generation_ = other.generation();
  if (other.quadtree_level() == 0) return add_part(other, kWholePlane, {}, interrupt);
  const std::size_t squares = other.tile_count();
  const int shares = threads_to_draw(2 * kTimeToDrawTile * squares);
  draw_shares(2 * kTimeToDrawTile * squares / shares, shares,
              [&](int thread, std::size_t first, std::size_t end) {
                for (std::size_t share = first; share < end; ++share) {
                  other.share_squares(share, shares, [&](Point corner, const TileRows& rows) {
                    interrupt.throw_if_raised();
                    add_square(corner, rows, thread);
                  });
                }
              });
}

void TileMap::note_store_written() {
  last_edited_ = nullptr;
  tiles_when_stepped_.reset();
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
double TileMap::bytes_free() {
  const std::size_t now = store_.tile_count();
  if (!tiles_when_stepped_) tiles_when_stepped_ = now;
  const auto single = static_cast<double>(now - std::min(now, *tiles_when_stepped_));
  return static_cast<double>(options_.memory_limit) - static_cast<double>(store_.used_bytes()) -
         single * sizeof(Tile);
}

void TileMap::check_room_for(double tiles, double groups) {
  if (bytes_to_step(tiles, groups) > bytes_free()) throw MemoryLimitError();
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

void TileMap::add_tile(Point tile, const TileRows& rows, int thread) {
  const Summary added = summarise_rows(*options_.kernel, tile, rows);
  if (added.population == 0) return;
  check_on_grid(added.bounds);
  const Word strips =
      bit_range(within_tile(added.bounds.top) / kStripRows, within_tile(added.bounds.bottom) / kStripRows);
  if (team_ == nullptr) {
    TileRows& target = rows_to_edit(tile, strips);
    for (int row = 0; row < kTileSide; ++row) target[row] |= rows[row];
    return;
  }
  GroupStore::Additions& own = team_->additions[thread];
  store_.merge(thread, tile, rows, strips, own);
  if (own.tiles < kTilesPerGroup) return;
  const double bytes = bytes_to_step(static_cast<double>(std::exchange(own.tiles, 0)),
                                     static_cast<double>(std::exchange(own.groups, 0)));
  platform->will_write(&team_->bytes_free);
  if ((team_->bytes_free -= bytes) < 0) throw MemoryLimitError();
}

void TileMap::add_square(Point corner, const TileRows& rows, int thread) {
  if (within_tile(corner.x | corner.y) == 0)
    return add_tile({tile_of(corner.x), tile_of(corner.y)}, rows, thread);
  for (const auto& [tile, part] : split_among_tiles(corner, rows)) add_tile(tile, part, thread);
}

int TileMap::threads_to_draw(Nanoseconds work) const {
  if (empty_) return 1;
  return static_cast<int>(
      std::clamp<std::size_t>(options_.memory_limit / kBytesForEachDrawer, 1, threads_.threads_for(work)));
}

void TileMap::draw_side_by_side(int threads, std::size_t count,
                                const std::function<void(int, std::size_t, std::size_t)>& draw) {
  Team team = {std::vector<GroupStore::Additions>(threads), bytes_free()};
  std::vector<std::exception_ptr> failures(threads);
  forget_totals();
  team_ = &team;
  threads_.for_each_share(threads, count, [&](int thread, std::size_t first, std::size_t end) {
    try {
      draw(thread, first, end);
    } catch (...) {
      failures[thread] = std::current_exception();
    }
  });
  team_ = nullptr;
  for (const GroupStore::Additions& own : team.additions)
    store_.edited().insert(store_.edited().end(), own.edited.begin(), own.edited.end());
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
  check_room_for(0, 0);
}

void TileMap::add_part(const CellSource& other, const Box& box, Point offset, Interrupt interrupt) {
  other.for_each_band(box, [&](std::span<const TileView> views) {
    draw_shares(kTimeToDrawTile, views.size(), [&](int thread, std::size_t first, std::size_t end) {
      for (const TileView& view : views.subspan(first, end - first)) {
        interrupt.throw_if_raised();
        add_square(tile_box(view.tile).corner() + offset, view.within(box), thread);
      }
    });
  });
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

  const auto draw_groups = [&](int thread, std::size_t first, std::size_t end) {
    for (auto i = static_cast<Coord>(first); i < static_cast<Coord>(end); ++i) {
      const Point key = keys.corner() + Point{i % keys.width(), i / keys.width()};
      const Box part = tiles.overlap(Box::at({key.x * 8, key.y * 8}, 8, 8));
      for (Point tile = part.corner(); tile.y <= part.bottom; ++tile.y) {
        for (tile.x = part.left; tile.x <= part.right; ++tile.x) {
          TileRows drawn{};
          draw(tile, drawn);
          add_tile(tile, TileView{tile, &drawn}.within(area), thread);
        }
      }
    }
  };
  draw_shares(kTimeToDrawTile * size(tiles) / size(keys), static_cast<std::size_t>(size(keys)), draw_groups);
}

const TileRows& TileMap::tile(Point tile) const {
  return store_.find(group_of_tile(tile)).buffers[store_.front()].tiles[index_in_group(tile)]->rows;
}

std::vector<TileView> TileMap::tiles_in(const Box& box) const {
  std::vector<TileView> views;
  if (box.empty()) return views;
  std::vector<ListedGroup> groups;
  try {
    groups =
        list_groups(store_, box, threads_, threads_.threads_for(store_.group_count() * kTimeToListGroup));
  } catch (const std::bad_alloc&) {
    // What is kept back for saving a pattern is for this thread alone.
    groups = list_groups(store_, box, threads_, 1);
  }
  std::size_t count = 0;
  for (const ListedGroup& listed : groups) count += static_cast<std::size_t>(std::popcount(listed.tiles));
  views.reserve(count);
  for (auto first = groups.begin(), end = first; first != groups.end(); first = end) {
    Word in_any = 0;
    for (; end != groups.end() && end->key.y == first->key.y; ++end) in_any |= end->tiles;
    for_each_bit(occupied_bytes(in_any), [&](int row_start) {
      for (const ListedGroup& listed : std::span(first, end)) {
        for_each_bit(listed.tiles & Word{0xff} << row_start, [&](int index) {
          const Group& group = *listed.group;
          views.push_back({group.tile_at(index), &group.buffers[store_.front()].tiles[index]->rows});
        });
      }
    });
  }
  return views;
}

std::size_t TileMap::tile_count() const {
  return store_.reduce<std::size_t>(
      store_.group_count() * kTimeToListGroup,
      [this](const Group& group) { return std::popcount(group.buffers[store_.front()].present); },
      [](std::size_t& total, std::size_t part) { total += part; });
}

Summary TileMap::summary() const {
  std::optional<Summary>& known = summaries_[store_.front()];
  if (!known) {
    known = store_.reduce<Summary>(
        store_.tile_count() * kTimeToTallyTile,
        [this](const Group& group) { return summarise(*options_.kernel, group, store_.front()); },
        [](Summary& total, const Summary& part) { total.include(part); });
  }
  return *known;
}

std::uint64_t TileMap::digest() const {
  std::optional<std::uint64_t>& known = digests_[store_.front()];
  if (!known) {
    known = store_.reduce<std::uint64_t>(
        store_.tile_count() * kTimeToTallyTile,
        [this](const Group& group) { return tiles::digest(group, store_.front()); },
        [](std::uint64_t& total, std::uint64_t part) { total += part; });
  }
  return *known;
}

}  // namespace tilelife::tiles
