// Guns, puffers, rakes and replicators, and the labels that count them in a census.
#include "driver/analysis/fate_finder.hpp"
#include "driver/analysis/growth/growth.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/io/hashes.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::test {
namespace {

const std::string kBlockLayer = "yl144_1_16_afb5f3db909e60548f086e22ee3353ac";
const std::string kGliderMaker = "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326";
// Most of its soups settle at once, and the others make rakes and breeders.
const char* const kMixedRule = "B2e3i4at/S1c23cijn4a";
// The smallest pattern that grows for ever, which becomes a block-laying switch engine.
const std::string kTenCells = "'6bo$4bob2o$4bobo$4bo$2bo$obo!'";

class Sources : public Shell {
 protected:
  [[nodiscard]] std::string source_of(const std::string& arguments) const {
    const std::string json = out("tilelife fate -f json " + arguments);
    const std::size_t start = json.find("\"source\":") + 9;
    return json.substr(start, json.size() - start - 2);
  }
  // Of the generation at which the search ended.
  [[nodiscard]] std::string last_words_of(const std::string& arguments) const {
    return out("tilelife fate -f json " + arguments + " 2>&1 >/dev/null | grep -o '[0-9]*$'");
  }
};

TEST_F(Sources, AGunIsNamedWithWhatItEmitsAndWhere) {
  EXPECT_EQ(source_of("gosper-gun"), R"({"kind":"gun","period":30,"dx":0,"dy":0,"emits":{"xq4_153":1}})");
  EXPECT_TRUE(contains(
      out("tilelife fate gosper-gun --limit 1000"),
      "A gun of period 30. In each period it emits:\n      1  glider  xq4_153, to the south-east\n"));
  write("turned.job", "PLACE gosper-gun AT 0 0 TURN 180\n");
  EXPECT_TRUE(contains(out("tilelife fate turned.job --limit 1000"), "to the north-west\n"));
  EXPECT_EQ(source_of("r-pentomino"), "null");
  EXPECT_EQ(out("tilelife batch gosper-gun --limit 1000 | head -n 1"),
            "input,name,kind,settled_at,population,period,dx,dy,census,error,reproduce\n");
}

TEST_F(Sources, SwitchEnginesHaveCatagoluesLabels) {
  EXPECT_EQ(source_of(kTenCells), R"({"kind":"puffer","period":288,"dx":-24,"dy":-24,"emits":{"xs4_33":8}})");
  EXPECT_TRUE(contains(out("tilelife fate -f json " + kTenCells), kBlockLayer));
  EXPECT_TRUE(contains(out("tilelife fate -f json '17bobo$16bo$17bo2bo$19b3o5$2o$2o!'"), kGliderMaker));
  const std::string census = out("tilelife batch --soups 1 --first 47318 -f none --census /dev/stdout");
  EXPECT_TRUE(contains(census, kBlockLayer + ",block-laying-switch-engine,1,"));
  EXPECT_TRUE(contains(census, "xp2_7e,toad,1,"));
}

// The blocks that the engine lays are no part of the census, so it does not matter how many there are yet.
TEST_F(Sources, TheCensusDoesNotDependOnWhenItIsTaken) {
  const std::string fate = "tilelife fate -f json --soup 16x16 --index 47318";
  EXPECT_EQ(out(fate + " --limit 9001"), out(fate));
}

TEST_F(Sources, AreCountedOneByOneBesideOtherObjects) {
  write("two.job", "PLACE gosper-gun AT 0 0\nPLACE gosper-gun AT 100 0\nPLACE pulsar AT 0 -50\n");
  EXPECT_EQ(source_of("two.job --limit 2000"),
            R"({"kind":"gun","period":30,"dx":0,"dy":0,"emits":{"xq4_153":2}})");
  EXPECT_TRUE(contains(out("tilelife fate -f json two.job --limit 2000"),
                       R"("census":{"yl30_1_5_)" + driver::md5_of("1555#-10363") + R"(":2,"xp3_)"));
  out("tilelife convert " + kTenCells + " ten.rle");
  write("apart.job", "PLACE ten.rle AT 0 0\nPLACE ten.rle AT 500 500 TURN 180\n");
  EXPECT_TRUE(contains(out("tilelife fate -f json apart.job"), kBlockLayer + "\":2"));
  EXPECT_EQ(source_of("apart.job"), "null");
}

TEST_F(Sources, EndTheSearchOnlyIfNothingIsInTheirWay) {
  const std::string gun = "PLACE gosper-gun AT 0 0\n";
  write("clear.job", gun + "PLACE block AT 9000 9100\n");
  EXPECT_EQ(last_words_of("clear.job --limit 22000"), "16384\n");
  const std::vector<std::string> obstacles = {"PLACE block AT 9013 9000", "PLACE gosper-gun AT 18000 0 FLIP",
                                              "PLACE glider AT 20013 20000 TURN 180"};
  for (const std::string& obstacle : obstacles) {
    write("blocked.job", gun + obstacle + "\n");
    EXPECT_EQ(last_words_of("blocked.job --limit 22000"), "22000\n") << obstacle;
  }
}

TEST_F(Sources, AreAllCountedHoweverManyCellsTheyMake) {
  const std::string json = out("tilelife fate -f json --scatter gosper-gun --count 260 --area 2^40x2^40");
  EXPECT_TRUE(contains(json, R"("census":{"yl30_1_5_)" + driver::md5_of("1555#-10363") + R"(":260})"));
}

class GollySources : public Sources {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(folder_)) GTEST_SKIP() << "golly is not installed";
  }
  const std::string folder_ = "/usr/share/golly/Patterns/Life/";
};

// The periods, speeds and products are those that the files' comments state.
TEST_F(GollySources, AreWhatTheirCommentsSay) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"Guns/gun-p165mwss", R"({"kind":"gun","period":165,"dx":0,"dy":0,"emits":{"xq4_27dee6":1}})"},
      {"Guns/period-52-glider-gun", R"({"kind":"gun","period":52,"dx":0,"dy":0,"emits":{"xq4_153":1}})"},
      {"Rakes/2c5-engineless-rake-p185",
       R"({"kind":"rake","period":185,"dx":-74,"dy":0,"emits":{"xq4_153":1}})"},
      {"Rakes/forward-LWSS-rake-p90",
       R"({"kind":"rake","period":90,"dx":0,"dy":-30,"emits":{"xq4_27dee6":1}})"},
      {"Rakes/c2-Cordership-rake", R"({"kind":"rake","period":240,"dx":-120,"dy":0,"emits":{"xq96_)"},
      {"Puffers/puffer-train", R"({"kind":"puffer","period":140,"dx":70,"dy":0,"emits":{"xp2_7":)"},
      {"Guns/pseudo-p34-gun", "null"}};  // whose gliders are eaten
  for (const auto& [name, source] : cases)
    EXPECT_TRUE(source_of(folder_ + name + ".rle").starts_with(source)) << name;
}

// All the ships of this gun have the same phase, so its gain in a period is not constant.
TEST(LinearGrowth, IsLabelledByItsPeriodsAndGains) {
  std::vector<tiles::Population> populations;
  for (unsigned time = 0; time < 36; ++time)
    populations.emplace_back(100 + (time / 6) * (time % 2 == 0 ? 9 : 12));
  // The gains over two generations are 0, 0, 0, 0, 9 and 12.
  EXPECT_EQ(driver::linear_growth_label(populations, 12), "yl6_2_21_" + driver::md5_of("225#2457"));
}

TEST(Wedges, MeetOnlyIfTheirPathsCross) {
  const tiles::Motion still = {1, {}};
  const tiles::Motion glider = {4, {1, 1}};
  const tiles::Wedge stream = {{Box::at({100, 100}, 3, 3), glider}, {Box::at({0, 0}, 3, 3), still}};
  const auto misses = [&](Point corner, tiles::Motion motion) {
    return tiles::never_meet(stream, {{Box::at(corner, 2, 2), motion}});
  };
  EXPECT_FALSE(misses({5'000, 5'004}, still));
  EXPECT_TRUE(misses({5'000, 5'020}, still));
  EXPECT_TRUE(misses({-50, -50}, still));
  EXPECT_TRUE(misses({200, 200}, glider));
  EXPECT_FALSE(misses({200, 200}, {12, {1, 1}}));
  EXPECT_FALSE(misses({-900, 50}, {4, {2, 0}}));
  EXPECT_TRUE(misses({900, 50}, {4, {2, 0}}));
}

driver::Fate fate_of_soup(std::uint64_t index, const char* rule, Generation limit) {
  const auto engine = tiles::make_engine({.method = tiles::Method::kAuto});
  engine->load(driver::make_soup({.size = {16, 16}, .index = index}, driver::parse_rule(rule)));
  return driver::FateFinder(limit, {}).fate_of(*engine);
}

std::string label_of(const driver::Fate& fate) {
  const std::vector<driver::CensusEntry> census = driver::census_of(fate);
  EXPECT_EQ(census.size(), 1);
  return census.at(0).apgcode;
}

// The populations are those of a plain run.
TEST(Replicators, AreLeaptOverToTheSameVerdict) {
  const driver::Fate fate = fate_of_soup(663, "B36/S23", driver::kDefaultFateLimit);
  EXPECT_EQ(fate.kind, driver::Kind::kGrowing);
  EXPECT_EQ(fate.evidence,
            "the population was 132 at generation 0, 5474 at generation 32768, 14094 at generation 65536, "
            "20154 at generation 100000");
  EXPECT_EQ(label_of(fate), "zz_REPLICATOR");
  EXPECT_EQ(label_of(fate_of_soup(304, "B36/S23", driver::kDefaultFateLimit)), "zz_REPLICATOR");
}

TEST(Replicators, ThatDriveAShipDoNotHideIt) {
  EXPECT_EQ(fate_of_soup(542, "B36/S23", driver::kDefaultFateLimit).kind, driver::Kind::kAsh);
}

TEST(Censuses, CountEveryPatternThatHasNoObjects) {
  EXPECT_EQ(label_of(fate_of_soup(1, "B3/S23", 10)), "PATHOLOGICAL");
  EXPECT_EQ(label_of(fate_of_soup(1, "B2/S", 500)), "zz_GROWING");
  EXPECT_EQ(label_of(fate_of_soup(1, "B1/S012345678", 2'000)), "zz_EXPLOSIVE");
  EXPECT_EQ(label_of(fate_of_soup(1, "B/S0123H", 100)), "zz_UNNAMED");
}

// A million cells would take these soups about 5,000, 9,500 and 26,000 generations. They are chaos, a breeder
// and a Sierpinski triangle.
TEST(Explosions, AreKnownEarly) {
  for (const auto& [index, rule] : {std::pair(0, "B34/S34"), {3, kMixedRule}, {111, kMixedRule}}) {
    const driver::Fate fate = fate_of_soup(index, rule, driver::kDefaultFateLimit);
    EXPECT_EQ(label_of(fate), "zz_EXPLOSIVE");
    EXPECT_LT(std::stoi(fate.evidence.substr(fate.evidence.rfind(' '))), index == 111 ? 5'000 : 1'000)
        << fate.evidence;
  }
}

// The age at which a pattern with these populations is taken for one, or 0.
Generation age_of_explosion(const std::function<Generation(Generation)>& population, Coord first_side = 16,
                            Generation limit = driver::kDefaultFateLimit) {
  driver::ExplosionWatch watch({population(0), Box::at({}, first_side, first_side)}, limit);
  for (Generation age = 25; age <= 100'000; age += 25) {
    const Coord side = first_side + static_cast<Coord>(age);
    if (watch.is_shown_by(age, {population(age), Box::at({}, side, side)})) return age;
  }
  return 0;
}

TEST(Explosions, MustGainEverFasterAndFarBeyondTheirStart) {
  const auto square = [](Generation age) { return 100 + age * age / 25; };
  EXPECT_EQ(age_of_explosion(square), 500);
  EXPECT_EQ(age_of_explosion(square, 1'000), 3'025);
  EXPECT_EQ(age_of_explosion(square, 16, 4'000), 0);
  EXPECT_EQ(age_of_explosion([](Generation age) { return 100 + 50 * age; }), 0);
  EXPECT_EQ(age_of_explosion([](Generation age) { return 100 + 50 * (age - std::min(age, 900UL)); }), 0);
  EXPECT_EQ(age_of_explosion([](Generation age) { return 100 + age * age / 20'000; }, 16, 1UL << 40U), 0);
}

using Growth = Shell;

// A diagonal line fills its whole square under this rule, and stops.
TEST_F(Growth, ThatOnlyFillsTheStartIsNoExplosion) {
  std::string line;
  for (int i = 0; i < 400; ++i) line += std::to_string(i) + " " + std::to_string(i) + "\n";
  write("line.txt", line);
  EXPECT_TRUE(
      contains(out("tilelife fate -f json line.txt -r B2ei3a4a5678/S012345678"), R"("kind":"still")"));
}

TEST_F(Growth, ThatIsSteadyIsFollowedUntilItChanges) {
  write("shot.job", "PLACE gosper-gun AT 0 0\nPLACE glider AT -5000 -5000\n");
  EXPECT_TRUE(
      contains(out("tilelife fate -f json shot.job"), R"("ash","settled_at":20482,"population":3437)"));
}

// One collision gains a cell and the other loses one, so the population is soon back on its trend.
TEST_F(Growth, ThatIsSteadyHidesNoCollision) {
  write("swap.job",
        "PLACE gosper-gun AT -90000 0\nPLACE glider AT 0 0\nPLACE beehive AT 5001 5000\n"
        "PLACE glider AT 90000 0\nPLACE boat AT 95003 5000\n");
  EXPECT_TRUE(contains(out("tilelife fate -f json swap.job"), R"({"xp2_7":4,"xq4_153":1,"xs4_33":1,"yl30_)"));
}

// This rake's ships are eaten, so it is labelled by its populations.
TEST_F(Growth, ThatStaysSteadyIsLeaptOver) {
  const driver::Fate fate = fate_of_soup(153, kMixedRule, driver::kDefaultFateLimit);
  EXPECT_EQ(label_of(fate), "yl24_1_39_bbf0e32444fca0a8148e9d9eab8a1f4e");
  EXPECT_TRUE(contains(fate.evidence,
                       "39 cells every 24 generations, whenever it was counted, for the last 97,900;"));
}

TEST_F(Growth, GivesTheSameRowsOnAnyEngineAndThreads) {
  const std::string batch =
      std::string("tilelife batch --soups 12 --limit 20000 --census - -o r.csv -r ") + kMixedRule;
  const auto result = [&](const std::string& options) {
    return out(batch + options + "; cat r.csv; rm r.csv*");
  };
  EXPECT_EQ(result(" -t 1"), result(" -t 2 --engine tiles"));
}

using VastPeriods = Shell;

// Squares of 2^30 x 2^30 cells, with a glider, or a blinker, in every 32 x 32.
TEST_F(VastPeriods, AreFoundByComparingTrees) {
  const auto field = [](const std::string& leaf) {
    std::string text = "[M2]\n" + leaf + "\n4 0 1 0 0\n5 2 0 0 0\n";
    for (int level = 6; level <= 30; ++level) {
      const std::string quarter = " " + std::to_string(level - 3);
      text.append(std::to_string(level)).append(quarter).append(quarter).append(quarter).append(quarter) +=
          '\n';
    }
    return text;
  };
  write("gliders.mc", field(".*$..*$***$"));
  write("blinkers.mc", field("$***$"));
  const std::string fate = "tilelife fate -f json --max-memory 100M ";
  EXPECT_TRUE(contains(out(fate + "gliders.mc --period 1000"), R"("period":4,"dx":1,"dy":1)"));
  EXPECT_TRUE(contains(out(fate + "blinkers.mc --period 6"), R"("period":2,)"));
  // Population and bounds are as they were, but the cells are not.
  EXPECT_TRUE(contains(out(fate + "gliders.mc --period 2"), R"("kind":"no")"));
}

}  // namespace
}  // namespace tilelife::test
