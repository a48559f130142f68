// Far generations: the choice of engine, powers, single periods, and patterns too large to list.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using Powers = Shell;

TEST_F(Powers, AreShownAfterTheFirstGeneration) {
  const auto shown = [&](const std::string& options) {
    return out("tilelife run " + options + " -f csv | tail -n +2 | cut -d, -f1 | xargs");
  };
  EXPECT_EQ(shown("glider -g 1000 -e x10"), "0 1 10 100 1000\n");
  EXPECT_EQ(shown("glider -g 9 -e x2 -o nine.rle"), "0 1 2 4 8\n");
  EXPECT_EQ(shown("nine.rle -g 100 -e x3"), "9 27 81\n");
  EXPECT_EQ(shown("block -g 18446744073709551615 -e x2^32"), "0 1 4294967296\n");
  expect_failure("tilelife run glider -e x1", 2, "the least is 2");
}

using OnePeriod = Shell;

TEST_F(OnePeriod, GivesTheLeast) {
  EXPECT_EQ(out("tilelife fate glider --period 5040"),
            "Spaceship from the start, with 5 cells. It moves by (1, 1) every 4 generations.\n");
  EXPECT_EQ(out("tilelife fate 10o! -f json --period 15 | cut -d, -f1"), "{\"kind\":\"unknown\"\n");
  EXPECT_TRUE(contains(out("tilelife fate xp15_4r4z4r4 --period 900"), "Oscillator of period 15 "));
  EXPECT_TRUE(contains(out("tilelife fate block --period 1000003"), "Still life"));
  EXPECT_TRUE(contains(out("tilelife fate blinker --period 2^60 -f json"),
                       R"("kind":"oscillator","settled_at":0,"population":3,"period":2,)"));
}

TEST_F(OnePeriod, ComparesCellsAndMindsTheRuleAndGrid) {
  // After 2 generations a glider has the same population and the same size of box.
  EXPECT_TRUE(out("tilelife fate glider --period 2").starts_with("No: "));
  EXPECT_TRUE(out("tilelife fate glider -r B3/S23:T8,8 --period 4").starts_with("No: "));
  EXPECT_TRUE(contains(out("tilelife fate glider -r B3/S23:T8,8 --period 96"), "period 32 "));
  expect_failure("tilelife fate glider --period 4 --limit 9", 2, "cannot go with --period");
  expect_failure("tilelife fate glider --period 0", 2, "too small");
}

}  // namespace
}  // namespace tilelife::test
