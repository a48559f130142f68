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

void erase_box(TileRows& rows, const Box& box) {
  const Word columns = bit_range(box.left, box.right);
  for_each_bit(bit_range(box.top, box.bottom), [&](int row) { rows[row] &= ~columns; });
}

}  // namespace

void ShipFinder::search(const Group& group) {
  cost_ += kCostOfGroup;
  const Buffer& buffer = group.buffers[buffer_];
  const Word awake = tiles_under(dilate(buffer.changes.columns), dilate(buffer.changes.rows));
  if ((buffer.present & ~awake) != 0 || std::popcount(buffer.present) > kMostTilesToSearch) return;
  // A patch may reach into the next group, whose tiles must be up to date.
  if (std::ranges::any_of(group.neighbours, &Group::in_sheet)) return;

  claimed_.clear();
  bool all_ships = true;
  for_each_bit(buffer.present, [&](int index) {
    all_ships = all_ships && search_tile(group.tile_at(index), buffer.tiles[index]->rows);
  });
  if (!all_ships) ships_.erase(ships_.end() - std::ssize(claimed_), ships_.end());
}

bool ShipFinder::search_tile(Point tile, TileRows rows) {
  const Point corner = tile_box(tile).corner();
  for (const Box& box : claimed_) erase_box(rows, box.moved(Point{} - corner));
  const std::size_t most_ships = std::min(claimed_.size() + kMostShipsInTile, kMostShipsInGroup);
  for (int row = 0; row < kTileSide; ++row) {
    while (rows[row] != 0) {
      if (claimed_.size() == most_ships) return false;
      cost_ += kCostOfPatch;
      const std::optional<Patch> patch = patch_around(corner + Point{lowest_bit(rows[row]), row});
      if (!patch) return false;
      std::optional<Ship> ship = Ship::follow(*patch, rule_, generation_);
      const Box reach = patch->box().grown(1);
      cost_ += kCostOfPatchCell * static_cast<std::uint64_t>(reach.width() * reach.height() *
                                                             (ship ? ship->period() : Ship::kLongestPeriod));
      if (!ship) return false;
      ships_.push_back(std::move(*ship));
      claimed_.push_back(patch->box());
      erase_box(rows, patch->box().moved(Point{} - corner));
    }
  }
  return true;
}

// The cluster that holds a live cell. One with other cells near its box is most likely part of a machine, and
// not worth running.
std::optional<Patch> ShipFinder::patch_around(Point cell) const {
  const Point middle = {kTileSide / 2, kTileSide / 2};
  TileRows window;
  WrappedReader(store_, rule_.topology(), buffer_)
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

}  // namespace tilelife::tiles
