#include "tiles/window_batch.hpp"

namespace tilelife::tiles {
namespace {

using kernel::kHalo;
using kernel::Lane;

constexpr Word kTargetColumns = bit_range(kHalo, kernel::kWordBits - kHalo - 1);

// The column of tiles, -1 to 7, in which a window's halo begins.
int west_tile_column(const Window& window) { return (window.column - 1) >> 3; }

// The index in its group of the westernmost tile that holds a strip, and the strip's first row there.
int tile_row_start(int strip) { return strip & 0b111000; }
std::size_t row_in_tile(int strip) { return static_cast<std::size_t>(strip & 7) * kStripRows; }

// Bit i of the result says whether byte i of `cells` holds any. The multiplication lines up the
// top bits of the eight bytes.
Word occupied_blocks(Word cells) {
  constexpr Word kLowSeven = 0x7f7f7f7f7f7f7f7f;
  const Word top_bits = (((cells & kLowSeven) + kLowSeven) | cells) & ~kLowSeven;
  return (top_bits * 0x0002040810204081) >> 56;
}

}  // namespace

WindowBatch::WindowBatch(const kernel::Kernel& kernel, Store& store, int member)
    : kernel_(kernel), store_(store), member_(member), batch_(std::make_unique<kernel::Batch>()) {}

void WindowBatch::begin_pass(const Pass& pass, const Rule& rule) {
  pass_ = pass;
  grid_ = rule.grid();
  batch_->programs[0] = &rule.program_from(pass.generation);
  batch_->programs[1] = &rule.program_from(pass.generation + 1);
  batch_->generations = pass.generations;
  batch_->walled = !grid_.wraps;
  batch_->tallied = pass.tallied;
  if (pass.tallied) summaries_ = {};
  cells_stepped_ = 0;
}

void WindowBatch::run(std::span<const Window> windows) {
  batch_->strips = windows[0].strips;
  batch_->clipped = false;
  for (std::size_t i = 0; i < windows.size(); ++i) {
    aim_sources(windows[i], batch_->lanes[i]);
    if (pass_.generations == 1) aim_earlier(windows[i], batch_->lanes[i]);
    if (grid_.bounded()) clip_to_grid(windows[i], i);
  }
  for (auto i = windows.size(); i < static_cast<std::size_t>(kernel_.lanes); ++i) {
    Lane& unused = batch_->lanes[i];
    const kernel::StripSource nothing = {empty_tile.rows.data(), empty_tile.rows.data()};
    std::fill_n(unused.sources, batch_->strips + 2, nothing);
    std::fill_n(unused.earlier, batch_->strips, nothing);
    std::fill_n(unused.sinks, batch_->strips, kernel::StripSink{waste_[i][0].data(), waste_[i][1].data()});
  }
  kernel_.step(*batch_);

  std::array<Word, kernel::kMaxLanes> maybe_emptied{};
  for (std::size_t i = 0; i < windows.size(); ++i) {
    maybe_emptied[i] = aim_sinks(windows[i], i);
    mark_changes(windows[i], i);
    if (pass_.tallied) add_tallies(windows[i], i);
  }
  kernel_.store(*batch_);
  for (std::size_t i = 0; i < windows.size(); ++i) {
    Plane& plane = windows[i].group->planes[pass_.to()];
    for_each_bit(maybe_emptied[i] & plane.present, [&](int tile) { store_.retire_tile_if_empty(member_, plane, tile); });
  }
}

void WindowBatch::aim_sources(const Window& window, Lane& lane) {
  lane.shift = ((window.column - 1) & 7) * kBlockSide;
  const int blocks = std::min(kTargetBlocks, kBlocksPerGroupSide - window.column);
  lane.target = {kTargetColumns & (kTargetColumns >> ((kTargetBlocks - blocks) * kBlockSide)), kHalo,
                 kHalo + window.strips * kStripRows};
  cells_stepped_ += static_cast<std::uint64_t>(blocks * window.strips) * kBlockSide * kBlockSide;

  // The two columns of tiles that the window straddles, in the groups above, level and below.
  const int west = west_tile_column(window);
  std::array<Tile* const*, 3> west_tiles{};
  std::array<Tile* const*, 3> east_tiles{};
  for (int level = 0; level < 3; ++level) {
    const auto tiles_at = [&](int column) {
      return &window.group->neighbours[level * 3 + 1 + (column >> 3)]->planes[pass_.from].tiles[column & 7];
    };
    west_tiles[level] = tiles_at(west);
    east_tiles[level] = lane.shift == 0 ? empty_group.planes[0].tiles.data() : tiles_at(west + 1);
  }
  for (int i = 0, count = batch_->strips + 2; i < count; ++i) {
    const int strip = window.top - 1 + i;
    const int level = (strip >> 6) + 1;
    lane.sources[i] = {&west_tiles[level][tile_row_start(strip)]->rows[row_in_tile(strip)],
                       &east_tiles[level][tile_row_start(strip)]->rows[row_in_tile(strip)]};
  }
}

// Other workers may be writing this plane of the neighbours, so only the group's own tiles are read.
void WindowBatch::aim_earlier(const Window& window, Lane& lane) {
  const auto tiles_at = [&](int column, bool wanted) {
    return &(wanted ? *window.group : empty_group).planes[pass_.to()].tiles[column & 7];
  };
  const int west = west_tile_column(window);
  Tile* const* west_tiles = tiles_at(west, west >= 0);
  Tile* const* east_tiles = tiles_at(west + 1, west < 7 && lane.shift != 0);
  for (int i = 0; i < batch_->strips; ++i) {
    const int strip = window.top + i;
    lane.earlier[i] = {&west_tiles[tile_row_start(strip)]->rows[row_in_tile(strip)],
                       &east_tiles[tile_row_start(strip)]->rows[row_in_tile(strip)]};
  }
}

void WindowBatch::clip_to_grid(const Window& window, std::size_t lane_index) {
  Lane& lane = batch_->lanes[lane_index];
  const Point origin = window.origin();
  const Box grid = grid_.box().moved(Point{} - origin);
  const auto row = [](Coord y) { return static_cast<int>(std::clamp<Coord>(y, 0, kernel::kMaxWindowRows)); };
  lane.grid = {bit_range(grid.left, grid.right), row(grid.top), row(grid.bottom + 1)};
  if (grid.contains(Box::at({}, kernel::kWordBits, lane.target.end_row + kHalo))) return;

  batch_->clipped = true;
  lane.target = {lane.target.columns & lane.grid.columns, std::max(lane.target.first_row, lane.grid.first_row),
                 std::min(lane.target.end_row, lane.grid.end_row)};
  if (!grid_.wraps) return;

  // Strips that cross the join are pieced together, then split as if they straddled two tiles.
  SeamReader reader(store_, grid_, pass_.from);
  for (int i = 0; i < window.strips + 2; ++i) {
    const Point corner = {0, Coord{i} * kStripRows};
    if (grid.contains(Box::at(corner, kernel::kWordBits, kStripRows))) continue;
    StripRows& rows = seam_strips_[lane_index][i];
    reader.read(origin + corner, rows);
    // A rotated word serves as both halves: the kernel takes its high bits from one and its low from the other.
    for (Word& cells : rows) cells = std::rotl(cells, lane.shift);
    lane.sources[i] = {rows.data(), lane.shift == 0 ? empty_tile.rows.data() : rows.data()};
  }
}

// Creates the tiles that live cells land in. Returns the written tiles that none lands in.
Word WindowBatch::aim_sinks(const Window& window, std::size_t lane_index) {
  Lane& lane = batch_->lanes[lane_index];
  Plane& plane = window.group->planes[pass_.to()];
  const Word west_columns = lane.target.columns & (~Word{0} >> lane.shift);
  const Word east_columns = lane.target.columns & ~west_columns;
  const int west = west_tile_column(window) & 7;
  const int east = (west + 1) & 7;
  const Word west_tile = static_cast<Word>(west_columns != 0) << west;
  const Word east_tile = static_cast<Word>(east_columns != 0) << east;

  Word written = 0;
  Word needed = 0;
  for (int i = 0; i < window.strips; ++i) {
    const Word live = batch_->live[i][lane_index];
    const int start = tile_row_start(window.top + i);
    written |= (west_tile | east_tile) << start;
    needed |= (static_cast<Word>((live & west_columns) != 0) << west | static_cast<Word>((live & east_columns) != 0) << east)
              << start;
  }
  for_each_bit(needed & ~plane.present, [&](int tile) { store_.add_tile(member_, plane, tile); });
  plane.forget_memos(written);

  const Word writable = written & plane.present;
  auto& [west_waste, east_waste] = waste_[lane_index];
  for (int i = 0, count = batch_->strips; i < count; ++i) {
    const int strip = window.top + i;
    const int start = tile_row_start(strip);
    const Word tiles = i < window.strips ? writable >> start : 0;
    const std::array<Word*, 2> west_choice = {west_waste.data(), &plane.tiles[start + west]->rows[row_in_tile(strip)]};
    const std::array<Word*, 2> east_choice = {east_waste.data(), &plane.tiles[start + east]->rows[row_in_tile(strip)]};
    lane.sinks[i] = {west_choice[(tiles & west_tile) >> west], east_choice[(tiles & east_tile) >> east]};
  }
  return writable & ~needed;
}

void WindowBatch::mark_changes(const Window& window, std::size_t lane_index) {
  ChangeBoard& board = window.group->planes[pass_.to()].changes;
  const Word columns = batch_->lanes[lane_index].target.columns;
  BlockMasks found = {0, 0};
  for (int i = 0; i < window.strips; ++i) {
    const Word blocks = occupied_blocks((batch_->changed[i][lane_index] & columns) >> kHalo) << window.column;
    board.strips[window.top + i] |= blocks;
    found.columns |= blocks;
    found.rows |= static_cast<Word>(blocks != 0) << (window.top + i);
  }
  board.columns |= found.columns;
  board.rows |= found.rows;
  changes_[lane_index] = found;
}

void WindowBatch::add_tallies(const Window& window, std::size_t lane_index) {
  const Point origin = window.origin();
  for (int generation = 0; generation < pass_.generations; ++generation) {
    const kernel::LaneTallies& tallies = batch_->tallies[generation];
    const Word columns = tallies.columns[lane_index];
    if (columns == 0) continue;
    summaries_[generation].include(
        {tallies.population[lane_index],
         {origin.x + lowest_bit(columns), origin.y + static_cast<Coord>(tallies.first_row[lane_index]),
          origin.x + highest_bit(columns), origin.y + static_cast<Coord>(tallies.end_row[lane_index]) - 1}});
  }
}

}  // namespace tilelife::tiles
