#include "driver/bench/workloads.hpp"

#include "driver/formats/canvas.hpp"
#include "driver/formats/load.hpp"
#include "driver/generate/scatter.hpp"
#include "driver/generate/soup.hpp"
#include "tiles/measure.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kTilesBetweenCopies = Coord{1} << 24;

void scatter_named(const std::string& name, std::uint64_t count, Coord side, Universe& universe) {
  read_pattern(open_built_in(name), {}, universe);
  const Stamp stamp(universe);
  universe.clear();
  add_scatter({count, {side, side}}, stamp, universe);
}

// Users compare machines by these, so they must stay as they are.
constexpr Workload kWorkloads[] = {
    {"dense", "an 8192x8192 soup", 350, 0x6dfa3d5b1087f1f2,
     [](Universe& universe) {
       add_soup({.size = {8192, 8192}}, {}, universe);
     }},
    {"settling", "a 3072x3072 soup turning to ash", 6000, 0x5869e9910c1bf2e3,
     [](Universe& universe) {
       add_soup({.size = {3072, 3072}}, {}, universe);
     }},
    {"sparse", "4,000 gliders far apart", 3500, 0x58614a821773aefa,
     [](Universe& universe) { scatter_named("glider", 4000, 4'000'000, universe); }},
    {"guns", "1,000 glider guns", 1400, 0xb833f016d68cc919,
     [](Universe& universe) { scatter_named("gosper-gun", 1000, 40'000, universe); }},
};

}  // namespace

std::span<const Workload> workloads() { return kWorkloads; }

void make_copies(const Workload& workload, std::uint64_t copies, Universe& universe) {
  workload.make(universe);
  const auto times = [copies](std::size_t count) {
    return static_cast<double>(copies) * static_cast<double>(count);
  };
  require_room(universe, times(universe.tile_count()), times(universe.group_count()));
  const std::vector<TileView> original = universe.tiles();
  for (Coord copy = 1; copy < static_cast<Coord>(copies); ++copy) {
    for (const auto& [tile, rows] : original)
      universe.add_tile(tile + Point{0, copy * kTilesBetweenCopies}, *rows);
  }
}

bool has_signature(const Workload& workload, std::uint64_t copies, const Universe& universe) {
  std::vector<std::uint64_t> digests(copies);
  for (const auto& [tile, rows] : universe.tiles()) {
    const Coord copy = (tile.y + kTilesBetweenCopies / 2) / kTilesBetweenCopies;
    if (copy < 0 || copy >= std::ssize(digests)) return false;
    digests[copy] += tiles::digest_rows(tile - Point{0, copy * kTilesBetweenCopies}, *rows);
  }
  return std::ranges::count(digests, workload.signature) == std::ssize(digests);
}

}  // namespace tilelife::driver
