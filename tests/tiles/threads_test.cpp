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
  for (const int threads : {2, 3, 64})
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
    EXPECT_GT(engine.ship_intervals_coasted(), 8'000);
    return std::pair(summaries, engine.digest());
  };
  const auto alone = history_of_ships(1);
  EXPECT_NE(alone.first.back().population, 1'600 * 5);
  EXPECT_EQ(history_of_ships(3), alone);
}

// Moved off the tiles, so that neighbouring shares add to the same tiles and groups.
TEST(Threads, CopyListAndCountCells) {
  TileEngine source;
  load_noise(source, Box::at({-700, -300}, 1300, 900));
  for (Coord i = 0; i < 600; ++i) source.set_cell({i % 25 * 777, i / 25 * -999});
  const auto findings = [&](int threads) {
    TileMap map({.threads = threads});
    map.assign(source);
    map.clear();
    map.add_part(source, {-650, -20'000, 15'000, 555}, {13, -27});
    std::vector<std::uint64_t> found = {map.digest()};
    EXPECT_TRUE(std::ranges::is_sorted(map.tiles(), std::less(), &tiles::TileView::tile));
    EXPECT_EQ(map.tiles().size(), map.tile_count());
    for (const tiles::Size bin : {tiles::Size{100, 1}, {37, 50}, {2000, 2000}}) {
      tiles::DensityMap counts({-600, -290, 599, 500}, bin);
      map.count_cells(counts);
      found.insert(found.end(), counts.counts().begin(), counts.counts().end());
    }
    return found;
  };
  EXPECT_EQ(findings(64), findings(1));
}

TEST(Threads, StopDrawingAtTheMemoryLimit) {
  TileEngine source;
  for (Coord i = 0; i < 10'000; ++i) source.set_cell({i % 100 * 512, i / 100 * 512});
  const auto needed = static_cast<std::size_t>(TileMap::bytes_to_step(10'000, 10'000));
  EXPECT_NO_THROW(TileMap({.threads = 64, .memory_limit = needed}).assign(source));
  EXPECT_THROW(TileMap({.threads = 64, .memory_limit = needed - 1}).assign(source), tiles::MemoryLimitError);
  TileMap map({.threads = 64, .memory_limit = needed / 3});
  EXPECT_THROW(map.add_part(source, tiles::kWholePlane), tiles::MemoryLimitError);
  EXPECT_LT(map.store().used_bytes(), needed / 3);
}

TEST(Threads, CountOnlySteppingAsShared) {
  TileEngine engine({.threads = 8});
  add_soup(engine);
  engine.advance(30);
  const std::chrono::nanoseconds stepping = engine.work_done().shared_time;
  EXPECT_NE(engine.digest(), 0U);
  EXPECT_EQ(engine.work_done().shared_time, stepping);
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

// A new jumper calls all its threads, however few of them have had a processor so far.
TEST(Threads, BuildJumpCollectAndDigestATreeTogether) {
  for (const int threads : {2, 5, 64}) {
    SCOPED_TRACE(threads);
    Random random(threads);
    TileEngine stepped;
    load_noise(stepped, Box::at({pick(random, -3'000, 0), pick(random, -900, 0)}, 3'100, 1'000));
    tiles::Tree tree({.threads = threads});
    for (int turn = 0; turn < 4; ++turn) {
      if (turn % 3 == 0) tree.assign(stepped.cells());
      ASSERT_EQ(tree.digest(), stepped.digest());
      const auto stride = static_cast<Generation>(pick(random, 20, 70));
      int looks = 0;
      while (tiles::Jumper(tree, {}).jump(stride, [&] { return ++looks != 5; }) == tiles::Stop::kAsked)
        tree.collect({}, true);
      stepped.advance(stride);
      tree.collect({}, turn != 1);
      ASSERT_EQ(tree.digest(), stepped.digest());
    }
    EXPECT_GT(tree.threads().shared_time().count(), 0);
    tiles::TileMap map({.threads = threads});
    map.assign(tree);
    EXPECT_EQ(map.digest(), stepped.digest());
  }
}

}  // namespace
}  // namespace tilelife::test
