// What `fate` says recurs, held against bgolly and the plain reference.
#include <map>
#include <regex>

#include "driver/analysis/fate_finder.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "tests/support/dense_life.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using driver::Fate;
using driver::Kind;

const std::filesystem::path kLifeCollection = "/usr/share/golly/Patterns/Life";

std::vector<Generation> prime_factors(Generation number) {
  std::vector<Generation> primes;
  for (Generation prime = 2; number > 1; ++prime) {
    if (number % prime == 0) primes.push_back(prime);
    while (number % prime == 0) number /= prime;
  }
  return primes;
}

class GollyRecurrence : public Shell {
 protected:
  void SetUp() override {
    if (shell("command -v bgolly").status != 0 || !std::filesystem::exists(kLifeCollection))
      GTEST_SKIP() << "golly is not installed";
  }

  // bgolly's RLE has no position, so equal text is equal shape.
  [[nodiscard]] std::string shape_at(const std::string& file, Generation generation) const {
    // Asked for generation 0, it would write nothing.
    const std::string steps = std::to_string(generation + 1);
    return out("rm -f at.rle; bgolly -q -q -m " + steps + " -o at.rle " + file +
               " >&2 && grep -v '^#' at.rle");
  }

  // Returns the period, once bgolly agrees that it is one and that no part of it is.
  [[nodiscard]] Generation judged_period(const std::string& file, const std::string& kind) const {
    const std::string json = out("tilelife fate -f json " + file);
    std::smatch fields;
    const std::regex form(R"re("kind":"(\w+)","settled_at":(\d+),"population":\d+,"period":(\d+))re");
    if (!std::regex_search(json, fields, form) || fields[1] != kind) {
      ADD_FAILURE() << file << ": " << json.substr(0, 200);
      return 0;
    }
    const Generation settled = std::stoull(fields[2]);
    const Generation period = std::stoull(fields[3]);
    const std::string first = shape_at(file, settled);
    EXPECT_TRUE(shape_at(file, settled + period) == first) << file;
    for (const Generation prime : prime_factors(period))
      EXPECT_FALSE(shape_at(file, settled + period / prime) == first) << file << " repeats sooner";
    return period;
  }

  static std::string path_of(const char* name) {
    return driver::shell_word((kLifeCollection / name).string());
  }
};

TEST_F(GollyRecurrence, OscillatorsAndSpaceshipsHaveTheirLeastPeriods) {
  EXPECT_EQ(judged_period(path_of("Signal-Circuitry/p46racetrack.rle"), "oscillator"), 6072);
  for (const char* name : {"Oscillators/p138.rle", "Oscillators/extensible-low-period.rle",
                           "Oscillators/queen-bee-turn.rle", "Oscillators/glider-stream-crystal.rle",
                           "Signal-Circuitry/p30-racetrack.rle", "Syntheses/make-p33.rle",
                           "Syntheses/oscillator-syntheses.rle", "Syntheses/blockish-and-blockic-seeds.rle"})
    EXPECT_GT(judged_period(path_of(name), "oscillator"), 2);
  for (const char* name :
       {"Spaceships/c3-orthogonal.rle", "Spaceships/c4-diagonal.rle", "Spaceships/Corder-lineship.rle",
        "Spaceships/Cordership-LWSS-freeze-tag.rle", "Syntheses/syntheses-of-c2-spaceships.rle.gz"})
    EXPECT_GT(judged_period(path_of(name), "spaceship"), 2);
}

// Its ponds lie untouched for over 100,000 generations.
TEST_F(GollyRecurrence, AShipThatDoesNotComeApartIsFoundWhole) {
  const std::string ship = path_of("../Non-Totalistic/pondpuffer-spaceship.rle");
  EXPECT_TRUE(
      contains(out("tilelife fate -f json --limit 4000 " + ship), R"("period":1552,"dx":22,"dy":-22)"));
}

// No span could be a multiple of all their periods.
TEST_F(GollyRecurrence, CollectionsOfManyPeriodsAreTakenApart) {
  EXPECT_TRUE(
      contains(out("tilelife fate " + path_of("Oscillators/unique-high-period.rle")), "period 15416200800 "));
  EXPECT_TRUE(contains(out("tilelife fate " + path_of("Spaceships/spaceship-types.rle")), "Ships escape"));
}

// The file's comments list one ship of each of these periods.
TEST_F(GollyRecurrence, ShipsThatShareALaneAreTakenApart) {
  EXPECT_EQ(out("tilelife fate " + path_of("Spaceships/smallest-low-period.rle") +
                " | grep -o ' xq[0-9]*' | tr -d ' xq' | sort -n | xargs"),
            "2 3 4 5 6 7 8 9 10 12 14 15 16 18 20 21 22 24 25 26 27 28 30\n");
}

// Its eaters and blocks lie still for thousands of generations, and are then needed.
TEST_F(GollyRecurrence, OscillatorsThatSleepDuringASearchWakeWhenTheyAreReached) {
  write("both.job", "PLACE " + (kLifeCollection / "Signal-Circuitry/p46racetrack.rle").string() +
                        " AT 0 0\nPLACE pentadecathlon AT -900 0\n");
  const std::string json = out("tilelife fate -f json --limit 13000 both.job");
  EXPECT_TRUE(contains(json, R"("settled_at":0,"population":2768,"period":30360)"));
  EXPECT_TRUE(contains(json, R"({"ov_p6072":1,"xp15_4r4z4r4":1,"xs4_33":1})"));
}

// At some moments the track is only oscillators and a glider that is due to meet them. With another glider
// flying off, the whole never comes back.
TEST_F(GollyRecurrence, ALoopIsFoundWhereverItsSignalIsAtTheLimit) {
  write("ash.job", "PLACE " + (kLifeCollection / "Signal-Circuitry/p30-racetrack.rle").string() +
                       " AT 0 0\nPLACE glider AT 2000 2000\n");
  for (int limit = 3'600; limit < 5'400; limit += 400) {
    const std::string json = out("tilelife fate -f json ash.job --limit " + std::to_string(limit));
    EXPECT_TRUE(contains(json, R"({"ov_p1800":1,"xq4_153":1})")) << limit;
  }
}

TEST_F(GollyRecurrence, EachCordershipHasPeriod96) {
  const auto ship_of = [](Point cell) {
    if (cell.x >= 160 && cell.y < 92) return 2;
    if (cell.y >= 162 && cell.x < 120) return 1;
    if (cell.y >= 162 && cell.x >= 160) return 0;
    return cell.x >= 75 && cell.y >= 70 ? 3 : 4;
  };
  const Loaded all(read_file(kLifeCollection / "Spaceships/corderships.rle"));
  std::array<std::string, 5> ships;
  for (const Point cell : all.cells())
    ships[ship_of(cell)] += std::to_string(cell.x) + " " + std::to_string(cell.y) + "\n";
  for (std::size_t i = 0; i < ships.size(); ++i) {
    write("ship.txt", ships[i]);
    out("tilelife convert ship.txt ship.rle");
    // One comes with gliders and a small ship, which go their own ways.
    if (i == 0) {
      EXPECT_TRUE(contains(out("tilelife fate ship.rle"), " xq96_"));
    } else {
      EXPECT_EQ(judged_period("ship.rle", "spaceship"), 96) << i;
    }
  }
}

using FateMemory = Shell;

TEST_F(FateMemory, AMillionObjectsTakeLittleMoreThanTheirTiles) {
#ifdef TILELIFE_SANITIZED
  GTEST_SKIP() << "sanitizers bring their own allocator";
#endif
  std::string row;
  for (int i = 0; i < 1'000; ++i) row += "2o2b";
  std::string blocks;
  for (int i = 0; i < 1'000; ++i) blocks += row + "$" + row + "3$\n";
  write("blocks.rle", "x = 0, y = 0\n" + blocks + "!");
  EXPECT_TRUE(contains(out("tilelife fate blocks.rle -t 1 --max-memory 10M"), "1000000  block"));
}

Fate fate_of_text(const std::string& text, const char* rule = "B3/S23") {
  Loaded loaded(text, {.rule = driver::parse_rule(rule)});
  return driver::FateFinder(driver::kDefaultFateLimit, {}).fate_of(loaded.engine);
}

TEST(Recurrence, IsFoundWhenThePopulationRepeatsSoonerThanTheCells) {
  const Fate fate = fate_of_text("3o$2o!", "B3678/S34678");
  EXPECT_EQ(fate.kind, Kind::kOscillator);
  EXPECT_EQ(fate.period, 16);
  EXPECT_EQ(fate.settled_at, 0);
}

// Four fleets fly apart, in lanes that they share.
TEST(Recurrence, OneShipAmongManyThatWillMeetSomethingIsNoticed) {
  Cells fleets;
  for (Coord i = 0; i < 400; ++i) {
    for (const Point cell : picture(kGlider, {20 + i % 20 * 20, 20 + i / 20 * 20}))
      fleets.insert({cell, {-cell.x, cell.y}, {cell.x, -cell.y}, {-cell.x, -cell.y}});
  }
  const auto fate_with_block_at = [&](Point corner) {
    TileEngine engine;
    add_cells(engine, united(fleets, picture("oo/oo", corner)));
    return driver::FateFinder(1'000, {}).fate_of(engine);
  };
  const Fate missed = fate_with_block_at({1'000'400, 1'000'000});
  EXPECT_EQ(missed.kind, Kind::kAsh);
  EXPECT_EQ(missed.settled_at, 0);
  EXPECT_EQ(missed.census.value().at(0).count, 1'600);
  EXPECT_TRUE(contains(fate_with_block_at({1'000'380, 1'000'000}).evidence, "may yet meet"));
}

TEST(Recurrence, CellsTwoApartAreOnePieceAcrossEveryEdgeOfATile) {
  // A table cannot stand without the block on it.
  for (Coord offset = -6; offset <= 1; ++offset) {
    for (const char* rows : {"oo/oo/./oooo/o..o", "oo.oo/oo.o/...o/...oo"}) {
      TileEngine engine;
      add_cells(engine, picture(rows, {offset, offset}));
      const Fate fate = driver::FateFinder(100, {}).fate_of(engine);
      EXPECT_EQ(fate.census.value().at(0).apgcode, "xs10_32qr") << offset;
    }
  }
}

TEST(Recurrence, AnObjectThatCannotBeFollowedWithinTheMemoryLimitGivesNoVerdict) {
  TileEngine engine;
  add_cells(engine, picture(kGlider));
  EXPECT_TRUE(driver::FateFinder(100, {.memory_limit = 1}).fate_of(engine).stopped_early);
}

// The generation at which a board first stands as it will again, and the period.
std::pair<Generation, Generation> first_repeat(const tiles::CellSource& start) {
  const Box board = start.rule().topology().box();
  DenseLife life(start.rule(), board);
  for (const Point cell : cells_of(start)) life.set_cell(cell);
  for (std::map<std::vector<bool>, Generation> seen;; life.step()) {
    std::vector<bool> cells;
    for (Coord y = board.top; y <= board.bottom; ++y) {
      for (Coord x = board.left; x <= board.right; ++x) cells.push_back(life.cell({x, y}));
    }
    const auto [first, is_new] = seen.try_emplace(cells, life.generation());
    if (!is_new) return {first->second, life.generation() - first->second};
  }
}

// Periods and transients lie on both sides of the stride of a long wait. The least limit that can do, does.
TEST(Recurrence, OnBoardsIsThatOfThePlainReferenceWithAndWithoutB0) {
  const kernel::RuleTable tables[] = {
      kernel::conway_table(), kernel::totalistic_table(0b110011111, 0b111011000),
      kernel::totalistic_table(0b10000011, 0b10), kernel::totalistic_table(0b1001, 0b1100)};
  int long_periods = 0;
  for (const kernel::RuleTable& table : tables) {
    for (std::uint64_t index = 0; index < 60; ++index) {
      SCOPED_TRACE(testing::Message() << "soup " << index << ", B0 " << table[0]);
      const tiles::Size size = table[0] && !table[511] ? tiles::Size{6, 5} : tiles::Size{17, 13};
      const tiles::Pattern soup = driver::make_soup({.size = size, .index = index},
                                                    {table, {size.width, size.height, index >= 10, true}});
      const auto fate_within = [&](Generation limit) {
        TileEngine engine;
        engine.load(soup);
        return driver::FateFinder(limit, {}).fate_of(engine);
      };
      const auto [settled, period] = first_repeat(*soup);
      const Generation limit = std::max({settled, period, Generation{3}});
      for (const Fate& fate : {fate_within(limit), fate_within(driver::kDefaultFateLimit)}) {
        EXPECT_EQ(fate.settled_at, settled);
        EXPECT_EQ(fate.period.value_or(1), period);
        EXPECT_TRUE(!table[0] || fate.kind != Kind::kDies);
      }
      EXPECT_TRUE(limit == 3 || fate_within(limit - 1).kind == Kind::kUnknown);
      long_periods += period > 63 ? 1 : 0;
    }
  }
  EXPECT_GT(long_periods, 1);
}

// Steps the reference from where a pattern is said to settle.
void expect_reference_agrees(const Fate& fate, Cells cells, const kernel::RuleTable& table) {
  const auto run = [&](Cells from, Generation generations) {
    for (; generations > 0; --generations) from = reference_step(from, table);
    return from;
  };
  const Generation settled = fate.settled_at.value_or(0);
  const Generation period = fate.period.value_or(1);
  const Point shift = fate.displacement.value_or(Point{});
  const Cells before = run(std::move(cells), settled == 0 ? 0 : settled - 1);
  const Cells first = run(before, settled == 0 ? 0 : 1);
  EXPECT_EQ(fate.population, first.size());
  if (fate.kind == Kind::kAsh) return;
  EXPECT_EQ(run(first, period), moved(first, shift));
  for (const Generation prime : prime_factors(period)) EXPECT_NE(run(first, period / prime), first);
  EXPECT_TRUE(settled == 0 || run(before, period) != moved(before, shift));
}

class SoupsOfRule : public testing::TestWithParam<const char*> {};

TEST_P(SoupsOfRule, AllSettleAsThePlainReferenceDoes) {
  const tiles::Rule rule = driver::parse_rule(GetParam());
  driver::FateFinder finder(driver::kDefaultFateLimit, {});
  int compared = 0;
  for (std::uint64_t index = 0; index < 60; ++index) {
    SCOPED_TRACE(index);
    TileEngine engine;
    engine.load(driver::make_soup({.size = {16, 16}, .index = index}, rule));
    const Cells soup = cells_of(engine);
    const Fate fate = finder.fate_of(engine);
    ASSERT_NE(fate.kind, Kind::kUnknown);
    if (fate.settled_at > 250 || fate.period > 250) continue;
    expect_reference_agrees(fate, soup, rule.table());
    ++compared;
  }
  EXPECT_GT(compared, 10);
}

INSTANTIATE_TEST_SUITE_P(Recurrence, SoupsOfRule,
                         testing::Values("B3678/S34678", "B36/S125", "B368/S245", "B3/S2-i34q"));

}  // namespace
}  // namespace tilelife::test
