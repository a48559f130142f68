#include <gtest/gtest.h>

#include "tests/support/reference_life.hpp"

namespace tilelife::test {
namespace {

using tiles::kCoordinateLimit;
using tiles::Stop;

constexpr Generation kTrillion = 1'000'000'000'000;

std::uint64_t population_after(std::string_view rows, Generation generations) {
  TileEngine engine;
  add_cells(engine, picture(rows));
  engine.advance(generations);
  return engine.summary().population;
}

TEST(TileEngine, RunsTheLToABeehive) {
  TileEngine engine;
  add_cells(engine, picture("o/ooo"));
  for (const Cells& expected : {picture("o/oo/.o"), picture("oo/oo/oo"), picture(".oo/o..o/.oo", {-1, 0})}) {
    engine.advance(1);
    EXPECT_EQ(cells_of(engine), expected);
  }
}

TEST(TileEngine, GivesPublishedPopulations) {
  EXPECT_EQ(population_after(kRPentomino, 1103), 116);
  EXPECT_EQ(population_after(kAcorn, 5206), 633);
}

TEST(TileEngine, EmptyOrAsleepItReachesAnyGenerationWithoutWork) {
  EXPECT_EQ(population_after("", kTrillion), 0);
  TileEngine engine;
  const Cells cells = united(picture("ooo", {63, 63}), picture("oo/oo", {-1, 511}));
  add_cells(engine, cells);
  engine.advance(kTrillion + 1);
  EXPECT_EQ(cells_of(engine), reference_step(cells));
  EXPECT_LT(engine.work_done().passes, 5);
}

TEST(TileEngine, SleepsOnATorusWithAnOscillatorAcrossTheJoin) {
  TileEngine engine;
  engine.set_rule(tiles::Rule(kernel::conway_table(), {21, 13, true}));
  const Cells blinker = {{10, -6}, {-10, -6}, {-9, -6}};
  add_cells(engine, blinker);
  for (int step = 0; step < 6; ++step) engine.advance(1);
  EXPECT_TRUE(engine.asleep());
  engine.advance(kTrillion);
  EXPECT_EQ(cells_of(engine), blinker);
}

TEST(TileEngine, SleepingCellsAddNoWork) {
  const auto updates_with_blocks = [](Coord blocks) {
    TileEngine engine;
    add_cells(engine, picture(kGlider));
    for (Coord i = 0; i < blocks; ++i) add_cells(engine, picture("oo/oo", {-40 - 5 * i, 0}));
    engine.advance(70);
    const std::uint64_t before = engine.work_done().cell_updates;
    engine.advance(700);
    return engine.work_done().cell_updates - before;
  };
  EXPECT_EQ(updates_with_blocks(500), updates_with_blocks(0));
}

TEST(TileEngine, RetiresTilesAndGroupsBehindAGliderAndReusesTheirMemory) {
  TileEngine engine({.coasting = false});
  add_cells(engine, picture(kGlider));
  engine.advance(5'000);
  const std::size_t bytes = engine.store().reserved_bytes();
  engine.advance(195'000);
  EXPECT_EQ(cells_of(engine), picture(kGlider, {50'000, 50'000}));
  EXPECT_EQ(engine.tile_count(), 1);
  EXPECT_LE(engine.store().group_count(), 4);
  EXPECT_EQ(engine.store().reserved_bytes(), bytes);
}

TEST(TileEngine, APatternThatDiesLeavesNothing) {
  TileEngine engine;
  add_cells(engine, picture("......o/oo/.o...ooo", {-3, -1}));
  engine.advance(60);
  EXPECT_GT(engine.tile_count(), 0);
  engine.advance(200);
  EXPECT_EQ(engine.tile_count(), 0);
  EXPECT_EQ(engine.store().group_count(), 0);
}

TEST(TileEngine, StopsWholeAtTheCoordinateLimit) {
  TileEngine engine;
  const Point start = {kCoordinateLimit - 100, 0};
  add_cells(engine, picture(kGlider, start));
  EXPECT_EQ(engine.advance(1'000), Stop::kOutOfRange);
  EXPECT_GT(engine.generation(), 300);
  EXPECT_EQ(cells_of(engine), reference_run(picture(kGlider, start), static_cast<int>(engine.generation())));
  EXPECT_EQ(engine.advance(1), Stop::kOutOfRange);
  EXPECT_THROW(engine.set_cell({kCoordinateLimit, 0}), std::out_of_range);
}

TEST(TileEngine, StopsAtTheMemoryLimitAndRefusesCellsBeyondIt) {
  constexpr std::size_t kLimit = 1 << 20;
  TileEngine engine({.memory_limit = kLimit});
  engine.set_rule(tiles::Rule(kernel::totalistic_table(0b10, 0b111111111), {}));
  engine.set_cell({0, 0});
  EXPECT_EQ(engine.advance(100'000), Stop::kOutOfMemory);
  EXPECT_LE(engine.store().reserved_bytes(), 3 * kLimit);
  EXPECT_THROW(load_noise(engine, Box::at({}, 1 << 30, 1 << 30)), tiles::MemoryLimitError);
}

TEST(TileEngine, StopsWhenAskedAndCarriesOn) {
  TileEngine engine;
  add_cells(engine, picture(kRPentomino));
  EXPECT_EQ(engine.advance(1103, {[&] { return engine.generation() < 500; }, {}}), Stop::kAsked);
  EXPECT_LT(engine.generation(), 510);
  engine.advance(1103 - engine.generation());
  EXPECT_EQ(engine.summary().population, 116);
}

TEST(TileEngine, ForgetsActivityOutsideASmallerGrid) {
  TileEngine engine;
  add_cells(engine, united(picture("ooo"), picture("oo", {5000, 5000})));
  engine.advance(1);
  engine.set_rule(tiles::Rule(kernel::conway_table(), {10, 10, true}));
  engine.advance(9);
  EXPECT_EQ(cells_of(engine), picture("ooo"));
}

TEST(TileEngine, RefusesAGridThatWouldLoseCells) {
  TileEngine engine;
  engine.set_cell({9, 9});
  EXPECT_THROW(engine.set_rule(tiles::Rule(kernel::conway_table(), {4, 4, false})), std::out_of_range);
}

}  // namespace
}  // namespace tilelife::test
