#include <gtest/gtest.h>

#include <thread>

#include "tests/support/failing_allocator.hpp"
#include "tests/support/lockstep.hpp"
#include "tests/support/same_cells.hpp"
#include "tiles/engines/hash_engine.hpp"

namespace tilelife::test {
namespace {

using tiles::HashEngine;
using tiles::Stop;

TEST(Hashing, MatchesTheReferenceWithEveryKernelAndKindOfRule) {
  Random random(1);
  for (int kind = 0; kind < 18; ++kind) {
    const tiles::Rule rule = any_rule(random, kind);
    Cells cells = random_cells(random, Box::at(awkward_place(random), 20, 20), 0.4);
    std::vector<std::unique_ptr<HashEngine>> engines;
    for (const kernel::Kernel* kernel : kernels_under_test()) {
      engines.push_back(std::make_unique<HashEngine>(tiles::EngineOptions{kernel}));
      engines.back()->set_rule(rule);
      add_cells(*engines.back(), cells);
    }
    for (Generation generation = 0; generation < 30;) {
      const auto goal = generation + static_cast<Generation>(pick(random, 1, 20));
      while (generation < goal) cells = reference_step(cells, rule.table(), {}, generation++);
      for (const auto& engine : engines) {
        SCOPED_TRACE(testing::Message()
                     << engine->options().kernel->name << " rule " << kind << " at " << goal);
        ASSERT_EQ(engine->advance_to(goal, {}), Stop::kArrived);
        ASSERT_EQ(cells_of(*engine), cells);
        ASSERT_EQ(engine->summary(), reference_summary(cells));
        ASSERT_EQ(engine->digest(), reference_digest(cells));
      }
    }
  }
}

TEST(Hashing, AgreesWithTilesAtRandomStridesThreadsAndLimits) {
  std::uint64_t collections = 0;
  for (int seed = 0; seed < 18; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const std::size_t limit = std::size_t{700'000} << pick(random, 0, 3);
    HashEngine hashed({.threads = static_cast<int>(pick(random, 1, 4)), .memory_limit = limit});
    TileEngine stepped;
    stepped.set_rule(any_rule(random, seed));
    add_cells(stepped, random_cells(random, Box::at(awkward_place(random), 150, 150), 0.4));
    hashed.load(stepped.snapshot());
    while (stepped.summary().bounds.width() < 700 && stepped.generation() < 3'000) {
      const auto stride = static_cast<Generation>(pick(random, 1, random() % 2 == 0 ? 9 : 200));
      stepped.advance(stride);
      ASSERT_EQ(hashed.advance(stride), Stop::kArrived);
      ASSERT_NO_FATAL_FAILURE(expect_same_cells(hashed, stepped));
      ASSERT_LE(hashed.table().bytes(), limit);
    }
    collections += hashed.work_done().collections;
  }
  EXPECT_GT(collections, 18U);
}

TEST(Hashing, ReachesFarGenerationsAndStopsAtTheEdgeOfThePlane) {
  HashEngine engine;
  add_cells(engine, picture(kGlider));
  constexpr Coord kDistance = 250'000'000'000'000'000;
  ASSERT_EQ(engine.advance(4 * kDistance), Stop::kArrived);
  EXPECT_EQ(cells_of(engine), picture(kGlider, {kDistance, kDistance}));
  EXPECT_EQ(engine.advance_to(~Generation{0}, {}), Stop::kOutOfRange);
  const Box bounds = engine.summary().bounds;
  EXPECT_EQ(std::max(bounds.right, bounds.bottom), tiles::kCoordinateLimit - 1);

  HashEngine blinker;
  add_cells(blinker, picture("ooo"));
  ASSERT_EQ(blinker.advance(~Generation{0}), Stop::kArrived);
  EXPECT_EQ(cells_of(blinker), picture("o/o/o", {1, -1}));
}

TEST(Hashing, CountsPastSixtyFourBits) {
  // Under a rule in which life only spreads, a cell fills a square.
  HashEngine engine;
  engine.set_rule({kernel::totalistic_table(0b111111110, 0b111111111), {}});
  engine.set_cell({0, 0});
  constexpr Coord kReach = Coord{1} << 40;
  ASSERT_EQ(engine.advance(kReach), Stop::kArrived);
  constexpr tiles::Population kSide = 2 * kReach + 1;
  EXPECT_TRUE(engine.summary().population == kSide * kSide);
  EXPECT_EQ(engine.summary().bounds, (Box{-kReach, -kReach, kReach, kReach}));
  EXPECT_THROW(static_cast<void>(engine.tiles()), tiles::MemoryLimitError);
  EXPECT_EQ(engine.tiles_in(Box::at({kReach, kReach}, 1'000, 1'000)).size(), 1U);

  tiles::DensityMap map(Box::at({-7, -7}, 3'000'000'009, 2'000'000'002), {1'000'000'003, 1'000'000'001});
  engine.count_cells(map);
  for (const std::uint64_t count : map.counts()) EXPECT_EQ(count, 1'000'000'003ULL * 1'000'000'001);
}

TEST(Hashing, ReadsAnyPartOfATreeAsTilesDo) {
  Random random(2);
  TileEngine stepped;
  add_cells(stepped, random_cells(random, Box::at({-500, -450}, 1'000, 900), 0.002));
  tiles::Tree tree;
  tree.assign(stepped);
  for (int trial = 0; trial < 200; ++trial) {
    const Box box = Box::at({pick(random, -600, 300), pick(random, -600, 300)}, pick(random, 1, 900),
                            pick(random, 1, 900));
    tiles::DensityMap wanted(box, {pick(random, 1, 700), pick(random, 1, 700)});
    tiles::DensityMap found = wanted;
    stepped.count_cells(wanted);
    tree.count_cells(found);
    ASSERT_TRUE(std::ranges::equal(found.counts(), wanted.counts())) << trial;
    ASSERT_TRUE(std::ranges::equal(tree.tiles_in(box), stepped.tiles_in(box), {}, &tiles::TileView::tile,
                                   &tiles::TileView::tile));
  }
}

TEST(Hashing, ATreeKnowsTheRoomThatTilesWouldTake) {
  tiles::Tree tree;
  EXPECT_EQ(tree.bytes_as_tiles(), 0);
  tree.set_cell({1, 1}, true);
  EXPECT_EQ(tree.bytes_as_tiles(), tiles::TileMap::bytes_to_step(1, 1));
  for (const Coord x : {2, 100, 600, 1'000'000}) tree.set_cell({x, 1}, true);
  EXPECT_EQ(tree.bytes_as_tiles(), tiles::TileMap::bytes_to_step(4, 3));
}

TEST(Hashing, ForgetsFuturesWhenTheRuleChangesAndRefusesBoundedGrids) {
  HashEngine engine;
  add_cells(engine, picture("ooo"));
  engine.advance(64);
  engine.set_rule({kernel::totalistic_table(0, 0), {}});
  engine.advance(16);
  EXPECT_EQ(cells_of(engine), Cells{});
  EXPECT_THROW(engine.set_rule({kernel::conway_table(), {64, 64, true}}), std::invalid_argument);
}

TEST(Hashing, APatternThatOutgrowsTheLimitStopsAtAWholeGeneration) {
  TileEngine stepped;
  stepped.set_rule({kernel::totalistic_table(0b100, 0), {}});
  load_noise(stepped, Box::at({}, 30, 30));
  HashEngine hashed({.memory_limit = 500'000});
  hashed.load(stepped.snapshot());
  ASSERT_EQ(hashed.advance(100'000), Stop::kOutOfMemory);
  EXPECT_GT(hashed.generation(), 200U);
  stepped.advance(hashed.generation());
  expect_same_cells(hashed, stepped);
}

TEST(Hashing, CarriesOnAfterAnyAllocationFails) {
  TileEngine stepped;
  add_cells(stepped, picture(kAcorn));
  const tiles::Pattern start = stepped.snapshot();
  stepped.advance(2'000);
  for (int nth = 1;; ++nth) {
    HashEngine hashed({.memory_limit = 500'000});
    hashed.load(start);
    bool struck = false;
    {
      const FailingAllocation failure(nth, nth % 2 == 0);
      hashed.advance(2'000);
      struck = FailingAllocation::has_struck();
    }
    ASSERT_EQ(hashed.advance_to(2'000, {}), Stop::kArrived);
    ASSERT_NO_FATAL_FAILURE(expect_same_cells(hashed, stepped));
    if (!struck) break;
  }
}

TEST(Hashing, ThreadsCarryOnAfterAllocationsFail) {
  TileEngine stepped;
  load_noise(stepped, Box::at({}, 600, 600));
  const tiles::Pattern start = stepped.snapshot();
  stepped.advance(600);
  for (int nth = 1; nth < 200; nth += nth / 3 + 1) {
    HashEngine hashed({.threads = 3, .memory_limit = std::size_t{3} << 20});
    hashed.load(start);
    {
      const FailingAllocation failure(nth, nth % 2 == 0);
      hashed.advance(600);
    }
    ASSERT_EQ(hashed.advance_to(600, {}), Stop::kArrived);
    ASSERT_EQ(hashed.digest(), stepped.digest()) << nth;
  }
}

TEST(Hashing, FillsItsMemoryBeforeItCollectsAndNoMore) {
  TileEngine stepped;
  load_noise(stepped, Box::at({}, 2'000, 2'000));
  const tiles::Pattern start = stepped.snapshot();
  for (const int threads : {1, 9, 64}) {
    const std::size_t limit = static_cast<std::size_t>(std::max(threads, 5)) << 20;
    HashEngine hashed({.threads = threads, .memory_limit = limit});
    hashed.load(start);
    while (hashed.work_done().collections == 0) ASSERT_EQ(hashed.advance(64), Stop::kArrived);
    EXPECT_GT(hashed.table().bytes(), limit / 5 * 4) << threads;
    EXPECT_LE(hashed.table().bytes(), limit);
    ASSERT_EQ(hashed.advance(64), Stop::kArrived);
    stepped.load(start);
    stepped.advance(hashed.generation());
    ASSERT_NO_FATAL_FAILURE(expect_same_cells(hashed, stepped));
  }
}

TEST(Hashing, AnInterruptedCollectionKeepsJustTheRoot) {
  TileEngine stepped;
  load_noise(stepped, Box::at({-200, -200}, 400, 400));
  std::atomic<bool> stop = false;
  tiles::Tree tree({.interrupt = tiles::Interrupt(stop)});
  tree.assign(stepped.cells());
  tiles::Jumper jumper(tree, {});
  std::array<std::size_t, 2> kept{};
  for (const bool interrupted : {false, true, false}) {
    ASSERT_EQ(jumper.jump(256, [] { return true; }), Stop::kArrived);
    stepped.advance(256);
    stop = interrupted;
    tree.collect({}, true);
    kept[interrupted ? 1 : 0] = tree.table().size() - tree.table().unused();
    EXPECT_EQ(tree.digest(), stepped.digest());
  }
  EXPECT_LT(5 * kept[1], kept[0]);
}

// The limit is so low that much of the time goes on collecting, and the flag is raised at all points of that.
TEST(Hashing, CarriesOnAfterInterruptsAtAnyMoment) {
  TileEngine stepped;
  load_noise(stepped, Box::at({-280, -280}, 560, 560));
  std::atomic<bool> stop = false;
  HashEngine hashed(
      {.threads = 2, .memory_limit = std::size_t{2} << 20, .interrupt = tiles::Interrupt(stop)});
  hashed.load(stepped.snapshot());
  for (int round = 0; round < 200; ++round) {
    stop = false;
    const std::jthread raiser([&] {
      std::this_thread::sleep_for(std::chrono::microseconds(round * round / 8));
      stop = true;
    });
    ASSERT_EQ(hashed.advance(1'000'000, {[&] { return hashed.generation() < 2'000; }}), Stop::kAsked);
  }
  stop = false;
  ASSERT_EQ(hashed.advance(100), Stop::kArrived);
  stepped.advance(hashed.generation());
  expect_same_cells(hashed, stepped);
}

}  // namespace
}  // namespace tilelife::test
