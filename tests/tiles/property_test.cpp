// The engine beside the plain reference, on seeded random patterns, strides, rules and grids.
#include "tests/support/lockstep.hpp"
#include "tests/support/rules.hpp"

namespace tilelife::test {
namespace {

using tiles::Rule;
using tiles::Topology;

Cells random_patch(Random& random, Point corner, Coord largest) {
  const Coord width = pick(random, 1, largest);
  return random_cells(random, Box::at(corner, width, pick(random, 1, largest)), 0.4);
}

Topology random_grid(Random& random) {
  const auto size = [&]() -> Coord {
    const Coord sizes[] = {0,   pick(random, 1, 9), pick(random, 10, 70), 64, 128, pick(random, 1010, 1040),
                           1024};
    return sizes[random() % std::size(sizes)];
  };
  const Coord width = size();
  const Coord height = size();
  return {width, height, random() % 3 != 0};
}

// Patches on the corners and edges of the grid.
Cells cells_on(Random& random, const Topology& grid, Coord largest) {
  const Box box = grid.box().overlap(Box::at({-600, -600}, 1200, 1200));
  Cells cells;
  for (int patch = 0; patch < 3; ++patch) {
    const Coord x = std::array{box.left, Coord{0}, box.right}[random() % 3] - largest / 3;
    const Coord y = std::array{box.top, Coord{0}, box.bottom}[random() % 3] - largest / 3;
    for (const Point cell : random_patch(random, {x, y}, largest)) {
      if (box.contains(cell)) cells.insert(cell);
    }
  }
  return cells;
}

class Seeded : public testing::TestWithParam<int> {
 protected:
  Random random_{static_cast<std::uint64_t>(GetParam())};
};

TEST_P(Seeded, SoupsAtAwkwardPlaces) {
  Cells cells;
  for (int patch = 0; patch < 3; ++patch)
    cells = united(cells, random_patch(random_, awkward_place(random_), 30));
  Lockstep(Rule(), cells).wander(random_, 300);
}

TEST_P(Seeded, GlidersHitSleepingAsh) {
  const Point corner = awkward_place(random_);
  const Cells ash = united(united(picture("oo/oo", corner), picture("ooo", corner + Point{6, 2})),
                           picture("oo/o/...o/..oo", corner + Point{-3, 7}));
  const Coord distance = pick(random_, 40, 70);
  Lockstep lockstep(Rule(),
                    united(ash, picture(kGlider, corner - Point{distance + pick(random_, -6, 6), distance})));
  lockstep.wander(random_, 450);
}

TEST_P(Seeded, EditsAndRuleChangesBetweenSteps) {
  const Point corner = awkward_place(random_);
  Lockstep lockstep(Rule(), random_patch(random_, corner, 20));
  for (int round = 0; round < 12; ++round) {
    lockstep.wander(random_, static_cast<int>(pick(random_, 1, 40)));
    if (!lockstep.cells().empty()) lockstep.set_cell(*lockstep.cells().begin(), false);
    for (const Point cell : random_patch(random_, corner + Point{pick(random_, -30, 30), 0}, 4))
      lockstep.set_cell(cell, true);
    if (round % 4 == 3)
      lockstep.set_rule(Rule(kernel::totalistic_table(round == 7 ? 0b1000 : 0b1001000, 0b1100), {}));
  }
}

TEST_P(Seeded, LifeOnToriTubesAndWalledPlanes) {
  for (int round = 0; round < 3; ++round) {
    const Topology grid = random_grid(random_);
    SCOPED_TRACE(testing::Message() << grid.width << 'x' << grid.height
                                    << (grid.wraps ? " torus" : " plane"));
    Lockstep(Rule(kernel::conway_table(), grid), cells_on(random_, grid, 30)).wander(random_, 200);
  }
}

TEST_P(Seeded, RandomRulesOnRandomGrids) {
  const auto general = GetParam() % 2 == 0 ? random_isotropic_table : random_table;
  for (const auto make_table : {random_totalistic_table, random_totalistic_table, general}) {
    const Topology grid = random_() % 3 == 0 ? Topology{} : random_grid(random_);
    SCOPED_TRACE(testing::Message() << grid.width << 'x' << grid.height
                                    << (grid.wraps ? " torus" : " plane"));
    Lockstep(Rule(make_table(random_), grid), cells_on(random_, grid, 12)).wander(random_, 24);
  }
}

INSTANTIATE_TEST_SUITE_P(Engine, Seeded, testing::Range(0, 16));

// The lone cells die at once, having made one tall window.
TEST(Engine, TalliesFindTheBoundsInEitherHalfOfATallWindow) {
  for (const Coord height : {20, 59, 66, 100}) {
    Cells cells = picture(kRPentomino, {30, height});
    for (Coord y = 10; y < 115; y += 4) cells.insert({20, y});
    Lockstep(Rule(), cells).advance(14, true);
  }
}

TEST(Engine, ALargeSoupFillsWholeBatchesOfTallWindows) {
  Random random(1);
  Lockstep lockstep(Rule(), random_cells(random, Box::at({-130, -150}, 260, 290), 0.3));
  for (const int stride : {7, 1, 1, 5, 3}) lockstep.advance(stride, stride != 5);
}

}  // namespace
}  // namespace tilelife::test
