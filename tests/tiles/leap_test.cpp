#include <gtest/gtest.h>

#include <map>

#include "tests/support/same_cells.hpp"
#include "tiles/engines/auto_engine.hpp"
#include "tiles/stacks/board_stack.hpp"

namespace tilelife::test {
namespace {

constexpr Generation kBeyondStepping = 1'000'000'000'000'000;

tiles::Rule life_on_torus(Coord width, Coord height) {
  return {kernel::conway_table(), {width, height, true, true}};
}

// Where the plain reference has a small grid at any generation, by noting every state until one comes again.
class PlainHistory {
 public:
  PlainHistory(Cells cells, const tiles::Rule& rule) {
    for (Generation now = 0; now < 1'500; ++now) {
      const auto [known, is_new] = seen_.try_emplace({cells, now % 2}, now);
      if (!is_new) {
        period_ = now - known->second;
        return;
      }
      states_.push_back(cells);
      cells = reference_step(cells, rule.table(), rule.topology(), now);
    }
  }

  [[nodiscard]] bool repeats() const { return period_ != 0; }
  [[nodiscard]] const Cells& at(Generation generation) const {
    const Generation start = states_.size() - period_;
    return states_[generation < start ? generation : start + (generation - start) % period_];
  }

 private:
  std::map<std::pair<Cells, Generation>, Generation> seen_;
  std::vector<Cells> states_;
  Generation period_ = 0;
};

TEST(Leaping, MatchesTheReferenceOnSmallGridsOfEveryKind) {
  int far_runs = 0;
  for (int seed = 0; seed < 120; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    tiles::Topology grid = {pick(random, 3, 6), pick(random, 3, 6), seed % 5 != 0, seed % 5 == 1};
    if (seed % 5 == 2) grid.twist = tiles::Twist::kMirrorX;
    const tiles::Rule rule = any_rule(random, seed).on(grid);
    const Cells cells = random_cells(random, grid.box(), 0.5);
    const PlainHistory history(cells, rule);
    if (!history.repeats()) continue;
    tiles::AutoEngine engine;
    engine.set_rule(rule);
    add_cells(engine, cells);
    // Short strides and pauses fall within the sampling and the proof.
    while (engine.generation() < 30'000) {
      engine.advance(pick(random, 1, 3'000), {[&] { return random() % 256 != 0; }});
      ASSERT_EQ(cells_of(engine), history.at(engine.generation()));
    }
    for (const Generation goal : {kBeyondStepping + random() % 1'000, ~Generation{0} - 1, ~Generation{0}}) {
      ASSERT_EQ(engine.advance_to(goal, {}), tiles::Stop::kArrived);
      ASSERT_EQ(cells_of(engine), history.at(goal));
    }
    far_runs += engine.asleep() ? 0 : 1;
  }
  EXPECT_GT(far_runs, 15);
}

TEST(Leaping, FindsALongPeriodAndForgetsItAtAnEdit) {
  constexpr Coord kWidth = 101;
  constexpr Coord kHeight = 103;
  constexpr Generation kLap = 4 * kWidth * kHeight;
  tiles::AutoEngine engine;
  engine.set_rule(life_on_torus(kWidth, kHeight));
  add_cells(engine, picture(kGlider));
  ASSERT_EQ(engine.advance(kBeyondStepping / kLap * kLap + 40), tiles::Stop::kArrived);
  ASSERT_EQ(cells_of(engine), picture(kGlider, {10, 10}));

  add_cells(engine, picture(kRPentomino, {60, 20}));
  TileEngine stepped;
  stepped.load(engine.snapshot());
  engine.advance(3 * kLap);
  stepped.advance(3 * kLap);
  expect_same_cells(engine, stepped);
}

// Under this rule a dense board repeats and never sleeps, so it is sampled where it lies in a sheet.
TEST(Leaping, ServesADenseBoard) {
  kernel::RuleTable drifts;
  for (unsigned cells = 0; cells < kernel::kNeighbourhoods; ++cells)
    drifts[cells] = (cells & kernel::neighbour_bit(-1, 0)) != 0;
  TileEngine stepped;
  load_noise(stepped, Box::at({}, 300, 200));
  stepped.set_rule({drifts, {300, 200, true, true}});
  tiles::AutoEngine engine;
  engine.load(stepped.snapshot());
  ASSERT_EQ(engine.advance(300 * kBeyondStepping + 77), tiles::Stop::kArrived);
  stepped.advance(77);
  EXPECT_EQ(cells_of(engine), cells_of(stepped));
}

TEST(Leaping, ServesAStackOfBoards) {
  Random random(3);
  const tiles::Rule rule = life_on_torus(8, 8);
  tiles::BoardStack stack(rule, 40, {.method = tiles::Method::kAuto});
  std::vector<PlainHistory> histories;
  for (int board = 0; board < stack.count(); ++board) {
    const Cells cells = board % 4 == 0 ? picture(kGlider) : random_cells(random, rule.topology().box(), 0.4);
    TileMap map;
    add_cells(map, cells);
    stack.add(board, map);
    ASSERT_TRUE(histories.emplace_back(cells, rule).repeats());
  }
  stack.advance(kBeyondStepping + 13);
  for (int board = 0; board < stack.count(); ++board)
    EXPECT_EQ(cells_of(*stack.pattern(board)), histories[board].at(kBeyondStepping + 13)) << board;
}

}  // namespace
}  // namespace tilelife::test
