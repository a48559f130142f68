#include "tiles/coasting/ship_finder.hpp"

#include "tiles/periodic/flood_fill.hpp"
#include "tiles/store/joins.hpp"

namespace tilelife::tiles {
namespace {

// A fuller group is cheap to step for what it holds, and seldom all ships.
constexpr int kMostTilesToSearch = 24;
// Closer ships take longer to keep apart than to step. A gun's stream is just within these.
constexpr std::size_t kMostShipsInTile = 10;
constexpr std::size_t kMostShipsInGroup = 96;
// A patch takes in every cell this near one of its own, so that a ship keeps its sparks.
constexpr Coord kPatchGap = 4;

constexpr std::uint64_t kCostOfGroup = 500;
constexpr std::uint64_t kCostOfPatch = 40'000;
constexpr std::uint64_t kCostOfPatchCell = 200;

constexpr Topology kOpenPlane;

void erase_ships(std::span<const Ship> ships, Point tile, TileRows& rows) {
  for (const Ship& ship : ships) {
    const Box box = ship.first().box().moved(Point{} - tile_box(tile).corner());
    for_each_bit(bit_range(box.top, box.bottom),
                 [&](int row) { rows[row] &= ~bit_range(box.left, box.right); });
  }
}

// The cluster that holds a live cell. One with other cells near its box is most likely part of a machine, and
// not worth running.
std::optional<Patch> patch_around(Point cell, const GroupStore& store) {
  const Point middle = {kTileSide / 2, kTileSide / 2};
  TileRows window;
  WrappedReader(store, kOpenPlane, store.front())
      .read(Box::at(cell - middle, kTileSide, kTileSide), cell.x - middle.x, window.data());
  std::array<Word, kTileSide + 4 * kPatchGap> padded_rows;
  Word* rows = &padded_rows[2 * kPatchGap];
  const auto read = [&](Coord y) { return y >= 0 && y < kTileSide ? window[y] : 0; };
  const auto [top, bottom] = flood_fill<kPatchGap>(middle, read, rows);
  const std::optional<Patch> patch =
      Patch::of(cell - middle + Point{0, top}, {rows + top, rows + bottom + 1});
  const Box near = patch ? patch->box().moved(middle - cell).grown(kPatchGap) : Box{};
  for (Coord y = near.top; y <= near.bottom; ++y) {
    if ((read(y) & ~rows[y] & bit_range(near.left, near.right)) != 0) return std::nullopt;
  }
  return patch;
}

}  // namespace

void find_ships(const GroupStore& store, const Group& group, const Rule& rule, Generation generation,
                FoundShips& found) {
  found.cost += kCostOfGroup;
  const Buffer& buffer = group.buffers[store.front()];
  const Word awake = tiles_under(dilate(buffer.changes.columns), dilate(buffer.changes.rows));
  if ((buffer.present & ~awake) != 0 || std::popcount(buffer.present) > kMostTilesToSearch) return;
  // A patch may reach into the next group, whose tiles must be up to date.
  if (std::ranges::any_of(group.neighbours, &Group::in_sheet)) return;

  std::vector<Ship> ships;
  for (Word tiles = buffer.present; tiles != 0; tiles &= tiles - 1) {
    const Point tile = group.tile_at(lowest_bit(tiles));
    TileRows rows = buffer.tiles[lowest_bit(tiles)]->rows;
    erase_ships(ships, tile, rows);
    const std::size_t most_ships = std::min(ships.size() + kMostShipsInTile, kMostShipsInGroup);
    for (int row = 0; row < kTileSide; ++row) {
      while (rows[row] != 0) {
        if (ships.size() == most_ships) return;
        found.cost += kCostOfPatch;
        const auto patch = patch_around(tile_box(tile).corner() + Point{lowest_bit(rows[row]), row}, store);
        if (!patch) return;
        std::optional<Ship> ship = Ship::follow(*patch, rule, generation);
        const Box reach = patch->box().grown(1);
        found.cost += kCostOfPatchCell * reach.width() * reach.height() *
                      (ship ? ship->period() : Ship::kLongestPeriod);
        if (!ship) return;
        erase_ships({&*ship, 1}, tile, rows);
        ships.push_back(std::move(*ship));
      }
    }
  }
  std::ranges::move(ships, std::back_inserter(found.ships));
}

}  // namespace tilelife::tiles
