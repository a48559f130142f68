// Whatever cuts a step short, it must leave a whole generation and an engine that goes on correctly.
#include "tests/support/failing_allocator.hpp"
#include "tests/support/lockstep.hpp"

namespace tilelife::test {
namespace {

using tiles::Rule;
using tiles::Stop;

struct SmallRun {
  Rule rule;
  Cells start;
  int generations;
  int threads = 1;
};

std::vector<std::uint64_t> digests_of(const SmallRun& run) {
  TileEngine engine;
  engine.set_rule(run.rule);
  add_cells(engine, run.start);
  std::vector<std::uint64_t> digests = {engine.digest()};
  while (std::ssize(digests) <= run.generations) {
    engine.advance(1);
    digests.push_back(engine.digest());
  }
  return digests;
}

// Fails the nth allocation of stepping and reading, for every n, alone and with all that follow it.
// Returns how many runs were cut short.
int expect_recovery_from_every_failure(const SmallRun& run) {
  const std::vector<std::uint64_t> digests = digests_of(run);
  int stopped = 0;
  for (std::int64_t trial = 2; !testing::Test::HasFailure(); ++trial) {
    TileEngine engine({.threads = run.threads});
    engine.set_rule(run.rule);
    add_cells(engine, run.start);
    tiles::Observer observer;
    if (trial % 3 == 0) observer.on_generation = [](Generation, const tiles::Summary&) {};
    try {
      const FailingAllocation failure(trial / 2, trial % 2 == 1);
      stopped += engine.advance(run.generations, observer) == Stop::kOutOfMemory ? 1 : 0;
      static_cast<void>(engine.tiles());
    } catch (const std::bad_alloc&) {
      // Reading may fail too, and changes nothing.
    }
    const bool struck = FailingAllocation::has_struck();
    SCOPED_TRACE(testing::Message() << "trial " << trial << ", generation " << engine.generation());
    // Half the trials go straight on, since reading lands the ships.
    if (trial % 4 < 2) {
      EXPECT_EQ(engine.digest(), digests.at(engine.generation()));
    }
    EXPECT_EQ(engine.advance(run.generations - engine.generation()), Stop::kArrived);
    EXPECT_EQ(engine.digest(), digests.back());
    if (!struck) break;
  }
  return stopped;
}

TEST(FailedAllocation, OnThePlane) {
  Random random(1);
  EXPECT_GT(expect_recovery_from_every_failure(
                {Rule(), random_cells(random, Box::at({470, 470}, 40, 40), 0.4), 300}),
            20);
}

TEST(FailedAllocation, WhileShipsCoastAndLand) {
  Cells cells = picture(kRPentomino, {-4000, 0});
  for (Coord i = 0; i < 4; ++i) cells = united(cells, picture(kGlider, {1500 * i + 300, 290 + i}));
  cells = united(cells, picture("oo/oo", {760, 750}));
  EXPECT_GT(expect_recovery_from_every_failure({Rule(), cells, 1900}), 50);
}

TEST(FailedAllocation, AcrossTheJoinsOfATorusUnderB0) {
  Random random(2);
  const Rule rule(kernel::totalistic_table(0b1001, 0b1100), {1100, 70, true});
  EXPECT_GT(
      expect_recovery_from_every_failure({rule, random_cells(random, Box::at({520, 10}, 20, 20), 0.4), 90}),
      10);
}

TEST(FailedAllocation, InAPassThatThreadsShare) {
  Cells seeds;
  for (Coord i = 0; i < 9; ++i) seeds.insert({i % 3 * 512 + 256, i / 3 * 512 + 256});
  const Rule filler(kernel::totalistic_table(0b10, 0b111111111), {});
  EXPECT_GT(expect_recovery_from_every_failure({filler, seeds, 280, 3}), 50);
}

TEST(FailedAllocation, InAnEditChangesNoCell) {
  const Cells cells = united(picture(kAcorn, {508, 510}), picture(kGlider, {-3000, 0}));
  for (std::int64_t nth = 1;; ++nth) {
    TileEngine engine;
    Cells added;
    for (const Point cell : cells) {
      try {
        const FailingAllocation failure(nth, false);
        engine.set_cell(cell);
      } catch (const std::bad_alloc&) {
        ASSERT_EQ(cells_of(engine), added);
        engine.set_cell(cell);
      }
      added.insert(cell);
    }
    engine.advance(40);
    ASSERT_EQ(cells_of(engine), reference_run(cells, 40));
    if (nth == 12) break;
  }
}

TEST(Interrupt, AbandonsAPassOrASearchForShips) {
  Random random(3);
  const SmallRun run = {
      Rule(), united(random_cells(random, Box::at({}, 600, 600), 0.3), picture(kGlider, {9000, 0})), 1500};
  const std::vector<std::uint64_t> digests = digests_of(run);
  std::atomic<bool> flag = false;
  TileEngine engine({.threads = 2, .interrupt = tiles::Interrupt(flag)});
  add_cells(engine, run.start);
  int stops = 0;
  for (; engine.generation() < 1500; ++stops) {
    int checks_left = stops % 9 + 2;
    flag = false;
    engine.advance(1500 - engine.generation(), {[&] {
                     flag = --checks_left < 0;
                     return true;
                   }});
    ASSERT_EQ(engine.digest(), digests.at(engine.generation()));
  }
  EXPECT_GT(stops, 20);
}

TEST(Limits, AnEditAfterAStepIsChargedOnlyForItself) {
  TileEngine engine({.memory_limit = 2'000'000});
  load_noise(engine, Box::at({}, 2200, 2200));
  ASSERT_EQ(engine.advance(1), Stop::kArrived);
  engine.set_cell({-5000, 0});
  EXPECT_TRUE(engine.cell({-5000, 0}));
}

TEST(Limits, AStopAtTheEdgeEndsWithItsCause) {
  TileEngine engine;
  add_cells(engine, united(picture(kGlider, {tiles::kCoordinateLimit - 40, 0}), picture(kAcorn)));
  ASSERT_EQ(engine.advance(500), Stop::kOutOfRange);
  ASSERT_EQ(engine.advance(500), Stop::kOutOfRange);
  for (const Point cell : cells_of(engine)) {
    if (cell.x > 9999) engine.set_cell(cell, false);
  }
  ASSERT_EQ(engine.advance(500 - engine.generation()), Stop::kArrived);
  EXPECT_EQ(cells_of(engine), reference_run(picture(kAcorn), 500));
}

}  // namespace
}  // namespace tilelife::test
