#include <gtest/gtest.h>

#include "tests/support/reference_life.hpp"

namespace tilelife::test {
namespace {

using tiles::kCoordinateLimit;
using tiles::Stop;

constexpr Generation kTrillion = 1'000'000'000'000;

std::uint64_t population_after(std::string_view rows, Generation generations) {
  Universe universe;
  add_cells(universe, picture(rows));
  universe.advance(generations);
  return universe.summary().population;
}

TEST(Universe, RunsTheLToABeehive) {
  Universe universe;
  add_cells(universe, picture("o/ooo"));
  for (const Cells& expected : {picture("o/oo/.o"), picture("oo/oo/oo"), picture(".oo/o..o/.oo", {-1, 0})}) {
    universe.advance(1);
    EXPECT_EQ(cells_of(universe), expected);
  }
}

TEST(Universe, GivesPublishedPopulations) {
  EXPECT_EQ(population_after(kRPentomino, 1103), 116);
  EXPECT_EQ(population_after(kAcorn, 5206), 633);
}

TEST(Universe, EmptyOrAsleepItReachesAnyGenerationWithoutWork) {
  EXPECT_EQ(population_after("", kTrillion), 0);
  Universe universe;
  const Cells cells = united(picture("ooo", {63, 63}), picture("oo/oo", {-1, 511}));
  add_cells(universe, cells);
  universe.advance(kTrillion + 1);
  EXPECT_EQ(cells_of(universe), reference_step(cells));
  EXPECT_LT(universe.effort().passes, 5);
}

TEST(Universe, SleepsOnATorusWithAnOscillatorAcrossTheJoin) {
  Universe universe;
  universe.set_rule(tiles::Rule(kernel::conway_table(), {21, 13, true}));
  const Cells blinker = {{10, -6}, {-10, -6}, {-9, -6}};
  add_cells(universe, blinker);
  for (int step = 0; step < 6; ++step) universe.advance(1);
  EXPECT_TRUE(universe.asleep());
  universe.advance(kTrillion);
  EXPECT_EQ(cells_of(universe), blinker);
}

TEST(Universe, SleepingCellsAddNoWork) {
  const auto updates_with_blocks = [](Coord blocks) {
    Universe universe;
    add_cells(universe, picture(kGlider));
    for (Coord i = 0; i < blocks; ++i) add_cells(universe, picture("oo/oo", {-40 - 5 * i, 0}));
    universe.advance(70);
    const std::uint64_t before = universe.effort().cell_updates;
    universe.advance(700);
    return universe.effort().cell_updates - before;
  };
  EXPECT_EQ(updates_with_blocks(500), updates_with_blocks(0));
}

TEST(Universe, RetiresTilesAndGroupsBehindAGliderAndReusesTheirMemory) {
  Universe universe({.coasting = false});
  add_cells(universe, picture(kGlider));
  universe.advance(5'000);
  const std::size_t bytes = universe.reserved_bytes();
  universe.advance(195'000);
  EXPECT_EQ(cells_of(universe), picture(kGlider, {50'000, 50'000}));
  EXPECT_EQ(universe.tile_count(), 1);
  EXPECT_LE(universe.group_count(), 4);
  EXPECT_EQ(universe.reserved_bytes(), bytes);
}

TEST(Universe, APatternThatDiesLeavesNothing) {
  Universe universe;
  add_cells(universe, picture("......o/oo/.o...ooo", {-3, -1}));
  universe.advance(60);
  EXPECT_GT(universe.tile_count(), 0);
  universe.advance(200);
  EXPECT_EQ(universe.tile_count(), 0);
  EXPECT_EQ(universe.group_count(), 0);
}

TEST(Universe, StopsWholeAtTheCoordinateLimit) {
  Universe universe;
  const Point start = {kCoordinateLimit - 100, 0};
  add_cells(universe, picture(kGlider, start));
  EXPECT_EQ(universe.advance(1'000), Stop::kOutOfRange);
  EXPECT_GT(universe.generation(), 300);
  EXPECT_EQ(cells_of(universe),
            reference_run(picture(kGlider, start), static_cast<int>(universe.generation())));
  EXPECT_EQ(universe.advance(1), Stop::kOutOfRange);
  EXPECT_THROW(universe.set_cell({kCoordinateLimit, 0}), std::out_of_range);
}

TEST(Universe, StopsAtTheMemoryLimitAndRefusesCellsBeyondIt) {
  constexpr std::size_t kLimit = 1 << 20;
  Universe universe({.memory_limit = kLimit});
  universe.set_rule(tiles::Rule(kernel::totalistic_table(0b10, 0b111111111), {}));
  universe.set_cell({0, 0});
  EXPECT_EQ(universe.advance(100'000), Stop::kOutOfMemory);
  EXPECT_LE(universe.reserved_bytes(), 3 * kLimit);
  EXPECT_THROW(universe.add_area(Box::at({}, 1 << 30, 1 << 30), {}), tiles::MemoryLimitError);
}

TEST(Universe, StopsWhenAskedAndCarriesOn) {
  Universe universe;
  add_cells(universe, picture(kRPentomino));
  EXPECT_EQ(universe.advance(1103, {[&] { return universe.generation() < 500; }, {}}), Stop::kAsked);
  EXPECT_LT(universe.generation(), 510);
  universe.advance(1103 - universe.generation());
  EXPECT_EQ(universe.summary().population, 116);
}

TEST(Universe, ForgetsActivityOutsideASmallerGrid) {
  Universe universe;
  add_cells(universe, united(picture("ooo"), picture("oo", {5000, 5000})));
  universe.advance(1);
  universe.set_rule(tiles::Rule(kernel::conway_table(), {10, 10, true}));
  universe.advance(9);
  EXPECT_EQ(cells_of(universe), picture("ooo"));
}

TEST(Universe, RefusesAGridThatWouldLoseCells) {
  Universe universe;
  universe.set_cell({9, 9});
  EXPECT_THROW(universe.set_rule(tiles::Rule(kernel::conway_table(), {4, 4, false})), std::out_of_range);
}

}  // namespace
}  // namespace tilelife::test
