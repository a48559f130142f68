#include "driver/views/pages/clusters.hpp"

#include <map>
#include "driver/support/row_scan.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kClusterGap = 10;
constexpr Coord kObjectGap = 2;
// Each level of cutting looks at every tile, so a spiral may not make the levels endless.
constexpr int kDeepestCut = 24;

}  // namespace

Region::Region(const Scene& scene, const Box& clip) {
  scene.pattern.for_each_band(clip, [&](std::span<const TileView> views) {
    const std::size_t first = parts_.size();
    parts_.resize(first + views.size());
    scene.for_each_index(views.size(), views.size(), [&](std::size_t i) {
      parts_[first + i] = part_of_tile(views[i].tile, scene.marks_in(views[i]), clip);
    });
  });
  std::erase_if(parts_, [](const TilePart& part) { return part.population == 0; });
  for (const TilePart& part : parts_) {
    population_ += part.population;
    bounds_.include(part.bounds());
  }
  if (scene.earlier == nullptr) return;
  const std::ptrdiff_t from_pattern = std::ssize(parts_);
  for_each_tile(*scene.earlier, clip, [&](const TileView& view) {
    if (!std::ranges::binary_search(parts_.begin(), parts_.begin() + from_pattern, view.tile, std::less(),
                                    &TilePart::tile))
      add(part_of_tile(view.tile, *view.rows, clip));
  });
  std::ranges::inplace_merge(parts_, parts_.begin() + from_pattern, std::less(), &TilePart::tile);
}

Region::TilePart Region::part_of_tile(Point tile, const TileRows& cells, const Box& clip) {
  TilePart part = {tile, 0, 0, 0};
  const TileRows rows = TileView{tile, &cells}.within(clip);
  for (int row = 0; row < kTileSide; ++row) {
    part.columns |= rows[row];
    part.rows |= static_cast<Word>(rows[row] != 0) << row;
    part.population += static_cast<unsigned>(std::popcount(rows[row]));
  }
  return part;
}

void Region::add(const TilePart& part) {
  if (part.population == 0) return;
  population_ += part.population;
  bounds_.include(part.bounds());
  parts_.push_back(part);
}

// The stretches of an axis that hold live cells, joined across gaps shorter than `least_gap`.
std::vector<Region::Span> Region::spans(Axis axis, Coord least_gap) const {
  std::map<Coord, Word> shadow;
  for (const TilePart& part : parts_) {
    if (axis == Axis::kX) shadow[part.tile.x] |= part.columns;
    if (axis == Axis::kY) shadow[part.tile.y] |= part.rows;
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

std::vector<Region> Region::cut(Axis axis, std::span<const Span> spans, const Scene& scene) const {
  std::vector<Region> regions(spans.size());
  std::span<const TilePart> parts = parts_;
  if (axis == Axis::kY) {
    const auto row_of = [](const TilePart& part) { return part.tile.y; };
    parts = {std::ranges::lower_bound(parts, tiles::tile_of(spans.front().first), {}, row_of),
             std::ranges::upper_bound(parts, tiles::tile_of(spans.back().last), {}, row_of)};
  }
  for (const TilePart& part : parts) {
    const Coord start = (axis == Axis::kX ? part.tile.x : part.tile.y) * kTileSide;
    for (auto span = std::ranges::lower_bound(spans, start, {}, &Span::last);
         span != spans.end() && span->first < start + kTileSide; ++span) {
      const Box clip = axis == Axis::kX ? Box{span->first, bounds_.top, span->last, bounds_.bottom}
                                        : Box{bounds_.left, span->first, bounds_.right, span->last};
      Region& region = regions[span - spans.begin()];
      if (clip.contains(part.bounds())) {
        region.add(part);
      } else if (clip.meets(part.bounds())) {
        region.add(
            part_of_tile(part.tile, scene.marks_in({part.tile, &scene.pattern.tile(part.tile)}), clip));
      }
    }
  }
  return regions;
}

void Region::collect_clusters(Region region, int depth, const Scene& scene, std::vector<Region>& found) {
  for (const Axis axis : {Axis::kY, Axis::kX}) {
    if (const std::vector<Span> spans = region.spans(axis, kClusterGap);
        spans.size() > 1 && depth < kDeepestCut) {
      std::vector<Region> regions = std::exchange(region, {}).cut(axis, spans, scene);
      for (Region& smaller : regions) collect_clusters(std::move(smaller), depth + 1, scene, found);
      return;
    }
  }
  found.push_back(std::move(region));
}

std::vector<Region> Region::clusters(const Scene& scene) && {
  std::vector<Region> found;
  collect_clusters(std::move(*this), 0, scene, found);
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
