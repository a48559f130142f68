#include "tiles/measure.hpp"

namespace tilelife::tiles {
namespace {

// Byte i of entry b is full if bit i of b is set.
constexpr auto kBlockCells = [] {
  std::array<Word, 256> cells{};
  for (unsigned blocks = 0; blocks < cells.size(); ++blocks) {
    for_each_bit(blocks, [&](int block) { cells[blocks] |= Word{0xff} << (block * kBlockSide); });
  }
  return cells;
}();

const Summary& summarise_tile(const kernel::Kernel& kernel, const Group& group, const Plane& plane,
                              int index) {
  const Tile& tile = *plane.tiles[index];
  if (((plane.summarised >> index) & 1) == 0) {
    tile.memo.summary = summarise_rows(kernel, group.tile_at(index), tile.rows);
    plane.summarised |= Word{1} << index;
  }
  return tile.memo.summary;
}

}  // namespace

Summary summarise_rows(const kernel::Kernel& kernel, Point tile, const TileRows& rows) {
  const kernel::TileTally tally = kernel.tally_tile(rows.data());
  if (tally.population == 0) return {};
  return {static_cast<std::uint64_t>(tally.population),
          box_of_masks(tile_box(tile).corner(), tally.columns, tally.rows)};
}

const Summary& summarise(const kernel::Kernel& kernel, const Group& group, int plane) {
  const Plane& cells = group.planes[plane];
  if (!cells.all_summarised) {
    Summary total;
    for_each_bit(cells.present,
                 [&](int index) { total.include(summarise_tile(kernel, group, cells, index)); });
    cells.memo.summary = total;
    cells.all_summarised = true;
  }
  return cells.memo.summary;
}

Summary summarise_except(const kernel::Kernel& kernel, const Group& group, int plane,
                         const ChangeBoard& skipped) {
  const Plane& cells = group.planes[plane];
  Summary total;
  for_each_bit(cells.present, [&](int index) {
    const Word* strips = &skipped.strips[index & ~7];
    const int shift = (index % 8) * 8;
    Word any = 0;
    Word all = 0xff;
    for (int strip = 0; strip < 8; ++strip) {
      any |= strips[strip] >> shift;
      all &= strips[strip] >> shift;
    }
    if ((any & 0xff) == 0) {
      total.include(summarise_tile(kernel, group, cells, index));
    } else if (all != 0xff) {
      alignas(64) TileRows rest;
      Word rest_cells = 0;
      for (int strip = 0; strip < 8; ++strip) {
        const Word kept = ~kBlockCells[(strips[strip] >> shift) & 0xff];
        for (int row = strip * kStripRows; row < (strip + 1) * kStripRows; ++row) {
          rest_cells |= rest[row] = cells.tiles[index]->rows[row] & kept;
        }
      }
      if (rest_cells != 0) total.include(summarise_rows(kernel, group.tile_at(index), rest));
    }
  });
  return total;
}

std::uint64_t digest_rows(Point tile, const TileRows& rows) {
  const std::uint64_t column = mix(static_cast<std::uint64_t>(tile.x));
  const auto top = static_cast<std::uint64_t>(tile.y * kTileSide);
  Word live_rows = 0;
  for (int row = 0; row < kTileSide; ++row) live_rows |= static_cast<Word>(rows[row] != 0) << row;
  std::uint64_t sum = 0;
  for_each_bit(live_rows,
               [&](int row) { sum += mix(mix(column ^ (top + static_cast<unsigned>(row))) ^ rows[row]); });
  return sum;
}

std::uint64_t digest(const Group& group, int plane) {
  const Plane& cells = group.planes[plane];
  if (!cells.all_digested) {
    cells.memo.digest = 0;
    for_each_bit(cells.present, [&](int index) {
      const Tile& tile = *cells.tiles[index];
      if (((cells.digested >> index) & 1) == 0)
        tile.memo.digest = digest_rows(group.tile_at(index), tile.rows);
      cells.memo.digest += tile.memo.digest;
    });
    cells.digested = cells.present;
    cells.all_digested = true;
  }
  return cells.memo.digest;
}

}  // namespace tilelife::tiles
