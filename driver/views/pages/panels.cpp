#include "driver/views/pages/panels.hpp"

#include <fmt/format.h>

#include <map>

#include "driver/support/row_scan.hpp"

namespace tilelife::driver {
namespace {

enum class Axis { kX, kY };
struct Stretch {
  Coord first;
  Coord last;
};

// A tile's marked cells inside some rectangle: their number, and the columns and rows in which they lie.
struct TileOutline {
  Point tile;
  Word columns = 0;
  Word rows = 0;
  unsigned population = 0;

  static TileOutline of(Point tile, const TileRows& all_cells, const Box& clip) {
    TileOutline outline = {tile};
    for (int row = 0; const Word cells : TileView{tile, &all_cells}.within(clip)) {
      outline.columns |= cells;
      outline.rows |= static_cast<Word>(cells != 0) << row++;
      outline.population += std::popcount(cells);
    }
    return outline;
  }
  [[nodiscard]] Box bounds() const {
    return tiles::box_of_masks(tiles::tile_box(tile).corner(), columns, rows);
  }
};

// The marked cells inside some rectangle. It keeps only their outline, and looks at a tile again to cut
// through it.
struct Region {
  std::vector<TileOutline> parts;  // in reading order
  Box bounds;                      // tight around the cells
  std::uint64_t population = 0;

  void add(const TileOutline& part) {
    if (part.population == 0) return;
    population += part.population;
    bounds.include(part.bounds());
    parts.push_back(part);
  }

  // The stretches of an axis that hold cells, joined across gaps shorter than `least_gap`.
  [[nodiscard]] std::vector<Stretch> stretches(Axis axis, Coord least_gap) const {
    std::map<Coord, Word> shadow;
    for (const TileOutline& part : parts) {
      if (axis == Axis::kX) shadow[part.tile.x] |= part.columns;
      if (axis == Axis::kY) shadow[part.tile.y] |= part.rows;
    }
    std::vector<Stretch> found;
    for (const auto& entry : shadow) {
      for_each_bit(entry.second, [&](int bit) {
        const Coord at = entry.first * kTileSide + bit;
        if (found.empty() || at - found.back().last > least_gap) found.push_back({at, at});
        found.back().last = at;
      });
    }
    return found;
  }

  // Slices no longer than `most` along an axis, which end between objects where that is possible.
  [[nodiscard]] std::vector<Stretch> slices(Axis axis, Coord most) const {
    constexpr Coord kObjectGap = 2;
    std::vector<Stretch> packed;
    for (Stretch next : stretches(axis, kObjectGap)) {
      if (!packed.empty() && next.last - packed.back().first < most) {
        packed.back().last = next.last;
        continue;
      }
      for (; next.last - next.first >= most; next.first += most)
        packed.push_back({next.first, next.first + most - 1});
      packed.push_back(next);
    }
    return packed;
  }

  // The cells of each stretch. There must be at least one, and they must be in order.
  [[nodiscard]] std::vector<Region> cut(Axis axis, std::span<const Stretch> kept, const Scene& scene) const {
    std::vector<Region> regions(kept.size());
    std::span<const TileOutline> near = parts;
    if (axis == Axis::kY) {
      const auto row_of = [](const TileOutline& part) { return part.tile.y; };
      near = {std::ranges::lower_bound(near, tiles::tile_of(kept.front().first), {}, row_of),
              std::ranges::upper_bound(near, tiles::tile_of(kept.back().last), {}, row_of)};
    }
    for (const TileOutline& part : near) {
      const Coord start = (axis == Axis::kX ? part.tile.x : part.tile.y) * kTileSide;
      for (auto at = std::ranges::lower_bound(kept, start, {}, &Stretch::last);
           at != kept.end() && at->first < start + kTileSide; ++at) {
        const Box clip = axis == Axis::kX ? Box{at->first, bounds.top, at->last, bounds.bottom}
                                          : Box{bounds.left, at->first, bounds.right, at->last};
        Region& region = regions[at - kept.begin()];
        if (clip.contains(part.bounds())) {
          region.add(part);
        } else if (clip.meets(part.bounds())) {
          region.add(
              TileOutline::of(part.tile, scene.marks_in({part.tile, &scene.pattern.tile(part.tile)}), clip));
        }
      }
    }
    return regions;
  }
};

Region region_in(const Scene& scene, const Box& clip) {
  Region region;
  scene.pattern.for_each_band(clip, [&](std::span<const TileView> views) {
    std::vector<TileOutline> band(views.size());
    scene.for_each_index(views.size(), views.size(), [&](std::size_t i) {
      band[i] = TileOutline::of(views[i].tile, scene.marks_in(views[i]), clip);
    });
    if (region.parts.empty()) region.parts.reserve(band.size());
    for (const TileOutline& part : band) region.add(part);
  });
  if (scene.earlier == nullptr) return region;
  // Some tiles have only deaths.
  std::vector<TileOutline>& parts = region.parts;
  const std::ptrdiff_t listed = std::ssize(parts);
  for_each_tile(*scene.earlier, clip, [&](const TileView& view) {
    if (!std::ranges::binary_search(std::span(parts).first(listed), view.tile, std::less(),
                                    &TileOutline::tile))
      region.add(TileOutline::of(view.tile, *view.rows, clip));
  });
  std::ranges::inplace_merge(parts, parts.begin() + listed, std::less(), &TileOutline::tile);
  return region;
}

// Clusters are what is left when a region has been cut wherever a wide lane of dead cells runs right across
// it. Their boxes do not overlap.
void collect_clusters(Region region, const Scene& scene, std::vector<Region>& found, int depth = 0) {
  constexpr Coord kClusterGap = 10;
  // Each level of cutting looks at every tile, so a spiral may not make the levels endless.
  constexpr int kDeepestCut = 24;
  for (const Axis axis : {Axis::kY, Axis::kX}) {
    const std::vector<Stretch> stretches = region.stretches(axis, kClusterGap);
    if (stretches.size() <= 1 || depth == kDeepestCut) continue;
    std::vector<Region> regions = std::exchange(region, {}).cut(axis, stretches, scene);
    for (Region& smaller : regions) collect_clusters(std::move(smaller), scene, found, depth + 1);
    return;
  }
  found.push_back(std::move(region));
}

// Sets panels side by side, a row at a time, until the lines run out.
struct PanelSetter {
  Scene scene;
  Paper& paper;
  Coord lines_left;
  std::string_view introduction;  // until it has been printed
  PanelRow row;
  std::uint64_t population_drawn = 0;

  [[nodiscard]] Size largest_panel() const {
    constexpr Coord kLinesAbove = 3;
    return {paper.size().width, paper.size().height - kLinesAbove};
  }

  // False if there is no room for it.
  bool add(const Box& box, std::string_view note = "") {
    const auto page_width = static_cast<std::size_t>(paper.size().width);
    const std::vector<std::string> caption =
        wrap(fmt::format("{},{}{}", box.left, box.top, note), page_width);
    auto width = static_cast<std::size_t>(box.width());
    for (const std::string& line : caption) width = std::max(width, line.size());
    if (row.next_column + width > page_width) finish_row();
    if (std::ssize(wrap(introduction, page_width)) + std::ssize(caption) + box.height() + 1 > lines_left)
      return false;
    population_drawn += row.add(caption, scene, box, width);
    return true;
  }

  void finish_row() {
    if (row.lines.empty()) return;
    std::vector<std::string> lines = wrap(std::exchange(introduction, ""), paper.size().width);
    std::ranges::move(std::exchange(row, {}).lines, std::back_inserter(lines));
    paper.begin_block(lines);
    lines_left -= std::ssize(lines) + 1;
  }
};

// False if any of it was left out.
bool add_cluster(const Region& cluster, PanelSetter& setter) {
  const Scene& scene = setter.scene;
  const Size largest_panel = setter.largest_panel();
  const Box& box = cluster.bounds;
  if (box.width() <= largest_panel.width && box.height() <= largest_panel.height) return setter.add(box);
  // If only some of it can be shown, its busiest part says more than its outskirts.
  const bool too_large = static_cast<Population>(box.width()) * box.height() >
                         static_cast<Population>(std::max<Coord>(setter.lines_left, 0)) * largest_panel.width;
  const auto put_busiest_first = [&](auto& slices, std::size_t tiles_to_read, const auto& population_of) {
    if (!too_large) return;
    std::vector<std::uint64_t> populations(slices.size());
    scene.for_each_index(slices.size(), tiles_to_read,
                         [&](std::size_t i) { populations[i] = population_of(slices[i]); });
    std::rotate(slices.begin(),
                slices.begin() + (std::ranges::max_element(populations) - populations.begin()), slices.end());
  };
  // Each thread cuts one band at a time, as all of them would take twice the memory of the cluster.
  const auto band_of = [&](Stretch rows) { return std::move(cluster.cut(Axis::kY, {&rows, 1}, scene)[0]); };
  std::vector<Stretch> bands = cluster.slices(Axis::kY, largest_panel.height);
  put_busiest_first(bands, cluster.parts.size(), [&](Stretch rows) { return band_of(rows).population; });
  int part = 0;
  for (const Stretch rows : bands) {
    const Region band = band_of(rows);
    std::vector<Region> pieces = band.cut(Axis::kX, band.slices(Axis::kX, largest_panel.width), scene);
    put_busiest_first(pieces, 0, std::mem_fn(&Region::population));
    for (const Region& piece : pieces) {
      if (!setter.add(piece.bounds, fmt::format(" (part {})", ++part))) return false;
    }
  }
  return true;
}

// A live cell, found by closing in on the fullest bin of ever finer maps. The box must hold one.
Point busy_cell(const CellSource& pattern, Box box) {
  constexpr Coord kBinsAcross = 4;
  while (box.width() > 1 || box.height() > 1) {
    const Coord side = divide_up(std::max(box.width(), box.height()), kBinsAcross);
    DensityMap map(box, {side, side});
    pattern.count_cells(map);
    const Coord fullest = std::ranges::max_element(map.counts()) - map.counts().begin();
    const Point offset = {fullest % map.columns() * side, fullest / map.columns() * side};
    box = box.overlap(Box::at(box.corner() + offset, side, side));
  }
  return box.corner();
}

}  // namespace

tiles::Summary summary_in(const Scene& scene, const Box& box) {
  const Region region = region_in(scene, box);
  return {region.population, region.bounds};
}

void print_samples(const CellSource& pattern, const Box& view, Coord line_budget, Paper& paper) {
  PanelSetter setter = {{pattern}, paper, line_budget, "Samples, each under the x,y of its top left corner:"};
  constexpr Size kLargestSample = {64, 32};
  const Size size = {std::min(kLargestSample.width, setter.largest_panel().width),
                     std::min(kLargestSample.height, setter.largest_panel().height)};
  const auto cells_from = [&](Point corner) {
    const Box box = Box::at(corner, size.width, size.height).overlap(view);
    return box.empty() ? box : summary_in({pattern}, box).bounds;
  };
  // Patterns begin at the origin, and most of them reach right and down from it.
  const Box home = cells_from({-size.width / 4, -size.height / 4});
  const Box busy = cells_from(busy_cell(pattern, view) - Point{size.width / 2, size.height / 2});
  if (!home.empty()) setter.add(home);
  if (!busy.empty() && !busy.meets(home)) setter.add(busy);
  setter.finish_row();
  paper.remark("Left out: the rest, which is too much to sort into clusters. Choose a --window.");
}

void print_clusters(const Scene& scene, const Box& view, std::uint64_t population, Paper& paper,
                    const std::function<Coord()>& begin) {
  std::vector<Region> clusters;
  collect_clusters(region_in(scene, view), scene, clusters);
  std::ranges::sort(clusters, [](const Region& a, const Region& b) {
    return a.population != b.population ? a.population > b.population : a.bounds.corner() < b.bounds.corner();
  });
  PanelSetter setter = {scene, paper, begin(),
                        "Clusters, largest first, each under the x,y of its top left corner:"};
  std::uint64_t whole = 0;
  std::uint64_t population_of_whole = 0;
  for (const Region& cluster : clusters) {
    if (!add_cluster(cluster, setter)) break;
    ++whole;
    population_of_whole = setter.population_drawn;
  }
  setter.finish_row();
  if (whole == clusters.size()) return;

  const bool one_begun = setter.population_drawn != population_of_whole;
  const std::uint64_t untouched = clusters.size() - whole - (one_begun ? 1 : 0);
  const std::string which =
      untouched == 0 ? "the rest of the last cluster"
                     : fmt::format("{}{} of the {}", one_begun ? "the rest of the last cluster and " : "",
                                   grouped(untouched), counted(clusters.size(), "cluster"));
  paper.remark(fmt::format("Left out: {} of {} ({}). Raise --max-pages, or choose a --window.",
                           grouped(population - setter.population_drawn), counted(population, "live cell"),
                           which));
}

}  // namespace tilelife::driver
