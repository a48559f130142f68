#include "driver/tasks/bench/workloads.hpp"

#include <set>

#include "driver/patterns/board.hpp"
#include "driver/patterns/generators/scatter.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/load.hpp"
#include "kernel/registry.hpp"
#include "tiles/engines/tile_engine.hpp"
#include "tiles/store/measure.hpp"

namespace tilelife::driver {
namespace {

using Options = const tiles::EngineOptions&;

template <Coord kSide>
Pattern square_soup(Options options) {
  return make_soup({.size = {kSide, kSide}}, {}, options);
}

template <Coord kWidth, Coord kHeight>
Pattern scattered_gliders(Options options) {
  return make_scatter({4000, {kWidth, kHeight}}, *read_pattern(open_built_in("glider"), {}).pattern, {},
                      options);
}

template <Coord kWidth, Coord kHeight>
Pattern scattered_guns(Options options) {
  return make_scatter({1000, {kWidth, kHeight}}, *read_pattern(open_built_in("gosper-gun"), {}).pattern, {},
                      options);
}

// Users compare machines by these, so they must stay as they are.
constexpr Workload kWorkloads[] = {
    {"dense", "an 8192x8192 soup", 350, 0x6dfa3d5b1087f1f2, square_soup<8192>},
    {"settling", "a 3072x3072 soup turning to ash", 6000, 0x5869e9910c1bf2e3, square_soup<3072>},
    {"sparse", "4,000 gliders far apart", 3500, 0x58614a821773aefa, scattered_gliders<4'000'000, 4'000'000>},
    {"guns", "1,000 glider guns", 1400, 0xb833f016d68cc919, scattered_guns<40'000, 40'000>},
    {"hashing", "a 1536x1536 soup by HashLife", 30'000, 0x6da1fb9e9e5ccd31, square_soup<1536>, {}, true}};
// The last two have the areas of their likes on the plane, but are so flat that any cut between ranks meets
// something.
constexpr Workload kWorkloadsOnTori[] = {
    {"dense", "", 350, 0x64754df293dce621, square_soup<8192>, {8192, 8192}},
    {"settling", "", 6000, 0xf847def8a41ba997, square_soup<3072>, {3072, 3072}},
    {"sparse", "", 3500, 0x508394996d2c1b94, scattered_gliders<1L << 31, 8192>, {1L << 31, 8192}},
    {"guns", "", 1400, 0xe0a3167e9bdb2089, scattered_guns<196'608, 8192>, {196'608, 8192}}};

}  // namespace

std::span<const Workload> workloads() { return kWorkloads; }

const Workload* workload_on_torus(std::string_view name) {
  const auto* found = std::ranges::find(kWorkloadsOnTori, name, &Workload::name);
  return found != std::end(kWorkloadsOnTori) ? found : nullptr;
}

// Its signature comes from other code than will be timed: the plainest kernel, in windows.
Workload dense_board(Generation generations) {
  Workload board = {"sweep", "", generations, 0, square_soup<256>, {256, 256}};
  tiles::TileEngine engine({kernel::usable_kernels().front()});
  engine.use_sheets(tiles::SheetUse::kNowhere);
  engine.load(make_copies(board, {1, 1}, engine.options()));
  engine.advance(generations);
  board.signature = engine.digest();
  return board;
}

tiles::Rule rule_for(const Workload& workload, Size copies) {
  return on_board({}, {.wraps = true}, workload.size_of(copies));
}

void require_room_for(const Workload& workload, Coord copies, Options options) {
  const Pattern one = workload.make({options.kernel});
  std::set<Point> groups;
  for (const TileView& view : one->tiles()) groups.insert(tiles::group_of_tile(view.tile));
  require_room(options, static_cast<double>(copies * one->tile_count()),
               static_cast<double>(copies * groups.size()));
}

void draw_copies(const Workload& workload, Size copies, const Box& within, TileMap& map) {
  const Size torus = workload.torus;
  const Box wanted = within.overlap(rule_for(workload, copies).topology().box());
  if (wanted.empty()) return;
  const Pattern one = workload.make({map.options().kernel, map.options().threads});
  const std::vector<TileView> views = one->tiles();
  const Coord first_copy = wanted.top / torus.height * copies.width;
  const Coord count = (wanted.bottom / torus.height + 1) * copies.width - first_copy;
  const auto draw = [&](int thread, std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const Coord copy = first_copy + static_cast<Coord>(i / views.size());
      const auto& [tile, rows] = views[i % views.size()];
      const Point place = tile + Point{tiles::tile_of(copy % copies.width * torus.width),
                                       tiles::tile_of(copy / copies.width * torus.height)};
      if (wanted.meets(tiles::tile_box(place))) map.add_tile(place, *rows, thread);
    }
  };
  map.draw_shares(tiles::Nanoseconds(200), count * views.size(), draw);
}

Pattern make_copies(const Workload& workload, Size copies, Options options) {
  if (!workload.is_on_torus()) return workload.make(options);
  auto map = std::make_shared<TileMap>(options);
  map->set_rule(rule_for(workload, copies));
  draw_copies(workload, copies, tiles::kWholePlane, *map);
  return Pattern(std::move(map));
}

std::uint64_t folded_digest(const Workload& workload, std::span<const TileView> views,
                            tiles::ThreadPool& threads) {
  std::atomic<std::uint64_t> total = 0;
  const int shares = threads.threads_for(views.size() * tiles::kTimeToTallyTile);
  threads.for_each_share(shares, views.size(), [&](int, std::size_t first, std::size_t end) {
    std::uint64_t sum = 0;
    for (const auto& [tile, rows] : views.subspan(first, end - first)) {
      const auto [x, y] = tiles::tile_box(tile).corner();
      sum += tiles::digest_square({x % workload.torus.width, y % workload.torus.height}, *rows);
    }
    total += sum;
  });
  return total;
}

}  // namespace tilelife::driver
