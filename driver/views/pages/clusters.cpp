#include "driver/views/pages/clusters.hpp"

#include <map>

namespace tilelife::driver {
namespace {

constexpr Coord kClusterGap = 10;
constexpr Coord kObjectGap = 2;
// Each level of cutting looks at every tile, so a spiral may not make the levels endless.
constexpr int kDeepestCut = 24;

}  // namespace

Region::Region(std::span<const TileView> views, const Box& clip) {
  for (const TileView& view : views) add(view, clip);
}

void Region::add(const TileView& view, const Box& clip) {
  const Box whole = tiles::tile_box(view.tile);
  const Box part = whole.overlap(clip).moved(Point{} - whole.corner());
  if (part.empty()) return;
  Piece piece = {view, 0, 0};
  const Word wanted = tiles::bit_range(part.left, part.right);
  for (Coord row = part.top; row <= part.bottom; ++row) {
    const Word cells = (*view.rows)[row] & wanted;
    piece.columns |= cells;
    piece.rows |= static_cast<Word>(cells != 0) << row;
    population_ += static_cast<unsigned>(std::popcount(cells));
  }
  if (piece.columns == 0) return;
  bounds_.include(tiles::box_of_masks(whole.corner(), piece.columns, piece.rows));
  pieces_.push_back(piece);
}

// The stretches of an axis that hold live cells, joined across gaps shorter than `least_gap`.
std::vector<Region::Span> Region::spans(Axis axis, Coord least_gap) const {
  std::map<Coord, Word> shadow;
  for (const Piece& piece : pieces_) {
    if (axis == Axis::kX) shadow[piece.view.tile.x] |= piece.columns;
    if (axis == Axis::kY) shadow[piece.view.tile.y] |= piece.rows;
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

std::vector<Region> Region::cut(Axis axis, std::span<const Span> spans) const {
  std::vector<Region> parts(spans.size());
  for (const Piece& piece : pieces_) {
    const Coord start = (axis == Axis::kX ? piece.view.tile.x : piece.view.tile.y) * kTileSide;
    for (auto span = std::ranges::lower_bound(spans, start, {}, &Span::last);
         span != spans.end() && span->first < start + kTileSide; ++span) {
      const Box clip = axis == Axis::kX ? Box{span->first, bounds_.top, span->last, bounds_.bottom}
                                        : Box{bounds_.left, span->first, bounds_.right, span->last};
      parts[span - spans.begin()].add(piece.view, clip);
    }
  }
  std::erase_if(parts, [](const Region& part) { return part.population_ == 0; });
  return parts;
}

void Region::collect_clusters(int depth, std::vector<Region>& found) const {
  for (const Axis axis : {Axis::kY, Axis::kX}) {
    if (const std::vector<Span> parts = spans(axis, kClusterGap); parts.size() > 1 && depth < kDeepestCut) {
      for (const Region& part : cut(axis, parts)) part.collect_clusters(depth + 1, found);
      return;
    }
  }
  found.push_back(*this);
}

std::vector<Region> Region::clusters() const {
  std::vector<Region> found;
  collect_clusters(0, found);
  std::ranges::sort(found, [](const Region& a, const Region& b) {
    return a.population_ != b.population_ ? a.population_ > b.population_
                                          : a.bounds_.corner() < b.bounds_.corner();
  });
  return found;
}

std::vector<Region> Region::slices(Axis axis, Coord most) const {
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
  return cut(axis, packed);
}

}  // namespace tilelife::driver
