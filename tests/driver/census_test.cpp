// Soup by soup: the general search, the arena and the plain judge must all say the same.
#include <gtest/gtest.h>

#include "driver/analysis/arena/arena_finder.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "tests/support/array_kernel.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/plain_census.hpp"

namespace tilelife::test {
namespace {

using driver::Pattern;

const driver::FateTest kAlwaysSettling = [](const driver::Fate&) { return true; };

struct SoupSeries {
  driver::Symmetry symmetry;
  Coord side;
  std::uint64_t count;
  std::vector<std::uint64_t> rarities = {};  // run as well, however few of the others are

  template <class Visit>
  void for_each(const tiles::Rule& rule, const Visit& visit) const {
    std::vector<std::uint64_t> indices = rarities;
    for (std::uint64_t index = 0; index < count; ++index) indices.push_back(index);
    for (const std::uint64_t index : indices) {
      SCOPED_TRACE(std::string(driver::symmetry_name(symmetry)) + " soup " + std::to_string(index));
      visit(driver::make_soup({.size = {side, side}, .index = index, .symmetry = symmetry}, rule));
    }
  }
};

// Finds each fate both ways, and counts how often the arena had one.
class BothPaths {
 public:
  explicit BothPaths(Generation limit, const kernel::Kernel* kernel = nullptr)
      : general_(limit, {}),
        quick_(std::make_unique<driver::ArenaFinder>(limit, tiles::EngineOptions{kernel})) {}

  driver::Fate fate_of(const Pattern& start) {
    engine_.load(start);
    driver::Fate fate = general_.fate_of(engine_);
    ++asked_;
    if (const std::optional<driver::Fate> quick = quick_->fate_of(*start, kAlwaysSettling)) {
      ++answered_;
      EXPECT_EQ(driver::fate_in_words(*quick, 0), driver::fate_in_words(fate, 0));
      EXPECT_LE(quick->settled_at, quick_->latest_settling());
    }
    return fate;
  }

  [[nodiscard]] double share_answered() const { return answered_ / asked_; }

 private:
  TileEngine engine_;
  driver::FateFinder general_;
  std::unique_ptr<driver::ArenaFinder> quick_;
  double asked_ = 0;
  double answered_ = 0;
};

// Returns the judge's sights, and the codes of all objects.
std::set<std::string> compare_with_judge(const std::string& rule, const plain::Rule& plain_rule,
                                         const std::vector<SoupSeries>& all_series,
                                         double least_share = 0.9) {
  constexpr int kPatience = 2'500;
  BothPaths paths(2 * kPatience);
  std::set<std::string> seen;
  int soups = 0;
  int judged = 0;
  const auto compare = [&](const Pattern& start) {
    plain::CellList cells;
    for (const Point cell : cells_of(*start))
      cells.push_back({static_cast<int>(cell.y), static_cast<int>(cell.x)});
    const std::optional<plain::Verdict> verdict = plain::judge(cells, plain_rule, kPatience);
    ++soups;
    if (!verdict) return;
    ++judged;
    const driver::Fate fate = paths.fate_of(start);
    ASSERT_EQ(driver::name_of(fate.kind), verdict->kind);
    EXPECT_EQ(fate.settled_at, verdict->settled_at);
    EXPECT_EQ(fate.population, verdict->population);
    EXPECT_EQ(fate.period, verdict->period);
    const plain::Cell shift = verdict->displacement.value_or(plain::Cell{});
    EXPECT_EQ(fate.displacement.value_or(Point{}), (Point{shift.x, shift.y}));
    plain::Census census;
    for (const driver::CensusEntry& entry : fate.census.value()) {
      census[entry.apgcode] = entry.count;
      seen.insert(entry.apgcode);
    }
    EXPECT_TRUE(verdict->censuses.contains(census))
        << driver::fate_in_words(fate, 0) << testing::PrintToString(verdict->censuses);
    seen.insert(verdict->sights.begin(), verdict->sights.end());
  };
  for (const SoupSeries& series : all_series) series.for_each(driver::parse_rule(rule), compare);
  EXPECT_GT(judged, soups * least_share) << rule;
  EXPECT_GT(paths.share_answered(), least_share) << rule;
  return seen;
}

using enum driver::Symmetry;

TEST(Census, OfLifeSoupsAgreesWithThePlainJudge) {
  const std::set<std::string> seen = compare_with_judge(
      "B3/S23", plain::counting_rule("3", "23"), {{kC1, 16, 250, {70}}, {kC1, 8, 400, {20137, 28576}}});
  for (const char* sight : {"pseudo still life", "flotilla", "late collision"})
    EXPECT_TRUE(seen.contains(sight)) << sight;
}

TEST(Census, OfSymmetricSoupsAgreesWithThePlainJudge) {
  const std::set<std::string> seen = compare_with_judge(
      "B3/S23", plain::counting_rule("3", "23"),
      {{kD2, 15, 200, {0}}, {kC2, 12, 150}, {kC4, 12, 100}, {kD4, 15, 400}, {kD8, 16, 600, {162, 739, 942}}});
  const char* pulsar = "xp3_co9nas0san9oczgoldlo0oldlogz1047210127401";
  const char* pentadecathlon = "xp15_4r4z4r4";
  for (const char* sight : {pulsar, pentadecathlon, "pseudo still life", "late collision"})
    EXPECT_TRUE(seen.contains(sight)) << sight;
}

TEST(Census, UnderOtherRulesAgreesWithThePlainJudge) {
  compare_with_judge("B36/S23", plain::counting_rule("36", "23"), {{kC1, 12, 200}, {kC2, 12, 200}});
  // Here many periods do not divide 120, and neither the judge nor the arena deals with them all.
  compare_with_judge("B3678/S34678", plain::counting_rule("3678", "34678"), {{kC1, 16, 200}}, 0.6);
  compare_with_judge("B368/S245", plain::counting_rule("368", "245"), {{kC1, 16, 200}});
  compare_with_judge("B36/S125", plain::counting_rule("36", "125"), {{kD2, 12, 200}});
  // A cell between just two opposite edges dies.
  plain::Rule hensel = plain::counting_rule("3", "23");
  hensel[0b000'111'000] = hensel[0b010'010'010] = false;
  compare_with_judge("B3/S2-i3", hensel, {{kC1, 16, 200}, {kD4, 16, 100}});
}

// The hexagonal rule is not isotropic, and the last is kept as its difference from a live background.
TEST(Arena, GivesTheSameFatesWithEveryKernelAndLogic) {
  for (const kernel::Kernel* kernel : kernels_under_test()) {
    BothPaths paths(3'000, kernel);
    for (const char* rule :
         {"B3/S23", "B36/S23", "B3678/S34678", "B38/S238", "B3/S2-i34q", "B2/S34H", "B0123478/S01234678"}) {
      SCOPED_TRACE(std::string(kernel->name) + " " + rule);
      SoupSeries{kC1, 12, 10, {100}}.for_each(driver::parse_rule(rule),
                                              [&](const Pattern& soup) { paths.fate_of(soup); });
    }
    EXPECT_GT(paths.share_answered(), 0.8);
  }
}

TEST(Arena, AgreesWithTheGeneralSearchUnderShortLimits) {
  for (const Generation limit : {0, 1, 17, 64, 150, 333, 700}) {
    SCOPED_TRACE(limit);
    BothPaths paths(limit);
    for (const SoupSeries& series : {SoupSeries{kC1, 7, 100}, SoupSeries{kD8, 16, 30, {162, 942}}})
      series.for_each({}, [&](const Pattern& soup) { paths.fate_of(soup); });
    if (limit >= 333) {
      EXPECT_GT(paths.share_answered(), 0.5);
    }
  }
}

// A ship is lifted out long before it reaches what is in or near its way.
TEST(Arena, LetsNoShipThroughAnything) {
  BothPaths paths(4'000);
  const std::pair<const char*, const char*> targets[] = {
      {"block", ""},  {"blinker", ""}, {"glider", " TURN 180"},
      {"glider", ""}, {"lwss", ""},    {"r-pentomino", ""}};
  paths.fate_of(Loaded("PLACE glider AT 0 0").file.pattern);
  for (const auto& [name, turn] : targets) {
    for (std::uint64_t y = 38; y < 58; ++y) {
      const std::string job =
          "PLACE glider AT 0 0\nPLACE " + std::string(name) + " AT 48 " + std::to_string(y) + turn;
      SCOPED_TRACE(job);
      paths.fate_of(Loaded(job).file.pattern);
    }
  }
  EXPECT_GT(paths.share_answered(), 0.9);
}

// By then the ship is looked at only now and then.
TEST(Arena, LetsNoShipThroughWhatItMeetsLate) {
  BothPaths paths(4'000);
  for (const char* target : {"block AT X 1", "lwss AT X 1 TURN 180", "lwss AT X 1", "r-pentomino AT X 4"}) {
    for (int x = 180; x < 250; x += 5) {
      std::string job = std::string("PLACE lwss AT 0 0 TURN 180\nPLACE ") + target;
      job.replace(job.find('X'), 1, std::to_string(x));
      SCOPED_TRACE(job);
      paths.fate_of(Loaded(job).file.pattern);
    }
  }
  EXPECT_GT(paths.share_answered(), 0.5);
}

// Either the dot or the domino would prevent the birth below the tee.
TEST(Census, OfWhatSplitsInTwoWaysIsTheSameInEveryOrientation) {
  const tiles::Rule rule = driver::parse_rule("B3i/S012345678");
  BothPaths paths(1'000);
  std::set<std::string> censuses;
  for (const char* rle : {"bo$3o2$obo$o!", "bo$3o2$obo$2bo!", "o$obo2$3o$bo!", "bob2o$2o$bobo!"}) {
    const driver::Fate fate = paths.fate_of(Loaded(rle, {.rule = rule}).file.pattern);
    EXPECT_EQ(fate.census.value().size(), 2) << rle;
    censuses.insert(driver::fate_in_words(fate, 0));
  }
  EXPECT_EQ(censuses.size(), 1);
  EXPECT_EQ(paths.share_answered(), 1);
}

// A shape that has failed to come back in a short wait may yet do so in a longer one.
TEST(Shapes, AreFoundWhereverTheyLieAndAfterAFailure) {
  driver::ShapeCache shapes({});
  const driver::CellList glider = {{1, 0}, {2, 1}, {0, 2}, {1, 2}, {2, 2}};
  EXPECT_EQ(shapes.find(glider, 3), nullptr);
  EXPECT_EQ(shapes.recall(glider), nullptr);
  const driver::Shape* shape = shapes.find(driver::moved(glider, {-70, 9}), 4);
  ASSERT_NE(shape, nullptr);
  EXPECT_EQ(shapes.recall(glider), shape);
  EXPECT_EQ(shapes.find(glider, 3), nullptr);
  EXPECT_EQ((driver::Piece{shape, glider[0]}.cells_at(-8)), driver::moved(glider, {-2, -2}));
}

TEST(Arena, TakesWideAndTallPatternsAndLeavesWhatDoesNotSuitIt) {
  BothPaths paths(20'000);
  for (const tiles::Size size : {tiles::Size{256, 1}, tiles::Size{2, 256}, tiles::Size{70, 9}})
    paths.fate_of(driver::make_soup({.size = size}));
  EXPECT_EQ(paths.share_answered(), 1);

  const auto finder = std::make_unique<driver::ArenaFinder>(20'000, tiles::EngineOptions());
  const auto answers = [&](const std::string& job, const char* rule) {
    return finder->fate_of(*Loaded(job, {.rule = driver::parse_rule(rule)}).file.pattern, {}).has_value();
  };
  EXPECT_FALSE(answers("PLACE gosper-gun AT 0 0", "B3/S23"));
  EXPECT_FALSE(answers("2o$2o!", "B2/S"));
  EXPECT_FALSE(answers("2o$2o!", "B3/S23:T8,8"));
  EXPECT_FALSE(answers("2o$2o!", "B0/S"));
  EXPECT_TRUE(answers("2o$2o!", "B3/S23"));
}

}  // namespace
}  // namespace tilelife::test
