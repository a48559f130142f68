// Ships that are left unstepped must end up just where stepping would have put them.
#include "tests/support/lockstep.hpp"

namespace tilelife::test {
namespace {

using tiles::CoastingShips;
using tiles::Rule;
using tiles::Stop;

constexpr int kVoyage = CoastingShips::kShortestCoast;
constexpr std::string_view kLightweight = ".o..o/o/o...o/oooo";
constexpr std::string_view kPentadecathlon = "..o....o/oo.oooo.oo/..o....o";
constexpr std::string_view kGun =
    "........................o/......................o.o/............oo......oo............oo/"
    "...........o...o....oo............oo/oo........o.....o...oo/oo........o...o.oo....o.o/"
    "..........o.....o.......o/...........o...o/............oo";

Cells turned_at_random(Random& random, const Cells& cells, Point corner) {
  const std::uint64_t turn = random();
  Cells turned;
  for (auto [x, y] : cells) {
    if (turn % 2 == 1) std::swap(x, y);
    turned.insert(corner + Point{turn / 2 % 2 == 1 ? -x : x, turn / 4 % 2 == 1 ? -y : y});
  }
  return turned;
}

struct History {
  std::vector<tiles::Summary> summaries;
  std::vector<std::uint64_t> digests;
  std::uint64_t ship_intervals = 0;
};

// For runs too long for the reference, against which plain stepping is tested elsewhere.
std::uint64_t expect_as_if_stepped(const Rule& rule, const Cells& cells, std::initializer_list<int> strides) {
  const auto history_of = [&](bool coasting) {
    TileEngine engine({.coasting = coasting});
    engine.set_rule(rule);
    add_cells(engine, cells);
    History history;
    for (const int stride : strides) {
      engine.advance(stride, {{}, [&](Generation, const tiles::Summary& summary) {
                                history.summaries.push_back(summary);
                              }});
      history.digests.push_back(engine.digest());
    }
    history.ship_intervals = engine.ship_intervals_coasted();
    return history;
  };
  const History stepped = history_of(false);
  const History coasted = history_of(true);
  EXPECT_EQ(stepped.ship_intervals, 0);
  EXPECT_EQ(coasted.digests, stepped.digests);
  EXPECT_TRUE(coasted.summaries == stepped.summaries);
  return coasted.ship_intervals;
}

class SeededCoasting : public testing::TestWithParam<int> {
 protected:
  Random random_{static_cast<std::uint64_t>(GetParam())};
};

TEST_P(SeededCoasting, ShipsAndOscillatorsMatchTheReference) {
  const Point corner = awkward_place(random_);
  Cells cells;
  for (Coord place = 0; const std::string_view rows : {kGlider, kLightweight, kPentadecathlon})
    cells = united(cells, turned_at_random(random_, picture(rows), corner + Point{2048 * place++, 0}));
  Lockstep lockstep(Rule(), cells);
  lockstep.advance(kVoyage + GetParam(), GetParam() % 2 == 0);
  EXPECT_GE(lockstep.engine().ship_intervals_coasted(), 3 * 6);
  lockstep.wander(random_, 20);
}

// Everything is aimed at one place, so that there are hits and near misses of every kind.
TEST_P(SeededCoasting, ShipsLandInTimeToMeetEachOtherAndTheTiles) {
  std::uint64_t ship_intervals = 0;
  for (int round = 0; round < 6; ++round) {
    const Point target = awkward_place(random_);
    const Coord distance = pick(random_, 200, 500);
    Cells cells = picture(std::array<std::string_view, 3>{"", "ooo", kPentadecathlon}[round % 3], target);
    for (Coord ship = pick(random_, 2, 4); ship > 0; --ship) {
      const Point miss = {pick(random_, -9, 9), pick(random_, -9, 9)};
      const Cells inbound = random_() % 3 == 0 ? picture(kLightweight, miss + Point{2 * distance, 0})
                                               : picture(kGlider, miss - Point{distance, distance});
      cells = united(cells, turned_at_random(random_, inbound, target));
    }
    ship_intervals += expect_as_if_stepped(Rule(), cells, {static_cast<int>(4 * distance + 300), 1});
  }
  EXPECT_GT(ship_intervals, 0);
}

// The middle of a long line sends out a wave at a cell a generation.
TEST_P(SeededCoasting, AShipLandsAheadOfAWaveAtTheSpeedOfLight) {
  Cells cells = picture(kPentadecathlon, {0, 512 + 56 + GetParam()});
  for (Coord x = -280; x < 280; ++x) cells.insert({x, 319});
  EXPECT_GT(expect_as_if_stepped(Rule(), cells, {kVoyage}), 0);
}

tiles::Ship ship_of(const Cells& cells) {
  const Point corner = reference_summary(cells).bounds.corner();
  tiles::TileRows rows{};
  for (const auto [x, y] : cells) rows[y - corner.y] |= tiles::Word{1} << (x - corner.x);
  const auto patch = tiles::Patch::of(corner, rows);
  const auto ship = patch ? tiles::Ship::follow(*patch, Rule(), 0) : std::nullopt;
  if (!ship) throw std::logic_error("not a ship");
  return *ship;
}

TEST_P(SeededCoasting, TrafficReportsEveryShipThatComesWithinTwoCellsOfAnother) {
  std::vector<tiles::Ship> ships;
  for (int i = 0; i < 150; ++i) {
    const Cells cells = picture(GetParam() % 2 == 0 ? kPentadecathlon : i % 2 == 0 ? kGlider : kLightweight);
    ships.push_back(
        ship_of(turned_at_random(random_, cells, {pick(random_, -300, 300), pick(random_, -300, 300)})));
  }
  tiles::ThreadPool threads(1);
  const auto reported = tiles::ships_near_each_other(threads, ships, 5, CoastingShips::kInterval);
  EXPECT_LT(std::count(reported.begin(), reported.end(), true), ships.size());
  const Rule rule;
  for (Generation generation = 5; generation <= 5 + CoastingShips::kInterval; ++generation) {
    std::vector<Box> boxes(ships.size());
    std::ranges::transform(ships, boxes.begin(),
                           [&](const auto& ship) { return ship.at(generation, rule).box(); });
    for (std::size_t i = 0; i < ships.size(); ++i) {
      const auto near =
          std::ranges::count_if(boxes, [&](const Box& box) { return box.grown(2).meets(boxes[i]); });
      ASSERT_TRUE(near == 1 || reported[i]) << "ship " << i << " at " << generation;
    }
  }
}

// The edges are worked out here for each generation, in 840ths of a cell.
TEST_P(SeededCoasting, PathsFirstMeetWhenTheirEdgesComeWithinTwoCells) {
  constexpr Coord kParts = 840;
  constexpr Coord kUntil = 200;
  const auto any_path = [&]() -> tiles::Path {
    const auto any_point = [&](Coord most) {
      return Point{pick(random_, -most, most), pick(random_, -most, most)};
    };
    const Coord period = pick(random_, 1, 8);
    return {Box::at(any_point(15), 3, 2), {period, any_point(period / 2)}, Box::at(any_point(8), 5, 7)};
  };
  const auto edges = [&](const tiles::Path& path, Coord time) {
    const Box fraction = path.fraction.moved(path.motion.shift * time);
    const auto edge = [&](Coord Box::*side) {
      return path.box.*side * kParts + fraction.*side * kParts / path.motion.period;
    };
    return Box{edge(&Box::left), edge(&Box::top), edge(&Box::right), edge(&Box::bottom)};
  };
  int meetings = 0;
  for (int i = 0; i < 500; ++i) {
    const tiles::Path a = any_path();
    const tiles::Path b = any_path();
    const Coord from = i % 20;
    Coord time = from;
    while (time < kUntil && !edges(a, time).grown(2 * kParts).meets(edges(b, time))) ++time;
    ASSERT_EQ(first_meeting(a, b, from, kUntil), time) << i;
    ASSERT_TRUE(time == kUntil || !tiles::never_meet({a}, {b})) << i;
    meetings += time < kUntil ? 1 : 0;
  }
  EXPECT_GT(meetings, 30);
}

INSTANTIATE_TEST_SUITE_P(Engine, SeededCoasting, testing::Range(0, 8));

TEST(Coasting, TheStreamOfAGunCoastsUntilItHitsSomething) {
  const Cells cells = united(picture(kGun), picture("oo/oo", {2014, 2000}));
  EXPECT_GT(expect_as_if_stepped(Rule(), cells, {9'001, 2'000}), 1'000);
}

TEST(Coasting, ShipsSideBySideCoastOnlyIfTheyNeverTouch) {
  for (Coord gap = 3; gap < 12; ++gap) {
    for (int phase = 0; phase < 4; ++phase) {
      const Cells other = reference_run(picture(kLightweight, {0, 3 + gap}), phase);
      const std::uint64_t intervals =
          expect_as_if_stepped(Rule(), united(picture(kLightweight), other), {kVoyage});
      EXPECT_TRUE(intervals > 0 || gap == 3) << gap;
    }
  }
}

TEST(Coasting, WorksAtTheSpeedOfLightAndUnderRulesThatAlternate) {
  const std::tuple<unsigned, unsigned, std::string_view> ships[] = {{0b100, 0, ".o/o/o/.o"},
                                                                    {0b111000011, 0b1111, "..o/./o.o"},
                                                                    {0b1101101, 0b11001, ".oo/ooo"},
                                                                    {0b100111, 0b100010, "oo/.o/oo"}};
  for (const auto& [birth, survival, rows] : ships) {
    Lockstep lockstep(Rule(kernel::totalistic_table(birth, survival), {}), picture(rows));
    for (const int stride : {kVoyage + 3, kVoyage + 2}) lockstep.advance(stride, true);
    EXPECT_GT(lockstep.engine().ship_intervals_coasted(), 7) << rows;
  }
}

// Changing Life only in blocks that a glider never meets gives rules that it still flies in.
TEST(Coasting, WorksUnderIsotropicAndMapRules) {
  constexpr unsigned kBothSides = 0b101'101'101;
  constexpr unsigned kTopAndBottom = 0b111'000'111;
  for (const bool isotropic : {true, false}) {
    kernel::RuleTable table = kernel::conway_table();
    table[kBothSides] = true;
    table[kTopAndBottom] = isotropic;
    Lockstep lockstep(Rule(table, {}), united(picture(kGlider), picture("o.o/o.o/o.o", {3000, 0})));
    lockstep.advance(kVoyage + 5, isotropic);
    EXPECT_GT(lockstep.engine().ship_intervals_coasted(), 5);
  }
}

TEST(Coasting, GoesOnThroughShortStridesUntilCellsAreRead) {
  TileEngine engine;
  Cells cells = united(picture(kGlider, {-430, -430}), picture("oo/oo", {10, 8}));
  add_cells(engine, cells);
  for (int stride = 1; engine.generation() < 1900; stride += 7) {
    engine.advance(stride, {.cells_unread_until = 5'000});
    cells = reference_run(cells, stride);
    ASSERT_EQ(engine.summary(), reference_summary(cells));
  }
  EXPECT_LT(engine.work_done().passes, 200);
  EXPECT_EQ(cells_of(engine), cells);
}

TEST(Coasting, LeavesADenseFlotillaToBeStepped) {
  Cells cells;
  for (Coord i = 0; i < 64; ++i) cells = united(cells, picture(kGlider, {i % 8 * 8, i / 8 * 8}));
  EXPECT_EQ(expect_as_if_stepped(Rule(), cells, {kVoyage}), 0);
}

TEST(Coasting, LeavesARunThatBarelyFitsInMemoryAlone) {
  TileEngine engine({.memory_limit = 48 << 10});
  for (Coord i = 0; i < 8; ++i) add_cells(engine, picture(kGlider, {i * 2048 + 100, 100}));
  EXPECT_EQ(engine.advance(kVoyage), Stop::kArrived);
  EXPECT_EQ(engine.ship_intervals_coasted(), 0);
}

class LoneGlider : public testing::Test {
 protected:
  LoneGlider() { add_cells(engine_, picture(kGlider)); }

  void expect_whole() {
    EXPECT_GT(engine_.ship_intervals_coasted(), 0);
    EXPECT_EQ(cells_of(engine_), reference_run(picture(kGlider), static_cast<int>(engine_.generation())));
    EXPECT_EQ(engine_.summary().population, 5);
    EXPECT_FALSE(engine_.asleep());
  }

  TileEngine engine_;
};

TEST_F(LoneGlider, IsNotStepped) {
  engine_.advance(10'000);
  expect_whole();
  EXPECT_LT(engine_.work_done().passes, 5);
}

TEST_F(LoneGlider, LandsWhenAskedToStop) {
  EXPECT_EQ(engine_.advance(10'000, {[&] { return engine_.generation() < 500; }, {}}), Stop::kAsked);
  EXPECT_LE(engine_.generation(), 500 + CoastingShips::kInterval);
  expect_whole();
}

TEST_F(LoneGlider, LandsWhenTheWatcherThrows) {
  const auto fail_at_333 = [](Generation generation, const tiles::Summary&) {
    if (generation == 333) throw std::runtime_error("disk full");
  };
  EXPECT_THROW(engine_.advance(10'000, {{}, fail_at_333}), std::runtime_error);
  expect_whole();
}

TEST(Coasting, StopsWholeAtTheCoordinateLimit) {
  TileEngine engine;
  const Cells start = picture(kGlider, {tiles::kCoordinateLimit - 1'000, 0});
  add_cells(engine, start);
  EXPECT_EQ(engine.advance(10'000), Stop::kOutOfRange);
  EXPECT_GT(engine.ship_intervals_coasted(), 0);
  EXPECT_GT(engine.generation(), 3'900);
  EXPECT_EQ(cells_of(engine), reference_run(start, static_cast<int>(engine.generation())));
}

TEST(Coasting, KeepsToTheMemoryLimitAndLosesNoShip) {
  constexpr std::size_t kLimit = 1 << 19;
  TileEngine limited({.memory_limit = kLimit});
  TileEngine stepped({.coasting = false});
  for (TileEngine* engine : {&limited, &stepped}) add_cells(*engine, picture(kGun));
  EXPECT_EQ(limited.advance(1'000'000), Stop::kOutOfMemory);
  EXPECT_GT(limited.ship_intervals_coasted(), 0);
  EXPECT_GT(limited.generation(), 10'000);
  stepped.advance(limited.generation());
  EXPECT_EQ(limited.digest(), stepped.digest());
}

}  // namespace
}  // namespace tilelife::test
