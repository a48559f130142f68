#include "driver/views/pages/clusters.hpp"

#include <map>

namespace tilelife::driver {
namespace {

constexpr Coord kClusterGap = 10;
constexpr Coord kObjectGap = 2;
// Each level of cutting looks at every tile, so a spiral may not make the levels endless.
constexpr int kDeepestCut = 24;

}  // namespace

TileRows with_cells_of(const CellSource* other, const TileView& view) {
  TileRows rows = *view.rows;
  if (other != nullptr) std::ranges::transform(rows, other->tile(view.tile), rows.begin(), std::bit_or());
  return rows;
}

Region::Region(const CellSource& pattern, const Box& clip, const CellSource* other) {
  pattern.for_each_band(clip, [&](std::span<const TileView> views) {
    for (const TileView& view : views) add(view.tile, with_cells_of(other, view), clip);
  });
  if (other == nullptr) return;
  const std::ptrdiff_t from_pattern = std::ssize(pieces_);
  other->for_each_band(clip, [&](std::span<const TileView> views) {
    for (const auto& [tile, rows] : views) {
      if (!std::ranges::binary_search(pieces_.begin(), pieces_.begin() + from_pattern, tile, std::less(),
                                      &Piece::tile))
        add(tile, *rows, clip);
    }
  });
  std::ranges::inplace_merge(pieces_, pieces_.begin() + from_pattern, std::less(), &Piece::tile);
}

void Region::add(Point tile, const TileRows& cells, const Box& clip) {
  Piece piece = {tile, 0, 0, 0};
  const TileRows rows = TileView{tile, &cells}.within(clip);
  for (int row = 0; row < kTileSide; ++row) {
    piece.columns |= rows[row];
    piece.rows |= static_cast<Word>(rows[row] != 0) << row;
    piece.population += static_cast<unsigned>(std::popcount(rows[row]));
  }
  if (piece.population != 0) add(piece);
}

void Region::add(const Piece& piece) {
  population_ += piece.population;
  bounds_.include(piece.bounds());
  pieces_.push_back(piece);
}

// The stretches of an axis that hold live cells, joined across gaps shorter than `least_gap`.
std::vector<Region::Span> Region::spans(Axis axis, Coord least_gap) const {
  std::map<Coord, Word> shadow;
  for (const Piece& piece : pieces_) {
    if (axis == Axis::kX) shadow[piece.tile.x] |= piece.columns;
    if (axis == Axis::kY) shadow[piece.tile.y] |= piece.rows;
  }
  std::vector<Span> found;
  for (const auto& entry : shadow) {
    for_each_bit(entry.second, [&](int bit) {
      const Coord at = entry.first * kTileSide + bit;
      if (found.empty() || at - found.back().last > least_gap) found.push_back({at, at});
      found.back().last = at;
    });
  }
  return found;
}

std::vector<Region> Region::cut(Axis axis, std::span<const Span> spans, const TileAt& tile_at) const {
  std::vector<Region> parts(spans.size());
  std::span<const Piece> pieces = pieces_;
  if (axis == Axis::kY) {
    const auto row_of = [](const Piece& piece) { return piece.tile.y; };
    pieces = {std::ranges::lower_bound(pieces, tiles::tile_of(spans.front().first), {}, row_of),
              std::ranges::upper_bound(pieces, tiles::tile_of(spans.back().last), {}, row_of)};
  }
  for (const Piece& piece : pieces) {
    const Coord start = (axis == Axis::kX ? piece.tile.x : piece.tile.y) * kTileSide;
    for (auto span = std::ranges::lower_bound(spans, start, {}, &Span::last);
         span != spans.end() && span->first < start + kTileSide; ++span) {
      const Box clip = axis == Axis::kX ? Box{span->first, bounds_.top, span->last, bounds_.bottom}
                                        : Box{bounds_.left, span->first, bounds_.right, span->last};
      Region& part = parts[span - spans.begin()];
      if (clip.contains(piece.bounds())) {
        part.add(piece);
      } else if (clip.meets(piece.bounds())) {
        part.add(piece.tile, tile_at(piece.tile), clip);
      }
    }
  }
  return parts;
}

void Region::collect_clusters(Region region, int depth, const TileAt& tile_at, std::vector<Region>& found) {
  for (const Axis axis : {Axis::kY, Axis::kX}) {
    if (const std::vector<Span> spans = region.spans(axis, kClusterGap);
        spans.size() > 1 && depth < kDeepestCut) {
      std::vector<Region> parts = std::exchange(region, {}).cut(axis, spans, tile_at);
      for (Region& part : parts) collect_clusters(std::move(part), depth + 1, tile_at, found);
      return;
    }
  }
  found.push_back(std::move(region));
}

std::vector<Region> Region::clusters(const TileAt& tile_at) && {
  std::vector<Region> found;
  collect_clusters(std::move(*this), 0, tile_at, found);
  std::ranges::sort(found, [](const Region& a, const Region& b) {
    return a.population_ != b.population_ ? a.population_ > b.population_
                                          : a.bounds_.corner() < b.bounds_.corner();
  });
  return found;
}

std::vector<Region::Span> Region::slices(Axis axis, Coord most) const {
  std::vector<Span> packed;
  for (Span span : spans(axis, kObjectGap)) {
    if (!packed.empty() && span.last - packed.back().first < most) {
      packed.back().last = span.last;
      continue;
    }
    for (; span.last - span.first >= most; span.first += most)
      packed.push_back({span.first, span.first + most - 1});
    packed.push_back(span);
  }
  return packed;
}

}  // namespace tilelife::driver
