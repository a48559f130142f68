// Soups wide enough for sheets, against the reference.
#include <set>

#include "kernel/registry.hpp"
#include "tests/support/failing_allocator.hpp"
#include "tests/support/rules.hpp"
#include "tests/support/soup_lockstep.hpp"

namespace tilelife::test {
namespace {

using kernel::totalistic_table;

TEST(Sheets, SpreadOverTheEdgesOfGroupsOnThePlane) {
  const Coord far = Coord{1} << 60;
  for (const Box soup :
       {Box::at({0, 0}, 512, 512), Box::at({-513, -65}, 1026, 130), Box::at({far + 40, -far + 40}, 432, 432),
        Box::at({-far - 1, far - 1}, 1026, 1026)}) {
    SCOPED_TRACE(testing::PrintToString(soup));
    const SoupLockstep run = toured(Rule(spreading_table(), {}), soup);
    if (soup.height() > 1000) run.expect_sheets_ran();
  }
}

// A grid is centred on a corner of four groups, so it is twice 64 or 512 that fills tiles or groups.
TEST(Sheets, FitGridsOfAwkwardSizes) {
  const std::pair<Coord, Coord> sizes[] = {{895, 127},  {896, 128},  {897, 129},  {1023, 255},
                                           {1024, 256}, {1025, 257}, {1054, 130}, {1058, 158},
                                           {784, 1025}, {828, 0},    {0, 130}};
  for (const auto& [width, height] : sizes) {
    for (const bool wraps : {false, true}) {
      const Topology grid = {width, height, wraps};
      SCOPED_TRACE(name_of(grid));
      const SoupLockstep run = toured(Rule(spreading_table(), grid), soup_on(grid));
      if (width != 0 && height != 0) run.expect_sheets_ran();
    }
  }
}

// On the thinnest, the halo wraps many times.
TEST(Sheets, FitGridsTooSmallOrThinToBeWorthThem) {
  const std::pair<Coord, Coord> sizes[] = {{1, 1100},  {2, 300},   {7, 130},   {15, 15}, {16, 17},  {33, 31},
                                           {127, 63},  {129, 65},  {511, 64},  {513, 9}, {1024, 1}, {1025, 2},
                                           {1030, 7},  {1026, 17}, {1054, 31}, {0, 1},   {0, 14},   {1, 0},
                                           {511, 127}, {512, 128}, {513, 129}, {700, 0}};
  // The second rule has B0. The third counts modulo 2, which keeps even a line of cells busy.
  const kernel::RuleTable tables[] = {spreading_table(), totalistic_table(0b1101011, 0b10011010),
                                      totalistic_table(0b10101010, 0b10101010)};
  for (const auto& [width, height] : sizes) {
    for (const bool wraps : {false, true}) {
      const Rule rule(tables[width == 1 || height == 1 ? 2 : height % 2], {width, height, wraps});
      for (const kernel::Kernel* kernel : kernels_under_test()) expect_sheets_alone_to_match(rule, *kernel);
    }
  }
}

TEST(Sheets, CarryAFrontOverTheJoinsOfATorus) {
  for (const Topology grid : {Topology{2124, 456, true}, {1030, 260, true}, {1024, 256, true}}) {
    SCOPED_TRACE(name_of(grid));
    for (const Coord gap : {23, 28, 33, 38}) {
      SoupLockstep run(Rule(spreading_table(), grid), grid.box());
      run.insist_on_sheets();
      run.fill({0, 0, grid.box().right - gap, grid.box().bottom - gap});
      run.advance(60);
      run.expect_sheets_ran();
    }
  }
}

TEST(Sheets, RunEveryKindOfLogicWithAndWithoutB0) {
  Random random(2);
  const auto with_background = [](kernel::RuleTable table, bool from_empty, bool from_full) {
    return table.set(0, from_empty).set(kernel::kNeighbourhoods - 1, from_full);
  };
  const kernel::RuleTable tables[] = {kernel::conway_table(),
                                      totalistic_table(0b1001000, 0b1100),
                                      totalistic_table(0b111001000, 0b111011000),
                                      totalistic_table(0b11000, 0b11000),
                                      totalistic_table(0b1101011, 0b10011010),
                                      totalistic_table(0b101010101, 0b101010101),
                                      with_background(random_isotropic_table(random), false, false),
                                      with_background(random_table(random), false, true),
                                      with_background(random_table(random), true, false),
                                      with_background(random_isotropic_table(random), true, true)};
  const Topology grids[] = {{}, {801, 127, true}, {801, 127, false}};
  for (std::size_t i = 0; i < std::size(tables); ++i) {
    const Rule rule(tables[i], grids[i % std::size(grids)]);
    SCOPED_TRACE(name_of(rule.topology()) << ", table " << i);
    toured(rule, Box::at({-400, -63}, 801, 127));
    expect_sheets_alone_to_match(rule, kernel::best_kernel());
  }
}

TEST(Sheets, StayWhileRowsAreReadAndReplaced) {
  Random random(5);
  for (const Topology grid : {Topology{700, 1100, true}, {1000, 700, false}, {600, 0, true}}) {
    const Rule rule(totalistic_table(0b11000, 0b11000), grid);
    const Box soup = grid.box().overlap({-500, -600, 499, 599});
    TileEngine in_sheets({.threads = 5});
    TileEngine in_windows;
    in_sheets.use_sheets(tiles::SheetUse::kEverywhere);
    in_windows.use_sheets(tiles::SheetUse::kNowhere);
    for (TileEngine* engine : {&in_sheets, &in_windows}) engine->set_rule(rule);
    const auto rows_between = [](Coord first, Coord last) {
      return Box{tiles::kWholePlane.left, first * 64, tiles::kWholePlane.right, last * 64 + 63};
    };
    const auto records_of = [](const std::vector<tiles::TileView>& views) {
      std::vector<std::pair<Point, tiles::TileRows>> records;
      records.reserve(views.size());
      for (const auto& [tile, rows] : views) records.emplace_back(tile, *rows);
      return records;
    };
    for (int round = 0; round < 40; ++round) {
      const Coord first = round == 0 ? -10 : pick(random, -10, 9);
      const Box rows = rows_between(first, round == 0 ? 9 : first + pick(random, 0, 2));
      // Some rounds leave the rows blank.
      TileMap fresh;
      const Box part = round % 4 == 3 ? Box{} : rows.overlap(soup);
      fresh.add_area(part, [round](Point tile, tiles::TileRows& words) {
        std::ranges::generate(
            words, [count = tile.x * 64 + tile.y * 4096 + round]() mutable { return tiles::mix(++count); });
      });
      std::vector<tiles::TileRecord> records;
      for (const auto& [tile, words] : fresh.tiles()) records.push_back({tile, *words});
      const Coord generations = round == 0 ? 5 : pick(random, 0, 20);
      for (TileEngine* engine : {&in_sheets, &in_windows}) {
        engine->replace_rows({&rows, 1}, records);
        engine->advance(generations);
      }
      ASSERT_TRUE(in_sheets.has_sheets());
      const Box read = rows_between(first - 1, first + 1);
      ASSERT_TRUE(records_of(in_sheets.read_rows(read)) == records_of(in_windows.tiles_in(read))) << round;
      ASSERT_EQ(in_sheets.summary(), in_windows.summary()) << round;
      ASSERT_TRUE(round % 5 != 4 || in_sheets.digest() == in_windows.digest()) << round;
    }
  }
}

TEST(Sheets, TakeEveryStride) {
  const Topology grid = {956, 256, true};
  SoupLockstep run(Rule(totalistic_table(0b11000, 0b11000), grid), grid.box());
  run.fill(grid.box());
  run.advance(1);
  for (int stride = 1; stride <= 17; ++stride) {
    for (const Watch watch : kWatches) {
      const WorkDone work = run.advance(stride, watch);
      EXPECT_EQ(work.sheet_cell_updates, work.cell_updates);
    }
  }
}

TEST(Sheets, GiveWayToWindowsAndComeBackAsCellsAreEdited) {
  const Box soup = Box::at({-500, -500}, 1000, 1000);
  const Box spot = Box::at({-20, 620}, 3, 3);
  const Watch watch = Watch::kSummaries;
  SoupLockstep run(Rule(), Box{-620, -620, 620, 720});
  run.fill(spot, 100);
  run.fill(Box::at({100, 650}, 10, 1), 100);
  EXPECT_EQ(run.advance(20, watch).sheet_cell_updates, 0U);

  run.fill(soup);
  run.advance(120);
  const WorkDone mixed = run.advance(15, watch);
  EXPECT_GT(mixed.sheet_cell_updates, 0U);
  EXPECT_LT(mixed.sheet_cell_updates, mixed.cell_updates);

  run.fill(Box::at({-40, 50}, 80, 30), 0);
  EXPECT_GT(run.advance(15, watch).sheet_cell_updates, 0U);

  run.fill(soup.grown(50), 0);
  run.advance(24, watch);
  const WorkDone thin = run.advance(30, watch);
  EXPECT_GT(thin.cell_updates, 0U);
  EXPECT_EQ(thin.sheet_cell_updates, 0U);
}

// Soups of any size on any grid, so that sheets border on windows, on each other, on themselves and on walls.
TEST(Sheets, MatchTheReferenceWhereverTheyLie) {
  Random random(4);
  const kernel::RuleTable tables[] = {spreading_table(), kernel::conway_table(),
                                      random_table(random).reset(0)};
  for (int trial = 0; trial < 24; ++trial) {
    const auto side = [&] { return pick(random, 0, 2) * 512 + pick(random, trial % 2 == 0 ? 1 : 30, 70); };
    Topology grid = {side(), side(), trial % 4 != 0, trial % 3 == 0};
    if (trial % 8 == 7) grid.twist = tiles::Twist::kMirrorY;
    SCOPED_TRACE(name_of(grid) << ", trial " << trial);
    const Box all = grid.box();
    SoupLockstep run(Rule(tables[trial / 2 % 3], grid), all);
    for (int round = 0; round < 3; ++round) {
      const Point corner = {pick(random, all.left - 200, all.right), pick(random, all.top - 200, all.bottom)};
      run.fill(Box::at(corner, pick(random, 201, 600), pick(random, 201, 600)));
      run.advance(static_cast<int>(pick(random, 8, 12)), kWatches[random() % 3]);
      run.advance(static_cast<int>(pick(random, 1, 17)), kWatches[random() % 3]);
    }
  }
}

// The narrowest that is cut in two, and bands that are as thin as any.
TEST(Sheets, AreCutWhenVeryWideAndSharedAmongManyThreads) {
  for (const Topology grid : {Topology{16385, 70, true, true}, {4100, 1030, true, true}}) {
    SCOPED_TRACE(name_of(grid));
    const Rule rule(spreading_table(), grid);
    TileEngine windows;
    TileEngine sheets({.threads = 64});
    windows.use_sheets(SheetUse::kNowhere);
    for (TileEngine* engine : {&windows, &sheets}) {
      engine->set_rule(rule);
      load_noise(*engine, grid.box());
      ASSERT_EQ(engine->advance(150), Stop::kArrived);
    }
    EXPECT_EQ(sheets.work_done().sheet_cell_updates, sheets.work_done().cell_updates);
    EXPECT_GT(sheets.work_done().shared_time.count(), 0);
    EXPECT_EQ(sheets.digest(), windows.digest());
  }
}

// One glider is lifted and flies into the sheet, and others leave it and are lifted.
TEST(Sheets, MeetCoastingShips) {
  TileEngine plain({.coasting = false});
  TileEngine mixed;
  plain.use_sheets(SheetUse::kNowhere);
  for (TileEngine* engine : {&plain, &mixed}) {
    engine->set_rule(Rule(totalistic_table(0b10001000, 0b1100), {}));
    load_noise(*engine, Box::at({}, 1024, 1024));
    for (Coord i = 0; i < 8; ++i) add_cells(*engine, picture(kGlider, {-700 + 40 * i, -600}));
    ASSERT_EQ(engine->advance(4'000), Stop::kArrived);
  }
  EXPECT_GT(mixed.ship_intervals_coasted(), 0U);
  EXPECT_TRUE(mixed.has_sheets());
  EXPECT_EQ(mixed.digest(), plain.digest());
}

TEST(Sheets, FollowASoupAsItTurnsToAsh) {
  const Topology grid = {956, 128, true};
  SoupLockstep run(Rule(kernel::conway_table(), grid), grid.box());
  run.fill(grid.box());
  run.tour();
  run.expect_sheets_ran();
  WorkDone latest;
  for (int round = 0; round < 80; ++round) latest = run.advance(30 + round % 7, kWatches[round % 3]);
  EXPECT_GT(latest.cell_updates, 0U);
  EXPECT_EQ(latest.sheet_cell_updates, 0U);
}

TEST(Sheets, FallAsleepAndWakeToAnotherRule) {
  const kernel::RuleTable vote = totalistic_table(0b111100000, 0b111110000);
  for (const Topology grid : {Topology{}, {900, 250, true}, {900, 250, false}}) {
    for (const Watch watch : kWatches) {
      SCOPED_TRACE(name_of(grid));
      const Box soup = Box::at({-450, -125}, 900, 250);
      SoupLockstep run(Rule(vote, grid), soup.grown(25));
      run.fill(soup, 50);
      run.advance(300, watch);
      if (grid.bounded()) run.expect_sheets_ran();
      EXPECT_TRUE(run.engine().asleep());
      EXPECT_EQ(run.advance(5, watch).passes, 0U);
      run.set_table(spreading_table());
      EXPECT_GT(run.advance(23, watch).cell_updates, 0U);
    }
  }
}

// The still lifes and blinkers lie in sleeping groups, and in the sheet.
TEST(Sheets, AreTalliedWithWhatSleepsAroundThem) {
  SoupLockstep run(Rule(), Box{-60, -60, 1200, 1200});
  for (const Point corner : {Point{100, 1015}, {700, 1050}, {300, 1150}, {1150, 20}}) {
    run.fill(Box::at(corner, 3, 1), 100);
    run.fill(Box::at(corner + Point{10, 0}, 2, 2), 100);
  }
  run.fill(Box::at({10, 10}, 1000, 970));
  run.advance(8);
  for (const Watch watch : {Watch::kSummaries, Watch::kDigests}) {
    const WorkDone work = run.advance(18, watch);
    EXPECT_GT(work.sheet_cell_updates, 0U);
  }
}

TEST(Sheets, AreSharedAmongThreads) {
  for (const Topology grid : {Topology{}, {1300, 1100, true}}) {
    SCOPED_TRACE(name_of(grid));
    const SoupLockstep run = toured(Rule(kernel::conway_table(), grid), Box::at({-650, -550}, 1300, 1100));
    run.expect_sheets_ran();
    EXPECT_GT(run.engine().work_done().shared_time.count(), 0);
  }
}

// At some of these limits a sheet is lifted, and must land again before it has been stepped.
TEST(Sheets, AreLeftOutWhenTheyWouldPassTheMemoryLimit) {
  const Topology grid = {1024, 1024, true};
  const auto run = [&](std::size_t memory_limit) {
    TileEngine engine({.memory_limit = memory_limit});
    engine.set_rule(Rule(kernel::conway_table(), grid));
    load_noise(engine, grid.box());
    EXPECT_EQ(engine.advance(40), Stop::kArrived);
    return std::pair(engine.digest(), engine.has_sheets());
  };
  const auto [digest, has_sheets] = run(1'000'000);
  EXPECT_TRUE(has_sheets);
  EXPECT_EQ(run(310'000), std::pair(digest, false));
  for (std::size_t limit = 320'000; limit < 500'000; limit += 10'000)
    EXPECT_EQ(run(limit).first, digest) << limit;
}

TEST(Sheets, HaveFewerBandsRatherThanPassTheMemoryLimit) {
  const Topology grid = {4096, 4096, true};
  std::set<std::uint64_t> digests;
  for (const std::size_t megabytes : {6, 12, 100}) {
    TileEngine engine({.threads = 64, .memory_limit = megabytes << 20});
    engine.set_rule(Rule(kernel::conway_table(), grid));
    load_noise(engine, grid.box());
    ASSERT_EQ(engine.advance(300), Stop::kArrived);
    EXPECT_EQ(engine.work_done().sheet_cell_updates, engine.work_done().cell_updates) << megabytes;
    EXPECT_GT(engine.work_done().shared_time.count(), 0);
    digests.insert(engine.digest());
  }
  EXPECT_EQ(digests.size(), 1U);
}

// A sheet keeps its neighbours awake, but the run must stop only in the last block, and lose no cell.
TEST(Sheets, RunUpToTheEdgeOfTheCoordinates) {
  const Rule rule(spreading_table(), {});
  const Coord limit = tiles::kCoordinateLimit;
  Random random(3);
  for (Coord gap = 72; gap < 88; ++gap) {
    const Box soups[] = {Box::at({limit - gap - 400, 0}, 400, 128), Box::at({-limit + gap, 0}, 400, 128),
                         Box::at({56, limit - gap - 128}, 400, 128), Box::at({56, -limit + gap}, 400, 128)};
    for (const Box& soup : {soups[gap % 2], soups[2 + gap / 2 % 2]}) {
      SCOPED_TRACE(testing::PrintToString(soup));
      TileEngine engine;
      engine.use_sheets(SheetUse::kEverywhere);
      engine.set_rule(rule);
      DenseLife reference(rule, soup.grown(gap));
      draw_noise(random, soup, 50, [&](Point cell, bool alive) {
        if (alive) engine.set_cell(cell);
        reference.set_cell(cell, alive);
      });
      ASSERT_EQ(engine.advance(100), Stop::kOutOfRange);
      ASSERT_LE(engine.generation(), static_cast<Generation>(gap));
      EXPECT_GT(engine.generation() + tiles::kBlockSide, static_cast<Generation>(gap));
      while (reference.generation() < engine.generation()) reference.step();
      ASSERT_EQ(engine.digest(), reference.tally().digest);
    }
  }
}

TEST(Sheets, RecoverFromEveryFailedAllocation) {
  constexpr Generation kGoal = 38;
  for (const Topology grid : {Topology{}, {1030, 140, true}}) {
    const Rule rule(spreading_table(), grid);
    const Box soup = Box::at({-500, -60}, 1000, 120);
    TileEngine source;
    source.set_rule(rule);
    load_noise(source, soup);
    const tiles::Pattern start = source.snapshot();
    DenseLife reference(rule, soup.grown(kGoal));
    add_cells(reference, cells_of(source));
    std::vector<std::uint64_t> digests = {reference.tally().digest};
    for (; reference.generation() < kGoal; digests.push_back(reference.tally().digest)) reference.step();

    int stopped = 0;
    for (std::int64_t trial = 4;; ++trial) {
      SCOPED_TRACE(name_of(grid) << ", trial " << trial);
      TileEngine engine;
      engine.use_sheets(SheetUse::kEverywhere);
      engine.load(start);
      std::uint64_t digest = 0;
      bool digests_agree = true;
      tiles::Observer observer;
      if (trial % 4 >= 2) {
        observer.digest = &digest;
        observer.on_generation = [&](Generation generation, const tiles::Summary&) {
          digests_agree = digests_agree && digest == digests[generation];
        };
      }
      {
        const FailingAllocation failure(trial / 4, trial % 2 == 1);
        stopped += engine.advance(kGoal, observer) == Stop::kOutOfMemory ? 1 : 0;
      }
      ASSERT_EQ(engine.digest(), digests.at(engine.generation()));
      ASSERT_EQ(engine.advance_to(kGoal, observer), Stop::kArrived);
      ASSERT_EQ(engine.digest(), digests.back());
      ASSERT_TRUE(digests_agree);
      if (FailingAllocation::has_struck()) continue;
      ASSERT_GT(engine.work_done().sheet_cell_updates, 0U);
      if (trial % 4 == 3) break;
    }
    EXPECT_GT(stopped, 10);
  }
}

}  // namespace
}  // namespace tilelife::test
