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
  EXPECT_EQ(out("tilelife fate 10o! -f json --period 15 | cut -d, -f1"), "{\"kind\":\"no\"\n");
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

using Engines = Shell;

TEST_F(Engines, GiveTheSameOutput) {
  write("meet.job", "PLACE glider AT 0 0\nPLACE block AT 100000 100001\n");
  for (const std::string command :
       {"run gosper-gun -g 3000 -e x7 --digest --changes", "run acorn -g 300 -e 1 -f csv --digest",
        "run --soup 20x20 -r B03/S23 -g 99 -f rle", "fate r-pentomino", "fate gosper-gun --limit 3000",
        "fate meet.job --limit 1e6", "fate lwss --period 6000", "batch --soups 30",
        "batch --soups 30 -g 500 --digest"}) {
    const std::string expected = out("tilelife " + command + " --engine tiles");
    EXPECT_EQ(out("tilelife " + command + " --engine hash"), expected) << command;
    EXPECT_EQ(out("tilelife " + command), expected) << command;
  }
}

TEST_F(Engines, AreNamedInTheSummary) {
  EXPECT_TRUE(contains(shell("tilelife run glider -f none").err, "by tiles,"));
  EXPECT_TRUE(contains(shell("tilelife run glider -f none --engine hash").err, "by hashing,"));
  expect_failure("tilelife run glider --engine quick", 2, "auto");
}

TEST_F(Engines, HashingIsRefusedOnABoundedGrid) {
  for (const std::string command : {"run", "fate", "fate --period 4", "batch"})
    expect_failure("tilelife " + command + " glider -r B3/S23:T8,8 --engine hash", 2, "--engine hash: ");
}

TEST_F(Engines, FateWaitsForAShipFromAfar) {
  write("near.job", "PLACE glider AT 0 0\nPLACE block AT 100 101\n");
  write("far.job", "PLACE glider AT 0 0\nPLACE block AT 1000000000100 1000000000101\n");
  const auto settled = [&](const std::string& job) {
    return std::stoull(out("tilelife fate " + job + " --limit 1e13 -f json | cut -d, -f2 | cut -d: -f2"));
  };
  EXPECT_EQ(settled("far.job"), settled("near.job") + 4'000'000'000'000);
}

TEST_F(Engines, HashingStopsAtTheTimeLimitAndCarriesOn) {
  expect_failure(
      "tilelife run --soup 99x99 -r B34/S34 -f none -g 1e15 --engine hash --max-time 0.3 --max-memory 1G "
      "--checkpoint c.tiles",
      3, "--engine hash");
  const std::string goal =
      out("echo -n $(($(tilelife run c.tiles -g +0 -f csv | tail -n 1 | cut -d, -f1) + 5))");
  const std::string last_row = " -g " + goal + " -f csv --digest | tail -n 1";
  EXPECT_EQ(out("tilelife run c.tiles" + last_row), out("tilelife run --soup 99x99 -r B34/S34" + last_row));
}

// Fills the plane with stripes, and so passes 2^64 cells by generation 2^34.
constexpr const char* kSpacefiller =
    "x = 49, y = 26\n"
    "20b3o3b3o$19bobbo3bobbo$4o18bo3bo18b4o$o3bo17bo3bo17bo3bo$o8bo12bo3bo12bo8bo$bobbobboobbo25bobboobbo"
    "bbo$6bo5bo7b3o3b3o7bo5bo$6bo5bo8bo5bo8bo5bo$6bo5bo8b7o8bo5bo$bobbobboobbobboo4bo7bo4boobbobboobbobbo"
    "$o8bo3boo4b11o4boo3bo8bo$o3bo9boo17boo9bo3bo$4o11b19o11b4o$16bobo11bobo$19b11o$19bo9bo$20b9o$24bo$20"
    "b3o3b3o$22bo3bo$$21b3ob3o$21b3ob3o$20bobooboobo$20b3o3b3o$21bo5bo!";

class Vast : public Shell {
 protected:
  Vast() { write("max.rle", kSpacefiller); }
};

TEST_F(Vast, PopulationsPass64BitsInEveryOutput) {
  const std::string population = "302231454913003142512840";  // as bgolly has it
  const std::string run = "tilelife run max.rle --engine hash -g 2^40 ";
  const Result rows = shell(run + "-f csv -o plot.svg | tee rows.csv");
  EXPECT_TRUE(contains(rows.out, "\n1099511627776," + population + ","));
  EXPECT_TRUE(contains(rows.err, "population " + population + ","));
  EXPECT_TRUE(contains(read("plot.svg"), ">3e+23<"));
  EXPECT_TRUE(contains(out(run + "-f json"), "\"population\":" + population + ","));
  EXPECT_TRUE(contains(out(run), "population " + population + ","));
  EXPECT_TRUE(contains(out("tilelife batch max.rle --engine hash -g 2^40"), "," + population + ","));
  EXPECT_TRUE(contains(shell(run + "-f none --check rows.csv").err, "all agree"));
  // The same but for 2^64.
  write("wrong.csv", "1099511627776,302249901657076852064456\n");
  expect_failure(run + "-f none --check wrong.csv", 4, "the run has " + population);
}

TEST_F(Vast, PagesHaveAnOverviewAndSamples) {
  const std::string gun = out("tilelife run gosper-gun -g 2^50");
  EXPECT_TRUE(contains(gun, "Overview, cells per "));
  EXPECT_TRUE(contains(gun, "Samples, "));
  EXPECT_TRUE(contains(out("tilelife run glider -g 1e18"), "x 250000000000000000..250000000000000002"));
  EXPECT_TRUE(contains(out("tilelife run max.rle --engine hash -g 2^40"), " or more"));
  EXPECT_TRUE(
      contains(out("tilelife run max.rle --engine hash -g 2^40 --window 0,0,2^30,2^30"), "Samples, "));
  EXPECT_TRUE(
      contains(shell("tilelife run max.rle --engine hash -g 2^40 --changes").err, "too many cells to mark"));
}

TEST_F(Vast, AWindowShowsWhatItDidLongBefore) {
  const auto view = [&](const std::string& generation) {
    const std::string run = "tilelife run gosper-gun -g " + generation + " --changes --window ";
    return out(run + "0,0,60,40 -o a.png | tail -n 40; cksum a.png\n" + run + "0,0,300,300 | grep -v ^Gen");
  };
  EXPECT_EQ(view("3e15"), view("3000 --engine tiles"));
}

TEST_F(Vast, PicturesAreDrawn) {
  out("tilelife run max.rle --engine hash -g 2^40 -e x2^10 -f none -o a.png -o a.gif");
  EXPECT_TRUE(read("a.png").starts_with("\x89PNG"));
  EXPECT_TRUE(read("a.gif").starts_with("GIF89a"));
}

TEST_F(Vast, ListsAreRefusedAndTheCellsKept) {
  const std::string run = "tilelife run gosper-gun -g 2^50 ";
  const std::string row = out(run + "-f csv | tail -n 1");
  const auto row_of = [&](const std::string& file) {
    return out("tilelife run " + file + " -g +0 -f csv | tail -n 1");
  };
  for (const std::string file : {"a.rle", "a.cells", "a.lif.gz"}) {
    expect_failure(run + "-f none -o " + file, 2, "save it as .mc or .tiles");
    EXPECT_NE(shell("test -e " + file).status, 0);
    EXPECT_EQ(row_of(file + ".mc"), row);
  }
  const Result stream = shell(run + "-f rle");
  EXPECT_EQ(stream.status, 2);
  EXPECT_EQ(stream.out, out("tilelife run gosper-gun -g 0 -f rle"));
  EXPECT_EQ(row_of("generation-1125899906842624.mc"), row);
  EXPECT_TRUE(contains(shell(run + "-f csv --digest -o b.tiles").err, "too many for a digest"));
  EXPECT_EQ(row_of("b.tiles"), row);
  EXPECT_TRUE(contains(shell("tilelife batch gosper-gun -g 2^50 --digest").out, "too many for a digest"));
}

}  // namespace
}  // namespace tilelife::test
