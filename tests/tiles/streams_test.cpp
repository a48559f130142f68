#include "tiles/hashing/streams.hpp"

#include <gtest/gtest.h>

#include "tests/support/lockstep.hpp"
#include "tests/support/same_cells.hpp"
#include "tiles/engines/hash_engine.hpp"

namespace tilelife::test {
namespace {

// In a random phase, near the origin.
Cells ship_on(std::size_t axis, bool is_forward, Random& random) {
  // The glider goes south-east, and the other east.
  const Cells ship =
      reference_run(picture(axis < 2 ? kGlider : "o..o/....o/o...o/.oooo"), static_cast<int>(random() % 4));
  Cells turned;
  for (Point cell : ship) {
    if (axis == 1) cell.y = -cell.y;
    if (axis == 3) std::swap(cell.x, cell.y);
    turned.insert(is_forward ? cell : Point{} - cell);
  }
  return turned;
}

// Streams through the origin's surroundings, each some way to the side of the last: at the least gap they
// collide.
Cells random_streams(Random& random, std::size_t axis, Coord reach, Coord least_gap, Coord most_gap) {
  const auto [shift, normal] = tiles::kAxes[axis];
  const Point across = normal.x != 0 ? Point{1, 0} : Point{0, 1};
  const Coord speed = std::max(shift.x, shift.y);
  Cells cells;
  Coord lane = pick(random, -100, 0);
  for (Coord streams = pick(random, 2, 11); streams > 0;
       --streams, lane += pick(random, least_gap, most_gap)) {
    const bool is_forward = random() % 2 == 0;
    const Coord widest = pick(random, 16, 100);
    for (Coord along = -reach / speed; along < reach / speed; along += pick(random, 8, widest))
      cells.merge(moved(ship_on(axis, is_forward, random), shift * along + across * lane));
  }
  return cells;
}

TEST(Streams, AShortCutIsTheTrueFutureOrIsNotTaken) {
  std::array<int, 2> outcomes{};
  for (int seed = 0; seed < 400; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const int level = 9 + seed / 4 % 2;
    const Coord side = Coord{1} << level;
    const Box square = Box::at(tiles::Tree::kCentre - Point{side / 2, side / 2}, side, side);
    Cells cells = random_streams(random, seed % 4, side, seed % 3 == 0 ? 8 : 20, seed % 5 == 0 ? 30 : 90);
    // What lies at the very edge can still reach the middle, along a stream.
    const Coord depth = pick(random, 0, 20);
    if (seed % 7 == 0)
      cells.merge(picture(kRPentomino, {square.left + depth, square.top + depth + pick(random, 0, 9)}));
    if (seed % 11 == 0)
      cells.merge(picture("oo/oo", {pick(random, -4, 4) * 32 - 1, pick(random, -4, 4) * 32}));
    std::erase_if(cells, [&](Point cell) { return !square.contains(cell); });
    TileEngine stepped;
    if (seed % 13 == 0) stepped.set_rule({kernel::totalistic_table(0b1001000, 0b1100), {}});
    add_cells(stepped, cells);
    tiles::Tree tree;
    tree.assign(stepped);
    ASSERT_EQ(tree.root().level, level);

    const std::vector kernels = kernels_under_test();
    const tiles::Programs programs = {&stepped.rule().program_from(0), &stepped.rule().program_from(1)};
    const auto mover = std::make_unique<tiles::StreamMover>(tree.table(), *kernels[seed % kernels.size()],
                                                            programs, 0, [] { return false; });
    const std::optional<tiles::Id> future = mover->future_of(tree.root().id, level, 0);
    ++outcomes[future ? 1 : 0];
    if (!future) continue;
    tree.set_root({*future, level - 1});
    stepped.advance(side / 4);
    Cells wanted = cells_of(stepped);
    std::erase_if(wanted, [&](Point cell) { return !square.grown(-side / 4).contains(cell); });
    ASSERT_EQ(cells_of(tree), wanted);
  }
  EXPECT_GT(outcomes[0], 100);
  EXPECT_GT(outcomes[1], 100);
}

TEST(Streams, ThatPassGrazeCrossOrCollideAgreeWithTiles) {
  tiles::HashingDone total;
  for (int seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Cells cells = random_streams(random, seed % 4, 4'000, seed % 3 == 0 ? 10 : 24, 70);
    if (seed % 5 == 0)
      cells.merge(moved(random_streams(random, (seed + 1) % 4, 300, 24, 70), {1'500, 1'500}));
    TileEngine stepped;
    add_cells(stepped, cells);
    tiles::HashEngine hashed({.threads = static_cast<int>(pick(random, 1, 4)),
                              .memory_limit = std::size_t{2} << pick(random, 20, 23)});
    hashed.load(stepped.snapshot());
    while (stepped.generation() < 3'000) {
      if (random() % 4 == 0) hashed.allow_jumps_of(1'024);
      const auto stride = static_cast<Generation>(random() % 2 == 0 ? pick(random, 1, 1'500) : 1'024);
      stepped.advance(stride);
      ASSERT_EQ(hashed.advance(stride), tiles::Stop::kArrived);
      ASSERT_NO_FATAL_FAILURE(expect_same_cells(hashed, stepped));
    }
    total.collections += hashed.work_done().collections;
    total.squares_moved += hashed.work_done().squares_moved;
  }
  EXPECT_GT(total.collections, 10U);
  EXPECT_GT(total.squares_moved, 500U);
}

// The square that holds both streams, spliced, is more than the table has room for beside what it must keep.
TEST(Streams, GetOnWithinAnyMemoryOrSayThatTheyCannot) {
  Random random(5);
  Cells cells;
  for (const bool is_forward : {false, true}) {
    for (Coord along = 0; along < 200'000; along += pick(random, 8, 40))
      cells.merge(moved(ship_on(0, is_forward, random), {along + (is_forward ? 30 : 0), along}));
  }
  TileMap start;
  add_cells(start, cells);
  constexpr Generation kLast = 1 << 18;
  std::set<std::uint64_t> digests;
  int arrivals = 0;
  for (const std::size_t limit : {1'600'000, 2'000'000, 2'500'000, 3'000'000, 100'000'000}) {
    tiles::HashEngine engine({.memory_limit = limit}, start, limit, {});
    if (engine.advance(kLast, {[&] { return engine.work_done().collections < 2'000; }}) !=
        tiles::Stop::kArrived) {
      ASSERT_LT(engine.work_done().collections, 2'000U) << limit;
      continue;
    }
    ++arrivals;
    digests.insert(engine.digest());
  }
  EXPECT_GE(arrivals, 3);
  EXPECT_EQ(digests.size(), 1U);
}

// A splice that did each of their squares by itself would never end.
TEST(Streams, OfTwoGunsPassEachOtherForAVastDistance) {
  constexpr Coord kApart = Coord{1} << 40;
  Cells cells = picture(kGosperGun);
  for (const Point cell : picture(kGosperGun)) cells.insert(Point{kApart + 100, kApart} - cell);
  tiles::HashEngine engine;
  add_cells(engine, cells);
  constexpr Generation kPeriods = 3 * kApart / 30;
  ASSERT_EQ(engine.advance(30 * kPeriods), tiles::Stop::kArrived);
  EXPECT_TRUE(engine.summary().population == 2 * (36 + 5 * kPeriods));
  EXPECT_GT(engine.work_done().squares_moved, 0U);
}

}  // namespace
}  // namespace tilelife::test
