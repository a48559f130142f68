#include "tiles/store/measure.hpp"

#include <span>

namespace tilelife::tiles {
namespace {

// Byte i of entry b is full if bit i of b is set.
constexpr auto kCellsOfBlocks = [] {
  std::array<Word, 256> cells{};
  for (unsigned blocks = 0; blocks < cells.size(); ++blocks) {
    for_each_bit(blocks, [&](int block) { cells[blocks] |= Word{0xff} << (block * kBlockSide); });
  }
  return cells;
}();

Summary summary_of(Point tile, const kernel::TileTally& tally) {
  if (tally.population == 0) return {};
  return {static_cast<std::uint64_t>(tally.population),
          box_of_masks(tile_box(tile).corner(), tally.columns, tally.rows)};
}

const Summary& summarise_tile(const kernel::Kernel& kernel, const Group& group, const Buffer& buffer,
                              int index) {
  const Tile& tile = *buffer.tiles[index];
  if (((buffer.summarised >> index) & 1) == 0) {
    tile.memo.summary = summarise_rows(kernel, group.tile_at(index), tile.rows);
    buffer.summarised |= Word{1} << index;
  }
  return tile.memo.summary;
}

// Adds to what the buffer remembers, if that is of none but these tiles.
const Summary& summarise_tiles(const kernel::Kernel& kernel, const Group& group, const Buffer& buffer,
                               Word tiles) {
  if ((buffer.summed & ~tiles) != 0) buffer.summed = 0;
  if (buffer.summed == 0) buffer.memo.summary = {};
  for_each_bit(tiles & ~buffer.summed,
               [&](int index) { buffer.memo.summary.include(summarise_tile(kernel, group, buffer, index)); });
  buffer.summed = tiles;
  return buffer.memo.summary;
}

}  // namespace

Summary summarise_rows(const kernel::Kernel& kernel, Point tile, const TileRows& rows) {
  constexpr Word kAll = ~Word{0};
  static constexpr std::array<Word, kernel::kTileStrips> kWholeStrips = {kAll, kAll, kAll, kAll,
                                                                         kAll, kAll, kAll, kAll};
  return summary_of(tile, kernel.tally_tile(rows.data(), kWholeStrips.data()));
}

const Summary& summarise(const kernel::Kernel& kernel, const Group& group, int buffer) {
  return summarise_tiles(kernel, group, group.buffers[buffer], group.buffers[buffer].present);
}

void add_summaries_except(const kernel::Kernel& kernel, const Group& group, const ChangeBoard& skipped,
                          std::array<Tally, 2>& by_buffer) {
  Word touched = 0;
  Word covered = 0;
  for_each_bit(occupied_bytes(skipped.rows), [&](int top) {
    Word any = 0;
    Word all = ~Word{0};
    for (const Word blocks : std::span(skipped.strips).subspan(top, kernel::kTileStrips)) {
      any |= blocks;
      all &= blocks;
    }
    touched |= occupied_eighths(any) << top;
    covered |= (occupied_eighths(~all) ^ 0xff) << top;
  });
  for (const int buffer : {0, 1}) {
    const Buffer& cells = group.buffers[buffer];
    by_buffer[buffer].summary.include(summarise_tiles(kernel, group, cells, cells.present & ~touched));
    for_each_bit(cells.present & touched & ~covered, [&](int index) {
      std::array<Word, kernel::kTileStrips> kept;
      for (int strip = 0; strip < kernel::kTileStrips; ++strip)
        kept[strip] = ~kCellsOfBlocks[(skipped.strips[(index & ~7) + strip] >> (index % 8 * 8)) & 0xff];
      by_buffer[buffer].summary.include(
          summary_of(group.tile_at(index), kernel.tally_tile(cells.tiles[index]->rows.data(), kept.data())));
    });
  }
}

std::uint64_t digest_square(Point corner, const TileRows& rows) {
  const std::uint64_t column = mix(static_cast<std::uint64_t>(tile_of(corner.x)));
  const auto top = static_cast<std::uint64_t>(corner.y);
  Word live_rows = 0;
  for (int row = 0; row < kTileSide; ++row) live_rows |= static_cast<Word>(rows[row] != 0) << row;
  std::uint64_t sum = 0;
  for_each_bit(live_rows,
               [&](int row) { sum += mix(mix(column ^ (top + static_cast<unsigned>(row))) ^ rows[row]); });
  return sum;
}

std::uint64_t digest(const Group& group, int buffer, Word tiles) {
  const Buffer& cells = group.buffers[buffer];
  const bool all = (cells.present & ~tiles) == 0;
  if (all && cells.all_digested) return cells.memo.digest;
  std::uint64_t sum = 0;
  for_each_bit(cells.present & tiles, [&](int index) {
    const Tile& tile = *cells.tiles[index];
    if (((cells.digested >> index) & 1) == 0)
      tile.memo.digest = digest_square(tile_box(group.tile_at(index)).corner(), tile.rows);
    sum += tile.memo.digest;
  });
  cells.digested |= cells.present & tiles;
  if (all) cells.memo.digest = sum;
  cells.all_digested = cells.all_digested || all;
  return sum;
}

}  // namespace tilelife::tiles
