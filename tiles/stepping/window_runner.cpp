#include "tiles/stepping/window_runner.hpp"

namespace tilelife::tiles {
namespace {

using kernel::kHalo;
using kernel::WindowLane;

// The column and the row of tiles, -1 to 7, in which the halo begins.
int west_tile_column(const Target& window) { return (window.column - 1) >> 3; }
int top_tile_row(const Target& window) { return (window.top - 1) >> 3; }
// The cell in the top left corner of the halo.
Point origin_of(const Target& window) { return window.corner() - Point{kHalo, kHalo}; }

// A choice that the processor could not predict, made without a branch.
template <class T>
T* choose(bool first, T* a, std::type_identity_t<T*> b) {
  const std::array<T*, 2> both = {b, a};
  return both[first ? 1 : 0];
}

}  // namespace

WindowRunner::WindowRunner(const kernel::Kernel& kernel, GroupStore& store, int thread)
    : kernel_(kernel), store_(store), thread_(thread), bundle_(std::make_unique<kernel::WindowBundle>()) {}

void WindowRunner::begin_pass(const Pass& pass, const Rule& rule) {
  pass_ = pass;
  grid_ = rule.topology();
  bundle_->programs[0] = &rule.program_from(pass.generation);
  bundle_->programs[1] = &rule.program_from(pass.generation + 1);
  bundle_->generations = pass.generations;
  bundle_->walled = !grid_.wraps;
  bundle_->tallied = pass.tallied;
  if (pass.tallied) tallies_ = {};
  if (pass.digested) halves_.resize(kernel::kHalfWords);
  bundle_->halves = halves_.data();
  work_ = {};
}

void WindowRunner::expect(const Group& group) {
  const ChangeBoard& changes = group.buffers[pass_.from].changes;
  const Word awake = tiles_under(changes.columns, changes.rows);
  int count = 0;
  for (const Buffer& buffer : group.buffers)
    for_each_bit(buffer.present & awake,
                 [&](int tile) { bundle_->upcoming[count++] = buffer.tiles[tile]->rows.data(); });
  bundle_->upcoming_count = count;
}

void WindowRunner::run(std::span<const Target> windows, kernel::Half half) {
  bundle_->half = half;
  bundle_->strips = windows.back().strips;
  bundle_->clipped = false;
  joined_tiles_.clear();
  tile_rows_ = (bundle_->strips + 2 * kernel::kTileStrips) / kernel::kTileStrips;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    aim_sources(windows[i], bundle_->lanes[i]);
    if (pass_.generations == 1) aim_earlier(windows[i], bundle_->lanes[i]);
    if (grid_.bounded()) clip_to_grid(windows[i], i);
    if (half != kernel::Half::kEast) continue;
    bundle_->lanes[i].key = mix(static_cast<Word>(tile_of(windows[i].corner().x)));
    bundle_->lanes[i].top = static_cast<Word>(origin_of(windows[i]).y);
  }
  for (auto i = windows.size(); i < static_cast<std::size_t>(kernel_.lanes); ++i) {
    WindowLane& unused = bundle_->lanes[i];
    unused.strips = 0;
    std::ranges::fill(unused.sources,
                      kernel::TilePair<const Word*>{empty_tile.rows.data(), empty_tile.rows.data()});
    std::ranges::copy(unused.sources, unused.earlier);
  }
  kernel_.step(*bundle_);

  std::array<Word, kernel::kMaxLanes> maybe_emptied;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    mark_changes(windows[i], i);
    maybe_emptied[i] = aim_sinks(windows[i], i);
    if (pass_.tallied) add_tallies(windows[i], i);
  }
  kernel_.store(*bundle_);
  for (std::size_t i = 0; i < windows.size(); ++i) {
    Buffer& buffer = windows[i].group->buffers[pass_.to()];
    for_each_bit(maybe_emptied[i] & buffer.present,
                 [&](int tile) { store_.retire_tile_if_empty(thread_, buffer, tile); });
  }
}

inline void WindowRunner::aim_sources(const Target& window, WindowLane& lane) {
  const int blocks = std::min(window.width, kBlocksPerGroupSide - window.column);
  const int shift = ((window.column - 1) & 7) * kBlockSide;
  lane.shift = shift;
  lane.first_strip = (window.top - 1) & 7;
  lane.strips = window.strips;
  lane.target = {((Word{1} << blocks * kBlockSide) - 1) << kHalo, kHalo, kHalo + window.strips * kStripRows};
  work_.strips += window.strips + 2;
  work_.cells += static_cast<std::uint64_t>(blocks * window.strips) * kBlockSide * kBlockSide;

  const int west = west_tile_column(window);
  const int east = west + 1;
  const int from = pass_.from;
  for (int i = 0, count = tile_rows_, row = top_tile_row(window); i < count; ++i, ++row) {
    const Link* level = &window.group->neighbours[kSelf + 3 * (row >> 3)];
    const Tile* west_tile = level[west >> 3]->buffers[from].tiles[(row & 7) * 8 + (west & 7)];
    const Tile* east_tile = level[east >> 3]->buffers[from].tiles[(row & 7) * 8 + (east & 7)];
    lane.sources[i] = {west_tile->rows.data(), choose(shift != 0, east_tile, &empty_tile)->rows.data()};
  }
}

// Other workers may be writing this buffer of the neighbours, so only the group's own tiles are read.
void WindowRunner::aim_earlier(const Target& window, WindowLane& lane) {
  const auto& tiles = window.group->buffers[pass_.to()].tiles;
  const int west = west_tile_column(window);
  for (int i = 0, row = top_tile_row(window); i < tile_rows_; ++i, ++row) {
    const Tile* east_tile = tiles[(row & 7) * 8 + ((west + 1) & 7)];
    lane.earlier[i] = {tiles[(row & 7) * 8 + (west & 7)]->rows.data(),
                       choose(lane.shift != 0, east_tile, &empty_tile)->rows.data()};
  }
}

void WindowRunner::clip_to_grid(const Target& window, std::size_t lane_index) {
  WindowLane& lane = bundle_->lanes[lane_index];
  const Point origin = origin_of(window);
  const Box grid = grid_.box().moved(Point{} - origin);
  const auto row = [](Coord y) { return static_cast<int>(std::clamp<Coord>(y, 0, kernel::kMaxWindowRows)); };
  const int rows = lane.target.end_row + kHalo;
  lane.grid = {bit_range(grid.left, grid.right), row(grid.top), row(grid.bottom + 1)};
  if (grid.contains(Box::at({}, kernel::kWordBits, rows))) return;

  bundle_->clipped = true;
  lane.target = {lane.target.columns & lane.grid.columns,
                 std::max(lane.target.first_row, lane.grid.first_row),
                 std::min(lane.target.end_row, lane.grid.end_row)};
  if (grid_.wraps) aim_across_joins(window, lane);
}

void WindowRunner::aim_across_joins(const Target& window, WindowLane& lane) {
  const Box grid = grid_.box();
  const Point origin = origin_of(window);
  const Box target =
      Box::at(window.corner(), Coord{window.width} * kBlockSide, Coord{window.strips} * kStripRows);
  const Box needed = target.overlap(grid).grown(pass_.generations);
  WrappedReader reader(store_, grid_, pass_.from, *window.group);
  for (Coord y = tile_of(needed.top); y <= tile_of(needed.bottom); ++y) {
    for (Coord x = tile_of(needed.left); x <= tile_of(needed.right); ++x) {
      const Box part = needed.overlap(tile_box({x, y}));
      auto& [west, east] = lane.sources[y - tile_of(origin.y)];
      if (!grid.contains(part))
        (x == tile_of(origin.x) ? west : east) = joined_tiles_.rows_for(part, grid_, reader);
    }
  }
}

inline void WindowRunner::mark_changes(const Target& window, std::size_t lane_index) {
  const auto [group, column, width, top, strips] = window;
  ChangeBoard& board = group->buffers[pass_.to()].changes;
  const auto* blocks = reinterpret_cast<const std::uint8_t*>(bundle_->changed) + lane_index;
  Word* marked = &board.strips[top];
  Word columns = 0;
  for (long i = 0; i < strips; ++i) {
    const Word changed = Word{blocks[i * sizeof(Word)]} >> 1 << column;
    marked[i] |= changed;
    columns |= changed;
  }
  const Word rows = (bundle_->findings.changed_strips[lane_index] << top) & window.rows();
  board.columns |= columns;
  board.rows |= rows;
  changes_[lane_index] = {columns, rows};
}

// Creates the tiles that live cells land in. Returns the written tiles that none lands in.
inline Word WindowRunner::aim_sinks(const Target& window, std::size_t lane_index) {
  WindowLane& lane = bundle_->lanes[lane_index];
  Buffer& buffer = window.group->buffers[pass_.to()];
  const int west = west_tile_column(window) & 7;
  const int east = (west + 1) & 7;
  const auto tiles_of = [&](Word strips, int column) {
    return occupied_bytes((strips << window.top) & window.rows()) << column;
  };
  const Word needed = tiles_of(bundle_->findings.west_live_strips[lane_index], west) |
                      tiles_of(bundle_->findings.east_live_strips[lane_index], east);
  for_each_bit(needed & ~buffer.present, [&](int tile) { store_.add_tile(thread_, buffer, tile); });
  const Word written = tiles_under(window.blocks(), window.rows());
  buffer.forget_memos(written);

  const Word writable = written & buffer.present;
  Word* spare = spare_[lane_index].data();
  const auto sink = [&](int tile) {
    return choose(((writable >> tile) & 1) != 0, buffer.tiles[tile]->rows.data(), spare);
  };
  for (int i = 0, count = tile_rows_, row = top_tile_row(window) * 8; i < count; ++i, row += 8) {
    lane.sinks[i] = {sink((row & 0b111000) + west), sink((row & 0b111000) + east)};
  }
  return writable & ~needed;
}

void WindowRunner::add_tallies(const Target& window, std::size_t lane_index) {
  const Point origin = origin_of(window) + Point{0, kHalo};
  for (int generation = 0; generation < pass_.generations; ++generation) {
    const kernel::LaneTallies& tallies = bundle_->tallies[generation];
    if (pass_.digested) tallies_[generation].digest += tallies.digest[lane_index];
    const Word columns = tallies.columns[lane_index];
    if (columns == 0) continue;
    const Word upper = tallies.rows[0][lane_index];
    const Word lower = tallies.rows[1][lane_index];
    const int top = upper != 0 ? lowest_bit(upper) : kernel::kWordBits + lowest_bit(lower);
    const int bottom = lower != 0 ? kernel::kWordBits + highest_bit(lower) : highest_bit(upper);
    tallies_[generation].summary.include({tallies.population[lane_index],
                                          {origin.x + lowest_bit(columns), origin.y + top,
                                           origin.x + highest_bit(columns), origin.y + bottom}});
  }
}

}  // namespace tilelife::tiles
