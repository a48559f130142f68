// Boards: grids that count from their corner and hold true states.
#include "kernel/registry.hpp"
#include "tests/support/rules.hpp"
#include "tests/support/soup_lockstep.hpp"

namespace tilelife::test {
namespace {

constexpr Topology board_of(Coord width, Coord height, bool wraps) { return {width, height, wraps, true}; }

TEST(BoardEngine, MatchesTheReferenceWithAndWithoutB0) {
  Random random(1);
  const kernel::RuleTable tables[] = {spreading_table(), kernel::totalistic_table(0b1101011, 0b10011010),
                                      kernel::totalistic_table(0b110011111, 0b111011111),
                                      random_table(random).set(0)};
  for (const auto& [width, height] : {std::pair<Coord, Coord>{1, 1}, {7, 3}, {64, 64}, {513, 70}}) {
    for (const kernel::RuleTable& table : tables) {
      for (const bool wraps : {false, true}) {
        const Rule rule(table, board_of(width, height, wraps));
        SCOPED_TRACE(name_of(rule.topology()) << ", B0 " << table[0]);
        SoupLockstep run(rule, rule.topology().box());
        run.fill(Box::at({}, 20, 20));
        run.tour();
        expect_sheets_alone_to_match(rule, kernel::best_kernel());
      }
    }
  }
}

TEST(BoardEngine, FillsWhenEmptyUnderB0AndThenSleeps) {
  for (const unsigned survival : {0U, 0b111111111U}) {
    const Rule rule(kernel::totalistic_table(1, survival), board_of(1100, 600, false));
    auto empty = std::make_shared<TileMap>();
    empty->set_rule(rule);
    TileEngine engine;
    engine.load(tiles::Pattern(std::move(empty)));
    ASSERT_EQ(engine.advance(1001), Stop::kArrived);
    EXPECT_EQ(engine.summary(), (tiles::Summary{660'000, {0, 0, 1099, 599}}));
    EXPECT_TRUE(engine.asleep());
    ASSERT_EQ(engine.advance(1), Stop::kArrived);
    EXPECT_EQ(engine.summary().population, survival == 0 ? 0 : 660'000);
  }
}

// The background flashes, so a window over it is empty in every other generation.
TEST(BoardEngine, WakesEmptySpaceForANewRuleOrAnEdit) {
  const Topology board = board_of(600, 200, true);
  SoupLockstep run(Rule(kernel::conway_table(), board), board.box());
  run.fill(Box::at({10, 10}, 2, 2), 100);
  run.advance(9);
  run.set_table(kernel::totalistic_table(0b1000101, 0b10));
  for (const Watch watch : kWatches) {
    run.advance(21, watch);
    run.fill(Box::at({505, 195}, 12, 5));
    for (const int stride : {1, 1, 6, 7}) run.advance(stride, watch);
  }
}

TEST(BoardEngine, RunsOutOfMemoryAtOnceIfItCouldNotBeFilled) {
  TileEngine engine({.memory_limit = 1'000'000'000});
  engine.set_rule(Rule(kernel::totalistic_table(1, 0), board_of(Coord{1} << 40, Coord{1} << 40, true)));
  EXPECT_EQ(engine.advance(1), Stop::kOutOfMemory);
  EXPECT_EQ(engine.store().group_count(), 0U);
}

}  // namespace
}  // namespace tilelife::test
