// Shifted tori, Klein bottles, cross-surfaces and spheres, against the references.
#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "kernel/registry.hpp"
#include "tests/support/rules.hpp"
#include "tests/support/soup_lockstep.hpp"

namespace tilelife::test {
namespace {

using driver::parse_grid;

std::vector<Topology> joined_grids(Coord w, Coord h, Random& random) {
  std::vector<Topology> grids;
  for (const char* form : {"T{0}+{2},{1}", "T{0},{1}-{2}", "K{0}*,{1}", "K{0},{1}*", "K{0}*+1,{1}",
                           "K{0},{1}*+1", "C{0},{1}", "S{0}"}) {
    const Topology grid = parse_grid(fmt::format(fmt::runtime(form), w, h, pick(random, 1, 2000)));
    if (std::ranges::find(grids, grid) == grids.end()) grids.push_back(grid);
  }
  return grids;
}

// Counts its neighbours but for two, modulo 2: it never calms down, and every mirror and turn changes it.
kernel::RuleTable lopsided_table() {
  kernel::RuleTable table;
  for (unsigned block = 0; block < kernel::kNeighbourhoods; ++block)
    table[block] = std::popcount(block & 0b001'111'111U) % 2 == 1;
  return table;
}

TEST(Joins, UnfoldIntoTheRingThatGollyDescribes) {
  Random random(1);
  for (Coord size = 0; size < 36; ++size) {
    for (const Topology& grid : joined_grids(size % 6 + 1, size / 6 + 1, random)) {
      for (const Point place : ring_around(grid.box()))
        ASSERT_EQ(grid.cell_at(place), reference_stand_in(grid, place)) << name_of(grid);
    }
  }
}

TEST(Joins, AllowSeveralGenerationsAPassOnlyUnderRulesThatCannotTellTheirTwist) {
  const Rule hexagonal = driver::parse_rule("B2/S34H");
  const Rule isotropic = driver::parse_rule("B2-a/S12");
  for (const char* grid : {"T9+2,9", "K9*,9", "K9,9*", "C9,9", "S9"}) {
    EXPECT_TRUE(isotropic.on(parse_grid(grid)).unfolds()) << grid;
    EXPECT_EQ(hexagonal.on(parse_grid(grid)).unfolds(), grid[0] == 'T') << grid;
  }

  kernel::RuleTable falling;
  for (unsigned block = 0; block < kernel::kNeighbourhoods; ++block)
    falling[block] = (block & kernel::neighbour_bit(0, -1)) != 0;
  for (const char* grid : {"K20*,9", "K20,9*", "C20,9"}) {
    const Rule rule(falling, parse_grid(grid));
    EXPECT_EQ(rule.unfolds(), rule.topology().twist == tiles::Twist::kMirrorX);
    toured(rule, rule.topology().box());
  }
}

// On the smallest, a halo crosses many joins.
TEST(Joins, OfSmallGridsAreExactInWindowsAndSheets) {
  Random random(2);
  const Rule rules[] = {
      {spreading_table(), {}}, {lopsided_table(), {}}, {kernel::totalistic_table(0b1101011, 0b10011010), {}}};
  for (const auto& [width, height] :
       {std::pair<Coord, Coord>{1, 1}, {2, 3}, {5, 2}, {16, 17}, {67, 40}, {130, 1}}) {
    for (const Topology& grid : joined_grids(width, height, random)) {
      for (const Rule& rule : rules) {
        SCOPED_TRACE(name_of(grid) << ", rule " << &rule - rules);
        SoupLockstep run(rule.on(grid), grid.box());
        run.fill(grid.box(), 60);
        for (const int stride : {7, 1, 2, 5}) run.advance(stride, kWatches[random() % 3]);
        expect_sheets_alone_to_match(rule.on(grid), kernel::best_kernel());
      }
    }
  }
}

// One patch by an edge has to wake whatever is across the joins, where there may be no group yet.
TEST(Joins, CarryChangesToSleepingAndAbsentGroups) {
  Random random(3);
  const Rule lopsided(lopsided_table(), {});
  for (const auto& [width, height] : {std::pair<Coord, Coord>{1030, 1027}, {1101, 12}, {10, 1024}}) {
    for (const Topology& grid : joined_grids(width, height, random)) {
      const Box box = grid.box();
      for (int trial = 0; trial < 4; ++trial) {
        const std::vector<Point> ring = ring_around(box.grown(-pick(random, 1, 4)));
        const Point corner = {random() % 2 == 0 ? box.left : box.right,
                              random() % 2 == 0 ? box.top : box.bottom};
        const Point cell = trial == 0 ? corner : ring[random() % ring.size()];
        SCOPED_TRACE(name_of(grid) << ", " << testing::PrintToString(cell));
        Lockstep run(trial == 3 ? lopsided.on(grid) : Rule(spreading_table(), grid), {cell});
        for (const int stride : {7, 1, 7}) run.advance(stride, trial == 1);
      }
    }
  }
}

TEST(Joins, CarryAFrontOverInSheets) {
  Random random(4);
  for (const Topology& grid : joined_grids(902, 258, random)) {
    SCOPED_TRACE(name_of(grid));
    const Coord gap = pick(random, 23, 38);
    SoupLockstep run(Rule(spreading_table(), grid), grid.box());
    run.insist_on_sheets();
    run.fill({0, grid.box().bottom - 250, grid.box().right - gap, grid.box().bottom - gap});
    run.advance(45);
    run.advance(15, Watch::kDigests);
    run.expect_sheets_ran();
  }
}

TEST(Joins, AreExactOnThreadsAndWhereTilesLineUp) {
  for (const char* name : {"T1024+192,896", "S1025"}) {
    const Topology grid = parse_grid(name);
    SCOPED_TRACE(name_of(grid));
    SoupLockstep run(Rule(kernel::conway_table(), grid), grid.box());
    run.fill(grid.box());
    run.advance(70);
    run.expect_sheets_ran();
    EXPECT_GT(run.engine().work_done().shared_time.count(), 0);
  }
}

TEST(Joins, LetASoupFallAsleep) {
  Random random(5);
  const kernel::RuleTable vote = kernel::totalistic_table(0b111100000, 0b111110000);
  for (const Topology& grid : joined_grids(70, 52, random)) {
    SoupLockstep run(Rule(vote, grid), grid.box());
    run.fill(grid.box(), 50);
    for (int round = 0; round < 70; ++round) run.advance(1 + round % 8);
    EXPECT_TRUE(run.engine().asleep()) << name_of(grid);
  }
}

TEST(Joins, ServeTheLargestGrids) {
  const Coord side = tiles::kCoordinateLimit;
  Random random(6);
  for (const Topology& grid : joined_grids(side, side, random)) {
    const Point corner = grid.box().corner();
    TileEngine engine;
    engine.set_rule(Rule(kernel::conway_table(), grid));
    add_cells(engine, picture("ooo/o/.o", corner + Point{5000, 3}));
    ASSERT_EQ(engine.advance(80), Stop::kArrived);
    Cells expected;
    for (const Point place : picture("ooo/o/.o", corner + Point{4980, -17}))
      expected.insert(grid.cell_at(place));
    EXPECT_EQ(cells_of(engine), expected) << name_of(grid);
  }
}

}  // namespace
}  // namespace tilelife::test
