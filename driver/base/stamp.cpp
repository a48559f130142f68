#include "driver/base/stamp.hpp"

namespace tilelife::driver {
namespace {

// For each power of two, the bits whose position lacks it.
constexpr std::pair<int, Word> kHalves[] = {{32, 0x00000000ffffffff}, {16, 0x0000ffff0000ffff},
                                            {8, 0x00ff00ff00ff00ff},  {4, 0x0f0f0f0f0f0f0f0f},
                                            {2, 0x3333333333333333},  {1, 0x5555555555555555}};

// Exchanges the off-diagonal quarters of the square, then of each quarter, and so on.
void transpose(TileRows& rows) {
  for (const auto& [size, west_half] : kHalves) {
    for (int row = 0; row < kTileSide; row = (row + size + 1) & ~size) {
      const Word difference = ((rows[row] >> size) ^ rows[row + size]) & west_half;
      rows[row] ^= difference << size;
      rows[row + size] ^= difference;
    }
  }
}

void mirror_x(TileRows& rows) {
  for (const auto& [size, west_half] : kHalves) {
    for (Word& row : rows) row = ((row & west_half) << size) | ((row >> size) & west_half);
  }
}

// The four tiles that 64x64 cells at `corner` may lie in, with their shares.
std::array<std::pair<Point, TileRows>, 4> split_among_tiles(Point corner, const TileRows& rows) {
  const int dx = tiles::within_tile(corner.x);
  const int dy = tiles::within_tile(corner.y);
  std::array<std::pair<Point, TileRows>, 4> quarters{};
  for (int i = 0; i < 4; ++i)
    quarters[i].first = {tiles::tile_of(corner.x) + i % 2, tiles::tile_of(corner.y) + i / 2};
  for (int row = 0; row < kTileSide; ++row) {
    const int west = row + dy < kTileSide ? 0 : 2;
    quarters[west].second[(row + dy) % kTileSide] = rows[row] << dx;
    quarters[west + 1].second[(row + dy) % kTileSide] = rows[row] >> 1 >> (kTileSide - 1 - dx);
  }
  return quarters;
}

}  // namespace

void Orientation::apply(TileRows& rows) const {
  if (transposed) transpose(rows);
  if (mirrored_x) mirror_x(rows);
  if (mirrored_y) std::ranges::reverse(rows);
}

void add_bits(Universe& universe, Point start, Word cells) {
  const int shift = tiles::within_tile(start.x);
  universe.add_word(tiles::tile_of(start.x), start.y, cells << shift);
  if (shift != 0) universe.add_word(tiles::tile_of(start.x) + 1, start.y, cells >> (kTileSide - shift));
}

void add_square(Universe& universe, Point corner, const TileRows& rows) {
  for (const auto& [tile, part] : split_among_tiles(corner, rows)) universe.add_tile(tile, part);
}

Stamp::Stamp(const Universe& universe)
    : width_(universe.summary().bounds.width()), height_(universe.summary().bounds.height()) {
  const Point origin = universe.summary().bounds.corner();
  const std::vector<TileView> views = universe.tiles();
  squares_.reserve(views.size());
  for (const auto& [tile, rows] : views) squares_.push_back({tiles::tile_box(tile).corner() - origin, *rows});
}

Stamp Stamp::turned(Orientation orientation) const {
  Stamp result = *this;
  if (orientation.transposed) std::swap(result.width_, result.height_);
  for (auto& [corner, rows] : result.squares_) {
    corner = orientation.apply(Box::at(corner, kTileSide, kTileSide), width_, height_).corner();
    orientation.apply(rows);
  }
  return result;
}

void Stamp::put(Universe& universe, Point corner) const {
  for (const Square& square : squares_) add_square(universe, corner + square.corner, square.rows);
}

bool Stamp::lives_in(const Universe& universe, Point corner) const {
  for (const Square& square : squares_) {
    for (const auto& [tile, part] : split_among_tiles(corner + square.corner, square.rows)) {
      const auto is_within = [](Word cells, Word live) { return (cells & ~live) == 0; };
      if (!std::ranges::equal(part, universe.tile(tile), is_within)) return false;
    }
  }
  return true;
}

}  // namespace tilelife::driver
