// Workloads large enough for threads to take part. The race check runs these too.
#include <gtest/gtest.h>

#include "tests/support/reference_life.hpp"
#include "tiles/engines/hash_engine.hpp"

namespace tilelife::test {
namespace {

using Fill = void (*)(TileEngine&);

void add_soup_of(TileEngine& engine, Coord side) {
  load_noise(engine, Box::at({-side / 2, -side / 2}, side, side));
}

void add_soup(TileEngine& engine) { add_soup_of(engine, 2100); }

void add_torus_soup(TileEngine& engine) {
  engine.set_rule(tiles::Rule(kernel::conway_table(), {2100, 2101, true}));
  add_soup(engine);
}

void add_walled_soup(TileEngine& engine) {
  engine.set_rule(tiles::Rule(kernel::conway_table(), {2100, 2101, false}));
  add_soup(engine);
}

void add_flashing_soup(TileEngine& engine) {
  engine.set_rule(tiles::Rule(kernel::totalistic_table(0b1001, 0b1100), {}));
  add_soup(engine);
}

// They all cross corners together, so that groups are created and retired in parallel.
void add_glider_fleet(TileEngine& engine) {
  for (Coord i = 0; i < 2'100; ++i)
    add_cells(engine, picture(kGlider, {i % 50 * 1024 + 495, i / 50 * 1536 + 495}));
}

std::vector<std::uint64_t> history(Fill fill, int threads, Generation last_stride) {
  TileEngine engine({.threads = threads});
  fill(engine);
  std::vector<std::uint64_t> figures;
  engine.advance(16, {{}, [&](Generation, const tiles::Summary& summary) {
                        figures.insert(figures.end(), {static_cast<std::uint64_t>(summary.population),
                                                       tiles::mix(summary.bounds.left)});
                      }});
  for (const Generation stride : {Generation{1}, Generation{2}, last_stride}) {
    engine.advance(stride);
    figures.insert(figures.end(), {engine.digest(), static_cast<std::uint64_t>(engine.summary().population),
                                   engine.tile_count()});
  }
  EXPECT_EQ(engine.work_done().shared_time.count() > 0, threads > 1);
  return figures;
}

void expect_same_on_any_threads(Fill fill, Generation last_stride) {
  const std::vector<std::uint64_t> alone = history(fill, 1, last_stride);
  for (const int threads : {2, 3, 8})
    EXPECT_EQ(history(fill, threads, last_stride), alone) << threads << " threads";
}

TEST(Threads, AgreeOnASoup) { expect_same_on_any_threads(add_soup, 12); }
TEST(Threads, AgreeOnATorus) { expect_same_on_any_threads(add_torus_soup, 12); }
TEST(Threads, AgreeBetweenWalls) { expect_same_on_any_threads(add_walled_soup, 12); }
TEST(Threads, AgreeUnderB0) { expect_same_on_any_threads(add_flashing_soup, 12); }
TEST(Threads, AgreeOnAFleetOfGliders) { expect_same_on_any_threads(add_glider_fleet, 350); }

TEST(Threads, AgreeOnASoupLargeEnoughToPrefetch) {
  const auto digest_on = [](int threads) {
    TileEngine engine({.threads = threads});
    add_soup_of(engine, 3072);
    engine.advance(35);
    return engine.digest();
  };
  // Each of eight threads has too little to prefetch.
  const std::uint64_t plain = digest_on(8);
  for (const int threads : {1, 2, 3}) EXPECT_EQ(digest_on(threads), plain) << threads << " threads";
}

TEST(Threads, AgreeOnShipsThatCoastAndCollide) {
  const auto history_of_ships = [](int threads) {
    TileEngine engine({.threads = threads});
    Random random(1);
    for (Coord i = 0; i < 1'600; ++i) {
      const Point place = {i % 40 * 600 + pick(random, 0, 500), i / 40 * 600 + pick(random, 0, 500)};
      add_cells(engine, picture(i % 3 == 0 ? "ooo/o/.o" : kGlider, place));
    }
    std::vector<tiles::Summary> summaries;
    engine.advance(900,
                   {{}, [&](Generation, const tiles::Summary& summary) { summaries.push_back(summary); }});
    EXPECT_GT(engine.ship_legs_coasted(), 8'000);
    return std::pair(summaries, engine.digest());
  };
  const auto alone = history_of_ships(1);
  EXPECT_NE(alone.first.back().population, 1'600 * 5);
  EXPECT_EQ(history_of_ships(3), alone);
}

TEST(Threads, AreLeftOutOfSmallWork) {
  TileEngine engine({.threads = 8});
  add_cells(engine, picture(kRPentomino));
  engine.advance(1103);
  EXPECT_EQ(engine.work_done().shared_time.count(), 0);
}

TEST(Threads, ShareOneTableOfNodesThroughGrowthAndCollections) {
  TileEngine stepped;
  load_noise(stepped, Box::at({-300, -300}, 600, 600));
  tiles::HashEngine hashed({.threads = 4, .memory_limit = std::size_t{4} << 20});
  tiles::HashEngine roomy({.threads = 4});
  hashed.load(stepped.snapshot());
  roomy.load(stepped.snapshot());
  stepped.advance(3'000);
  for (tiles::HashEngine* engine : {&hashed, &roomy}) {
    ASSERT_EQ(engine->advance(3'000), tiles::Stop::kArrived);
    EXPECT_EQ(engine->digest(), stepped.digest());
  }
  EXPECT_GT(roomy.table().size(), 100'000U) << "too few for the threads to have grown the index together";
  EXPECT_GT(hashed.work_done().collections, 0U);
  EXPECT_GT(hashed.work_done().shared_time.count(), 0);
}

}  // namespace
}  // namespace tilelife::test
