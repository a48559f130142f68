#include "driver/tasks/ranks/part.hpp"

#include <map>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/packing.hpp"
#include "driver/support/row_scan.hpp"
#include "driver/support/system/console.hpp"
#include "driver/tasks/bench/workloads.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "tiles/store/measure.hpp"

namespace tilelife::driver {
namespace {

using tiles::BlockMasks;
using tiles::Group;

// A rank that stopped by itself would be left at another generation than the rest, so rank 0 keeps the
// limits, between steps.
tiles::EngineOptions without_limits(tiles::EngineOptions options) {
  options.memory_limit = tiles::EngineOptions().memory_limit;
  options.interrupt = {};
  return options;
}

Word tiles_within(const Group& group, int buffer, const Box& rows) {
  return rows.empty()
             ? 0
             : group.buffers[buffer].present & tiles::tiles_under(~Word{0}, BlockMasks::of(group, rows).rows);
}

// A sheet's tiles may lie in either buffer, and all count as full.
Word tiles_held(const Group& group, int front, const Box& rows) {
  return tiles_within(group, front, rows) | (group.in_sheet ? tiles_within(group, front ^ 1, rows) : 0);
}

// Every tile takes memory, and one that is awake takes time too.
std::uint64_t weight_of(Word tiles, const tiles::ChangeBoard& changes) {
  return std::popcount(tiles) + 2 * std::popcount(tiles & tiles::tiles_under(changes.columns, changes.rows));
}

std::vector<Box> common_rows(const Box& band, std::vector<Box> boxes) {
  for (Box& box : boxes) box = box.overlap(band);
  std::erase_if(boxes, [](const Box& box) { return box.empty(); });
  return boxes;
}

}  // namespace

Box bins_meeting(const Box& box, Size bin, const Box& band) {
  const Box part = box.overlap(band);
  if (part.empty()) return {};
  const Coord last_top = part.bottom - (part.bottom - box.top) % bin.height;
  return {box.left, part.top - (part.top - box.top) % bin.height, box.right,
          last_top + std::min(box.bottom - last_top, bin.height - 1)};
}

Part::Part(Link& link, const tiles::EngineOptions& options)
    : link_(link), memory_limit_(options.memory_limit), engine_(without_limits(options)) {}

TileMap& Part::map_to_edit() {
  forget_own_tiles();
  return engine_.landed();
}

// Its marks are true, but a sheet's tiles may be as they were when last read.
const tiles::GroupStore& Part::recent_store() const {
  if (!engine_.has_sheets()) engine_.prepare_to_be_read();
  return engine_.store();
}

Load Part::set_rule(const std::string& table, const tiles::Topology& grid) {
  forget_own_tiles();
  engine_.set_rule(parse_rule(table).on(grid));
  return load();
}

Load Part::make_soup(const Box& box, double density, std::uint64_t seed, std::uint64_t index,
                     Symmetry symmetry) {
  draw_soup({{box.width(), box.height()}, density, seed, index, symmetry}, box.corner(), band(),
            map_to_edit());
  return load();
}

Load Part::make_copies(const std::string& workload, Size copies) {
  draw_copies(*workload_on_torus(workload), copies, band(), map_to_edit());
  start_threads(engine_.threads());
  return load();
}

std::uint64_t Part::fold_copies(const std::string& workload) {
  return folded_digest(*workload_on_torus(workload), own_tiles_in_rows_of(tiles::kWholePlane),
                       engine_.threads());
}

Load Part::add(const std::vector<TileRecord>& records) {
  TileMap& map = map_to_edit();
  for (const auto& [tile, rows] : records) map.add_tile(tile, rows);
  return load();
}

// With the same cuts, this renews the halos.
Load Part::recut(const Cuts& cuts) {
  const Stopwatch stopwatch;
  forget_own_tiles();
  const tiles::Topology& grid = engine_.rule().topology();
  const int self = link_.rank();
  for (int other = 0; other < cuts.busy_ranks(); ++other) {
    const std::vector<Box> wanted = common_rows(band(), cuts.held_by(other, grid));
    if (other == self || wanted.empty()) continue;
    std::vector<TileRecord> records;
    for (const Box& rows : wanted) {
      for (const auto& [tile, cells] : engine_.read_rows(rows)) records.push_back({tile, *cells});
    }
    work_.bytes_sent += records.size() * sizeof(TileRecord);
    link_.post(other, Link::Channel::kTiles, pack(records));
  }

  const std::vector<Box> held = cuts.held_by(self, grid);
  Coord next_row = tiles::tile_of(tiles::kWholePlane.top);
  std::vector<Box> replaced;
  const auto replace_down_to = [&](Coord row) {
    if (const Box rows = rows_of_tiles(next_row, row); !rows.empty()) replaced.push_back(rows);
  };
  for (const Box& kept : common_rows(band(), held)) {
    replace_down_to(tiles::tile_of(kept.top) - 1);
    next_row = tiles::tile_of(kept.bottom) + 1;
  }
  replace_down_to(tiles::tile_of(tiles::kWholePlane.bottom));

  std::vector<TileRecord> received;
  for (int other = 0; other < cuts_.busy_ranks(); ++other) {
    if (other == self || common_rows(cuts_.band(other), held).empty()) continue;
    const auto records = unpack<std::vector<TileRecord>>(link_.receive(other, Link::Channel::kTiles));
    received.insert(received.end(), records.begin(), records.end());
  }
  engine_.replace_rows(replaced, received);
  link_.flush();
  cuts_ = cuts;
  work_.exchanging += std::chrono::duration<double>(stopwatch.seconds());
  return load();
}

StepAnswer Part::step(const StepOrder& order) {
  if (order.renews_halos) recut(cuts_);
  forget_own_tiles();
  if (engine_.generation() != order.from) map_to_edit().set_generation(order.from);
  const Stopwatch stopwatch;
  // Only windows can tell that the band sleeps, and the errors in its halo might keep it in a sheet for ever.
  // To look into a sheet costs as much as many generations.
  constexpr int kStepsBetweenLooks = 16;
  if (!engine_.has_sheets() || ++steps_in_sheets_ % kStepsBetweenLooks == 0) {
    const tiles::Summary summary = measure(false).summary;
    const bool may_be_asleep = std::exchange(last_summary_, summary) == summary;
    engine_.use_sheets(may_be_asleep ? tiles::SheetUse::kNowhere : tiles::SheetUse::kWhereFaster);
  }
  tiles::Stop stop = tiles::Stop::kArrived;
  std::vector<tiles::Tally> figures;
  while (engine_.generation() < order.goal && stop == tiles::Stop::kArrived) {
    stop = engine_.advance_to(order.tells_figures ? engine_.generation() + 1 : order.goal, {});
    if (order.tells_figures) figures.push_back(measure(order.tells_digests));
  }
  work_.stepping += std::chrono::duration<double>(stopwatch.seconds());
  return {load(), engine_.generation(), stop, is_asleep(), figures};
}

// If this holds on every rank, the change boards promise that the whole pattern has period 2.
bool Part::is_asleep() const {
  const tiles::GroupStore& store = recent_store();
  const std::vector<Box> near =
      cuts_.surroundings(link_.rank(), tiles::kBlockSide, engine_.rule().topology());
  Word changes = 0;
  store.for_each_group([&](const Group& group) {
    for (const Box& rows : near)
      changes |= group.buffers[store.front()].changes.rows & BlockMasks::of(group, rows).rows;
  });
  return changes == 0;
}

Load Part::load() const {
  const tiles::GroupStore& store = recent_store();
  const Box own = band();
  Load load = work_;
  double held = 0;
  store.for_each_group([&](const Group& group) {
    const Word tiles = tiles_held(group, store.front(), own);
    held += std::popcount(tiles_held(group, store.front(), tiles::kWholePlane));
    load.tiles += std::popcount(tiles);
    load.weight += weight_of(tiles, group.buffers[store.front()].changes);
    if (tiles != 0 && !tiles::kWholePlane.contains(group.box().grown(1)))
      load.is_near_the_end_of_the_plane = true;
  });
  if (const tiles::Topology& grid = engine_.rule().topology();
      engine_.rule().fills_empty_space() && !own.empty())
    held = static_cast<double>(divide_up(grid.width, kTileSide)) *
           static_cast<double>(divide_up(grid.height, kTileSide));
  load.memory_share = TileMap::bytes_to_step(held, static_cast<double>(store.group_count())) /
                      static_cast<double>(memory_limit_);
  load.cell_updates = engine_.work_done().cell_updates;
  load.stepping_on_all_threads = engine_.work_done().shared_time;
  return load;
}

std::vector<RowWeight> Part::weigh_rows() {
  const tiles::GroupStore& store = recent_store();
  const Box own = band();
  std::map<Coord, std::uint64_t> weights;
  store.for_each_group([&](const Group& group) {
    const Word tiles = tiles_held(group, store.front(), own);
    for_each_bit(tiles::occupied_bytes(tiles), [&](int first) {
      weights[group.tile_at(first).y] +=
          weight_of(tiles & Word{0xff} << first, group.buffers[store.front()].changes);
    });
  });
  std::vector<RowWeight> rows;
  rows.reserve(weights.size());
  for (const auto& [row, weight] : weights) rows.push_back({row, weight});
  return rows;
}

tiles::Tally Part::measure(bool with_digest) {
  engine_.prepare_to_be_read();
  const tiles::GroupStore& store = engine_.store();
  const kernel::Kernel& kernel = *engine_.options().kernel;
  const Box own = band();
  const auto tally = [&](const Group& group) {
    const tiles::Buffer& buffer = group.buffers[store.front()];
    const Word tiles = tiles_within(group, store.front(), own);
    tiles::Tally part = {.digest = with_digest ? tiles::digest(group, store.front(), tiles) : 0};
    if (tiles == buffer.present) {
      part.summary = tiles::summarise(kernel, group, store.front());
      return part;
    }
    for_each_bit(tiles, [&](int index) {
      part.summary.include(tiles::summarise_rows(kernel, group.tile_at(index), buffer.tiles[index]->rows));
    });
    return part;
  };
  return store.reduce<tiles::Tally>(
      store.tile_count() * tiles::kTimeToTallyTile, tally,
      [](tiles::Tally& total, const tiles::Tally& part) { total.include(part); });
}

std::span<const TileView> Part::own_tiles_in_rows_of(const Box& box) {
  if (own_tiles_.empty() && !band().empty()) own_tiles_ = engine_.tiles_in(band());
  return tiles_in_rows(own_tiles_, box.top, box.bottom);
}

Band Part::fetch(const Box& box) {
  constexpr std::size_t kEnoughTiles = 1024;
  Band found = {.last_row = tiles::tile_of(std::min(box.bottom, band().bottom))};
  for (const auto& [tile, rows] : own_tiles_in_rows_of(box)) {
    if (found.tiles.size() >= kEnoughTiles && tile.y != found.tiles.back().tile.y) {
      found.last_row = tile.y - 1;
      break;
    }
    if (box.meets(tiles::tile_box(tile))) found.tiles.push_back({tile, *rows});
  }
  return found;
}

std::vector<std::uint64_t> Part::count(const Box& box, Size bin) {
  const Box bins = bins_meeting(box, bin, band());
  if (bins.empty()) return {};
  DensityMap map(bins, bin);
  map.add(own_tiles_in_rows_of(bins), engine_.threads());
  return {map.counts().begin(), map.counts().end()};
}

}  // namespace tilelife::driver
