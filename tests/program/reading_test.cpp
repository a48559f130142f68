// What the program says about the files that it reads and writes, and how it waits for them.
#include <algorithm>

#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using Caveats = Shell;

TEST_F(Caveats, SayWhatASaveLosesOnceForACommand) {
  write("marked.rle", "x = 3, y = 1, rule = LifeHistory\nACE!");
  const std::pair<std::string, std::string> cases[] = {
      {"run glider -g 4 -f none -o a.cells", "position or generation,"},
      {"run glider -g 9 -e 1 -f none -o %d.lif", "generation"},
      {"convert glider a.pgm -r HighLife", "rule"},
      {"convert glider a.csv -r B3/S23:K9*,9", "grid"},
      {"convert marked.rle a.mc", "marks of the History or Super rule are lost"},
      {"run glider -r B0/S:T9,9 -f none", "inverted"}};
  for (const auto& [command, warning] : cases) {
    const Result result = shell("tilelife " + command + " -q");
    EXPECT_EQ(result.status, 0) << command;
    EXPECT_TRUE(contains(result.err, warning)) << command;
    EXPECT_EQ(std::ranges::count(result.err, '\n'), 1) << command << '\n' << result.err;
  }
  EXPECT_EQ(
      shell("tilelife run -q glider -f none -o a.mc -o a.tiles -o a.rle; tilelife convert glider a.cells")
          .err,
      "");
  EXPECT_TRUE(contains(shell("tilelife convert glider --board torus:9x9 a.txt").err, "edges"));
  EXPECT_EQ(shell("tilelife convert -q glider --board torus:9x9 a.txt").err, "");
}

using ReadingFiles = Shell;

TEST_F(ReadingFiles, KeepsTheGenerationsOfAStreamApart) {
  for (const std::string format : {"rle", "lif", "cells", "matrix"}) {
    out("tilelife run r-pentomino -g 6 -e 2 -f " + format + " > all");
    EXPECT_EQ(out("tilelife batch all -g +0 | cut -d, -f1,4"),
              "input,population\nall,5\nall#2,7\nall#3,8\nall#4,12\n");
    EXPECT_EQ(out("tilelife run - --pick 3 -g +0 -f csv < all | cut -d, -f2"), "population\n8\n");
    EXPECT_EQ(out("tilelife run glider -g 40 -f " + format +
                  " > two; tilelife run - -g +0 -f csv < two | cut -d, -f2"),
              "population\n5\n");
  }
}

TEST_F(ReadingFiles, TakesTheNamesThatACensusPrints) {
  EXPECT_TRUE(contains(out("tilelife fate blocker"), "period 8 from the start"));
  EXPECT_TRUE(contains(out("tilelife convert block b.txt; tilelife fate b.txt"), "xs4_33"));
}

TEST_F(ReadingFiles, GivesAJobTheRuleOfWhatItPlaces) {
  write("rep.rle", "x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!");
  write("life.rle", "x = 3, y = 1, rule = B3/S23\n3o!");
  write("wars.rle", "x = 1, y = 1, rule = 345/2/4\nA!");
  write("cut.rle", "bo$2bo$");
  const auto run = [&](const std::string& job) {
    write("a.job", job);
    return "tilelife run a.job -g 12 -q -f csv | tail -n 1 | cut -d, -f2";
  };
  EXPECT_EQ(out(run("PLACE rep.rle AT 0 0")), "24\n");
  EXPECT_EQ(out(run("PLACE block AT 50 0\nPLACE rep.rle PHASE 0")), "28\n");
  EXPECT_EQ(out(run("PLACE rep.rle\nPLACE life.rle AT 50 0\nRULE Life")), "35\n");
  EXPECT_TRUE(contains(shell(run("PLACE rep.rle\nPLACE life.rle AT 50 0")).err,
                       "a.job:2:7: this has the rule B3/S23, and a file placed before it has B36/S23"));
  EXPECT_TRUE(contains(shell(run("PLACE wars.rle")).err, "Generations"));
  EXPECT_TRUE(contains(shell(run("PLACE cut.rle")).err, "cut.rle:1:8: warning"));
}

using StandardInput = Shell;

TEST_F(StandardInput, IsWaitedForEvenIfItDoesNotBlock) {
  write("feed.py", R"(import os, subprocess
source, sink = os.pipe()
os.set_blocking(source, False)
child = subprocess.Popen("tilelife run - -g 0 -f csv".split(), stdin=source)
os.close(source)
# Far more than a pipe holds, a byte at a time, so that the reader often finds it empty.
for byte in b"x = 3, y = 1" + b"\n" * 200000 + b"3o!":
    os.write(sink, bytes([byte]))
os.close(sink)
exit(child.wait())
)");
  EXPECT_TRUE(contains(out("python3 feed.py"), "\n0,3,0,0,2,0\n"));
}

}  // namespace
}  // namespace tilelife::test
