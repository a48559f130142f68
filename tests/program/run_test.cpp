
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using RunCommand = Shell;

TEST_F(RunCommand, ShowsTheFirstGenerationAndThenMultiples) {
  const std::string generations = " -f csv | cut -d, -f1 | paste -sd' '";
  EXPECT_EQ(out("tilelife run glider -g 14 -e 6" + generations), "generation 0 6 12\n");
  EXPECT_EQ(out("tilelife run glider" + generations), "generation 0 10\n");
  EXPECT_EQ(out("tilelife run glider -g 0" + generations), "generation 0\n");
  out("tilelife run glider -g 14 -e 6 -o g.rle");
  EXPECT_EQ(out("tilelife run g.rle -g +11 -e 4" + generations), "generation 14 16 20 24\n");
  EXPECT_EQ(out("tilelife run blinker -g 18446744073709551615 -e 1e19" + generations),
            "generation 0 10000000000000000000\n");
  expect_failure("tilelife run g.rle -g 13", 2, "already at generation 14");
}

TEST_F(RunCommand, WritesRowsInCsvAndJson) {
  EXPECT_EQ(out("echo 2o! | tilelife run - -g 1 -f csv"),
            "generation,population,min_x,min_y,max_x,max_y\n0,2,0,0,1,0\n1,0,,,,\n");
  EXPECT_EQ(
      out("tilelife run o! -g 1 -e 1 -f json --digest | tail -n 1"),
      R"({"generation":1,"population":0,"min_x":null,"min_y":null,"max_x":null,"max_y":null,"digest":"0000000000000000"})"
      "\n");
}

TEST_F(RunCommand, GivesTheSameRowsForEveryKernelThreadCountAndStride) {
  const std::string soup = "tilelife run --soup 1100x600 -g 60 -f csv ";
  const std::string expected = out(soup + "-e 30 --digest -t 1 --kernel scalar");
  EXPECT_EQ(out(soup + "-e 30 --digest -t 5"), expected);
  EXPECT_EQ(out(soup + "-e 1 --digest | awk 'NR == 1 || NR % 30 == 2'"), expected);
  EXPECT_EQ(out(soup + "-e 1"), out(soup + "-e 1 --digest | cut -d, -f1-6"));
}

TEST_F(RunCommand, LetsOptionsOverrideAJobAndAFileWinOverAName) {
  write("jobs/a.job", "GENERATIONS 12\nEVERY 6\nRULE HighLife\nPLACE part.rle AT 10 20\n");
  write("jobs/part.rle", "3o!");
  EXPECT_EQ(out("tilelife run jobs/a.job -e 11 -r Life -f rle"),
            "#CXRLE Pos=10,20 Gen=0\nx = 3, y = 1, rule = B3/S23\n3o!\n#CXRLE Pos=11,19 Gen=11\nx = 1, y = "
            "3, rule = B3/S23\no$o$o!\n");
  write("powers.job", "EVERY x10\nGENERATIONS 100\nPLACE block AT 0 0\n");
  EXPECT_EQ(out("tilelife run powers.job -f csv | cut -d, -f1 | paste -sd' '"), "generation 0 1 10 100\n");
  write("glider", "o!");
  EXPECT_TRUE(contains(out("tilelife run glider -g 0"), "population 1,"));
}

TEST_F(RunCommand, RefusesBadOptionsBeforeAnyWork) {
  write("bad.rle", "x = 1, y = 1\n2o$?!");
  expect_failure("tilelife run bad.rle", 2, "bad.rle:2:4: '?'");
  expect_failure("tilelife run glider -g abc", 2, "--generations: 'abc' is not a whole number");
  expect_failure("tilelife run glider -e 0", 2, "--every");
  expect_failure("tilelife run glider -g 1 -g 2", 2, "--generations");
  expect_failure("tilelife run glider --frobnicate", 2, "not an option");
  expect_failure("tilelife run glider acorn", 2, "one argument too many");
  expect_failure("tilelife run glider --kernel mmx", 2, "not a kernel");
  expect_failure("tilelife run glider --density 0.2", 2, "only with --soup");
  expect_failure("tilelife run glidr", 2, "not a file, an apgcode or a built-in name");
  expect_failure("tilelife run --soup 4x5 --symmetry C4", 2, "square");
  expect_failure("tilelife run --soup 1e9x1e9", 2, "would need");
  expect_failure("tilelife run --scatter glider --count 1e18 --area 9x9", 2, "too many");
  expect_failure("tilelife run", 2, "no pattern");
  expect_failure("tilelife walk", 2, "not a command");
  expect_failure("tilelife run missing.rle", 1, "cannot read missing.rle");
  expect_failure("echo 3o! >mine.txt; tilelife run mine.txt --checkpoint mine.txt", 2,
                 "will not be replaced");
  expect_failure("tilelife run glider --rows r.csv -f rle", 2, "not one of csv, json");
  expect_failure("tilelife run glider -o x.doc", 2, "suffix");
  expect_failure("tilelife run glider -o missing/x.rle", 1, "cannot write missing/x.rle");
  expect_failure("tilelife run glider -e 1 -o missing/%d.png", 1, "cannot write");
}

TEST_F(RunCommand, EndsQuietlyOnAClosedPipeAndLoudlyOnAFullDevice) {
  const Result closed = shell("tilelife run glider -g 1e15 -e 1 -f csv | head -n 1; exit ${PIPESTATUS[0]}");
  EXPECT_EQ(closed.status, 141);
  EXPECT_EQ(closed.err, "");
  expect_failure("tilelife run glider >/dev/full", 1, "cannot write standard output");
}

TEST_F(RunCommand, ChecksAnotherProgramsFigures) {
  out("tilelife run acorn -g 300 -e 1 -f csv --digest >ours.csv");
  EXPECT_TRUE(
      contains(shell("tilelife run acorn -f none --check ours.csv").err, "checked 301 rows; all agree"));
  write("theirs.csv", "\xef\xbb\xbfMy results\r\nGen;Pop\r\n0;7\r\n\"1,000\";457\r\n5206;634\r\n5300;1\r\n");
  expect_failure("tilelife run acorn -f none --check theirs.csv", 4,
                 "theirs.csv:5: generation 5206 differs: the file has population 634, and the run has 633");
  expect_failure("cut -d, -f1,2 ours.csv | sed '100s/,.*/,1/' | tilelife run acorn -f none --check -", 4,
                 "generation 98 differs");
  expect_failure("tilelife run acorn -r B36/S23 -f none --check <(cut -d, -f1,7 ours.csv)", 4,
                 "the file has digest");
  expect_failure("printf 'gen,pop,digest\\n0,7' | tilelife run acorn --check -", 2, "this row has no digest");
  expect_failure("printf 'gen,pop\\n0,7\\n#N/A,8' | tilelife run acorn --check -", 2, "<stdin>:3:1:");
  EXPECT_TRUE(contains(shell("printf 'gen,pop,digets\\n0,7,1' | tilelife run acorn --check -").err,
                       "'digets' is not checked"));
  expect_failure("printf 'gen,pop\\n50,3' | tilelife run acorn -g 9 -f none --check -", 4,
                 "no row for generation 9");
  expect_failure("printf 'generation,digest\\n0,1.2E+15' | tilelife run acorn --check -", 2,
                 "<stdin>:2:3: '1.2E+15' is not a digest");
}

TEST_F(RunCommand, WritesFramesAndPictures) {
  write("g.rle", "#N <b>&\nbo$2bo$3o!");
  EXPECT_EQ(out("tilelife run g.rle -g 8 -e 4 -f none -o f%02d.cells -o a.gif -o p.svg -o last.png; ls -A | "
                "paste -sd' '"),
            "a.gif f00.cells f04.cells f08.cells g.rle last.png p.svg\n");
  EXPECT_TRUE(read("last.png").starts_with("\x89PNG"));
  EXPECT_TRUE(read("a.gif").starts_with("GIF89a"));
  EXPECT_EQ(out("LC_ALL=C grep -aoP '\\x21\\xf9\\x04' a.gif | wc -l"), "3\n");
  EXPECT_TRUE(contains(read("p.svg"), "Population of &lt;b&gt;&amp;"));
}

TEST_F(RunCommand, SpreadsAnAnimationOrPlotOverTheRunAndLeavesThePagesAlone) {
  const std::string frames = R"( -f none -o a.gif; LC_ALL=C grep -aoP '\x21\xf9\x04' a.gif | wc -l)";
  EXPECT_EQ(out("tilelife run glider -g 20" + frames), "21\n");
  EXPECT_EQ(out("tilelife run blinker -g 1001" + frames), "202\n");  // every fifth, and the last
  EXPECT_EQ(out("tilelife run acorn -g 900 --changes --digest -o a.svg"),
            out("tilelife run acorn -g 900 --changes --digest"));
  EXPECT_EQ(read("a.svg"), out("tilelife run acorn -g 900 -e 1 -f none -o b.svg; cat b.svg"));
}

TEST_F(RunCommand, IsMeantByAFirstWordThatIsAPattern) {
  write("my.job", "GENERATIONS 4\nPLACE glider AT 0 0\n");
  write("plain", "3o!");
  for (const std::string pattern : {"my.job", "plain", "glider", "xp2_7", "- <my.job"})
    EXPECT_EQ(out("tilelife " + pattern + " -f csv"), out("tilelife run " + pattern + " -f csv"));
  expect_failure("tilelife gone.rle", 1, "cannot read gone.rle");
  EXPECT_TRUE(out("touch fate; tilelife fate block").starts_with("Still"));
}

TEST_F(RunCommand, WritesRowsToAFileItself) {
  EXPECT_EQ(out("tilelife run glider -e 5 --rows r.csv --digest; cat r.csv"),
            out("tilelife run glider -e 5 -f csv --digest"));
  EXPECT_EQ(out("tilelife run glider --rows r.json; cat r.json"), out("tilelife run glider -f json"));
  expect_failure("tilelife run glider --rows /dev/full", 1, "cannot write /dev/full");
}

TEST_F(RunCommand, ConvertsThroughEveryFormat) {
  EXPECT_EQ(
      out("tilelife convert acorn a.mc.gz; tilelife convert a.mc.gz b.lif; tilelife convert b.lif c.tiles\n"
          "tilelife convert c.tiles - --to rle.gz | tilelife convert - - --to cells"),
      "!Name: acorn\n.O\n...O\nOO..OOO\n");
  expect_failure("tilelife convert acorn -", 2, "--to");
}

TEST_F(RunCommand, SaysOnceThatSoupsUnderB0AreShownInverted) {
  for (const std::string command : {"run --soup 8x8 -e 1", "batch --soups 3 --soup 8x8 -g 1"})
    EXPECT_EQ(out("tilelife " + command + " -r B03/S23:T8,8 2>&1 | grep -c inverted"), "1\n");
}

}  // namespace
}  // namespace tilelife::test
