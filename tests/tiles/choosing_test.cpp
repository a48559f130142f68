#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/lockstep.hpp"
#include "tests/support/same_cells.hpp"
#include "tiles/engines/auto_engine.hpp"

namespace tilelife::test {
namespace {

using tiles::AutoEngine;
using tiles::Stop;

TEST(AutoEngine, AnInterruptedSwitchChangesNothing) {
  std::atomic<bool> stop = false;
  tiles::AutoEngine engine({.interrupt = tiles::Interrupt(stop)});
  add_cells(engine, picture(kAcorn));
  const std::uint64_t digest = engine.digest();
  for (const std::string_view method : {"tiles", "hashing"}) {
    stop = true;
    EXPECT_FALSE(engine.switch_for_good());
    EXPECT_EQ(engine.methods_used(), method);
    EXPECT_EQ(engine.digest(), digest);
    stop = false;
    EXPECT_TRUE(engine.switch_for_good());
  }
}

TEST(AutoEngine, LeavesRoomToGoBackToTiles) {
  TileEngine stepped;
  load_noise(stepped, Box::at({}, 4'000, 3'000));
  const tiles::EngineOptions options = {.memory_limit = std::size_t{9} << 20};
  auto tree = std::make_shared<tiles::Tree>(options);
  tree->assign(stepped.cells());
  AutoEngine engine(options);
  engine.load(tiles::Pattern(std::move(tree)));
  ASSERT_EQ(engine.methods_used(), "hashing");
  // With the end so far off, hashing is given long enough to fill its table.
  const tiles::Observer observer = {
      [&] { return engine.methods_used() == "hashing" && engine.generation() < 400; }};
  ASSERT_EQ(engine.advance(Generation{1} << 40, observer), Stop::kAsked);
  EXPECT_NE(engine.methods_used(), "hashing");
  stepped.advance(engine.generation());
  EXPECT_EQ(engine.digest(), stepped.digest());
}

TEST(AutoEngine, SwitchesAtRandomMomentsChangeNothing) {
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    TileEngine stepped;
    stepped.set_rule(any_rule(random, seed));
    add_cells(stepped, random_cells(random, Box::at(awkward_place(random), 60, 60), 0.4));
    AutoEngine engine(
        {.threads = static_cast<int>(pick(random, 1, 3)), .memory_limit = std::size_t{4} << 20});
    engine.load(stepped.snapshot());
    for (int turn = 0; turn < 12; ++turn) {
      ASSERT_TRUE(engine.switch_for_good());
      // Stopped in the middle of a stride, now and then.
      engine.advance(static_cast<Generation>(pick(random, 1, 60)), {[&] { return random() % 8 != 0; }});
      stepped.advance_to(engine.generation(), {});
      ASSERT_NO_FATAL_FAILURE(expect_same_cells(engine, stepped));
    }
    EXPECT_EQ(engine.methods_used(), "tiles and hashing");
  }
}

TEST(AutoEngine, TakesAGunFurtherThanTilesCouldGo) {
  AutoEngine engine({.memory_limit = std::size_t{1} << 28});
  add_cells(engine, picture(kGosperGun));
  constexpr Generation kPeriods = 1'000'000'000'000;
  ASSERT_EQ(engine.advance(30 * kPeriods), Stop::kArrived);
  EXPECT_TRUE(engine.summary().population == 36 + 5 * kPeriods);
  EXPECT_FALSE(engine.switch_for_good());
}

// Trials and checks begin and end within these runs, at moments that depend on the machine.
TEST(AutoEngine, ShowsEachGenerationOnceAndInOrderWhileItChooses) {
  TileEngine stepped;
  add_cells(stepped, united(picture(kGosperGun), picture(kAcorn, {-900, 300})));
  AutoEngine engine;
  engine.load(stepped.snapshot());
  std::vector<tiles::Summary> wanted;
  std::vector<tiles::Summary> seen;
  constexpr Generation kFarOff = Generation{1} << 40;
  stepped.advance(20'000,
                  {.on_generation = [&](Generation, const tiles::Summary& now) { wanted.push_back(now); }});
  const auto note = [&](Generation generation, const tiles::Summary& now) {
    seen.push_back(now);
    EXPECT_EQ(generation, seen.size());
  };
  ASSERT_EQ(engine.advance(20'000, {.on_generation = note, .last = kFarOff}), Stop::kArrived);
  EXPECT_EQ(seen, wanted);
  for (Random random(1); engine.generation() < 120'000;) {
    const Generation before = engine.generation();
    engine.advance(pick(random, 1, 3'000),
                   {.keep_going = [&] { return random() % 64 != 0; }, .last = kFarOff});
    ASSERT_GE(engine.generation(), before);
    if (random() % 16 == 0) {
      stepped.advance_to(engine.generation(), {});
      const Point cell = {pick(random, -5'000, -4'000), 0};
      stepped.set_cell(cell);
      engine.set_cell(cell);
    }
  }
  stepped.advance_to(engine.generation(), {});
  expect_same_cells(engine, stepped);
  EXPECT_EQ(engine.methods_used(), "tiles and hashing");
}

// Seconds for a generation, given which it is and, for hashing, how long the table has been filling.
struct SimulatedWork {
  double generations;
  std::function<double(double)> on_tiles;
  std::function<double(double, double)> by_hashing;

  // As AutoEngine consults the ledger, with a look at the clock for each tenth of a millisecond.
  [[nodiscard]] double seconds_by_the_ledger(bool has_head_start = false) const {
    constexpr double kLook = 1e-4;
    tiles::Ledger ledger(1, has_head_start);
    enum { kStepping, kHashing, kChecking } stage = kStepping;
    double seconds = 0;
    for (double now = 0, age_of_table = 0; now < generations && seconds < 100; seconds += kLook) {
      const double made =
          kLook / (stage == kHashing ? by_hashing(now, age_of_table += kLook) : on_tiles(now));
      now += made;
      stage == kHashing ? static_cast<void>(ledger.note_hashing(kLook, made, 0))
                        : ledger.note_stepping(kLook, made);
      if (stage == kStepping && ledger.is_worth_a_trial(generations - now, 1)) {
        ledger.begin_trial(1);
        age_of_table = 0;
        stage = kHashing;
      } else if (stage == kHashing && (ledger.is_overdrawn(generations - now) || ledger.is_check_due())) {
        ledger.begin_check(0, generations - now);
        stage = kChecking;
      } else if (stage == kChecking && ledger.is_check_over()) {
        stage = ledger.keeps_hashing() ? kHashing : kStepping;
        stage == kHashing ? ledger.resume_hashing() : ledger.end_trial();
      }
    }
    return seconds;
  }
};

TEST(Ledger, LosesLittleOnChaosEvenIfTheForecastIsFarTooHigh) {
  const auto chaos = [](double, double) { return 2e-3; };
  EXPECT_LT((SimulatedWork{1e5, [](double) { return 1e-4; }, chaos}.seconds_by_the_ledger()), 10 * 1.125);
  const auto dies_down = [](double now) { return now < 1e5 ? 1e-4 : 1e-15; };
  EXPECT_LT((SimulatedWork{1e12, dies_down, chaos}.seconds_by_the_ledger()), 10 * 2.01);
}

TEST(Ledger, TakesUpHashingThatMustFirstLoseTime) {
  for (const double loss : {0.003, 0.1, 2.0}) {
    const auto warms_up = [&](double, double age) { return age < loss ? 1 : 1e-15; };
    const double seconds = SimulatedWork{1e11, [](double) { return 1e-6; }, warms_up}.seconds_by_the_ledger();
    EXPECT_GT(seconds, loss);
    EXPECT_LT(seconds, 9 * loss);
  }
}

TEST(Ledger, SpendsItsHeadStartOnOneEarlyTrial) {
  const auto on_tiles = [](double) { return 1e-5; };
  const SimulatedWork regular = {1e5, on_tiles, [](double, double age) { return age < 0.025 ? 1 : 1e-9; }};
  EXPECT_LT(regular.seconds_by_the_ledger(true), 0.03);
  EXPECT_GT(regular.seconds_by_the_ledger(false), 0.2);
  const SimulatedWork chaos = {1e5, on_tiles, [](double, double) { return 1e-4; }};
  EXPECT_LT(chaos.seconds_by_the_ledger(true), 1.125 + 0.032);
}

// As when a fate is sought: long strides, and between them stretches in which every generation is read.
TEST(Ledger, OwesNothingForATrialThatPaid) {
  constexpr double kStage = 1e9;
  const auto by_hashing = [](double now, double) { return std::fmod(now, kStage) < 1e6 ? 1e-5 : 1e-12; };
  const SimulatedWork work = {30 * kStage, [](double) { return 1e-7; }, by_hashing};
  EXPECT_LT(work.seconds_by_the_ledger(), 60);
}

// Hashing never loses here, by the price that tiles had when it began.
TEST(Ledger, GoesBackToTilesOnceTheyHaveBecomeFaster) {
  const SimulatedWork work = {1e8, [](double now) { return now < 1e5 ? 1e-5 : 1e-8; },
                              [](double, double) { return 1e-6; }};
  EXPECT_LT(work.seconds_by_the_ledger(), 1.5);
}

TEST(Ledger, SoonFindsThatItsFirstPriceWasTooHigh) {
  const SimulatedWork work = {3e6, [](double now) { return now < 3e3 ? 4e-7 : 1e-8; },
                              [](double, double) { return 3e-7; }};
  EXPECT_LT(work.seconds_by_the_ledger(true), 0.031 + 0.015);
}

// As a machine that is filling its loops with gliders.
TEST(Ledger, BearsWithHashingThatIsNearlyLevelWhileTilesBecomeDearer) {
  const auto on_tiles = [](double now) { return 1e-6 + now * 1e-11; };
  const auto wins_late = [&](double now, double age) { return age < 0.4 ? 1.6 * on_tiles(now) : 1e-9; };
  EXPECT_LT((SimulatedWork{2e6, on_tiles, wins_late}.seconds_by_the_ledger(true)), 0.45);
  const auto never_wins = [&](double now, double) { return 1.6 * on_tiles(now); };
  constexpr double kOnTilesAlone = 22;
  EXPECT_LT((SimulatedWork{2e6, on_tiles, never_wins}.seconds_by_the_ledger(true)), 1.25 * kOnTilesAlone);
}

TEST(Ledger, KnowsThatThreadsMakeAChangeOfEngineCheaper) {
  const auto is_tried = [](int threads) {
    tiles::Ledger ledger(threads);
    ledger.note_stepping(1, 1'000);
    return ledger.is_worth_a_trial(1'000, 20'000);
  };
  EXPECT_FALSE(is_tried(1));
  EXPECT_TRUE(is_tried(64));
}

}  // namespace
}  // namespace tilelife::test
