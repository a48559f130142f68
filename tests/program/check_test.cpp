// --check passes only a program that has got to the end, and tells tables from cells.
#include <thread>

#include "driver/patterns/readers/load.hpp"
#include "driver/tasks/check/diagnosis.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class Check : public Shell {
 protected:
  void expect_pass(const std::string& arguments, const std::string& count) const {
    EXPECT_TRUE(
        contains(out("tilelife run -f none " + arguments + " 2>&1"), "checked " + count + "; all agree"))
        << arguments;
  }
  void expect_fail(const std::string& arguments, const std::string& message) const {
    expect_failure("tilelife run -f none " + arguments, 4, message);
  }
};

TEST_F(Check, FailsAProgramThatStoppedEarly) {
  out("tilelife run --soup 20x20 --board torus -g 3 -e 1 -f csv -o 'out%d.pgm' > rows.csv; cp out0.pgm "
      "s.pgm\n"
      "cp out0.pgm start0.pgm; head -n 2 rows.csv > start.csv; head -n 1 rows.csv > header.csv\n"
      "tail -n 4 rows.csv | cut -d, -f1,2 > bare.csv");
  const std::string run = "s.pgm --board torus --check ";
  expect_fail(run + "'start%d.pgm' -g 100", "no file for generation 100, the last");
  expect_fail(run + "'out%d.pgm' -g 1e15", "those up to 3 agree");
  expect_fail(run + "rows.csv -g 100", "no row for generation 100, the last");
  expect_fail(run + "bare.csv -g 100", "no row for generation 100, the last");
  expect_fail(run + "'start%d.pgm'", "the start alone proves nothing");
  expect_fail(run + "start.csv", "the start alone proves nothing");
  expect_fail(run + "header.csv", "no row to check");
  expect_pass(run + "'start%d.pgm' -g 0", "1 file");
  expect_pass(run + "'out%d.pgm' -g 3", "4 files");
  expect_pass(run + "bare.csv -g 2", "3 rows");
}

TEST_F(Check, HeedsTheGenerationThatALoneBoardGives) {
  out("tilelife run pulsar -g 0 -f none -o a.rle -o a.tiles");
  write("titled", "Generation 4:\n.o.\n..o\nooo\n");
  expect_fail("pulsar -g 300 --check a.rle", "this one is of 0");
  expect_fail("pulsar -g 300 --check a.tiles", "this one is of 0");
  expect_fail("glider -g 100 --check titled", "this one is of 4");
  expect_pass("glider -g 4 --check titled", "1 board");
}

TEST_F(Check, PassesWhatTheSameOptionsPrint) {
  for (const std::string run : {"glider -g 10 -e 4", "'o!' -g 7 -e 1"}) {
    for (const std::string format : {"csv", "json", "rle", "matrix"})
      out("tilelife run " + run + " -f " + format + " > ours; tilelife run " + run + " -f none --check ours");
  }
  write("dying", "# gen 0\n5,5\n6,6\n7,7\n# gen 1\n6,6\n# gen 2\n# gen 3\n");
  expect_pass("dying -g 3 --check dying", "4 boards");
}

TEST_F(Check, TellsCellsInACsvFromATable) {
  write("start.csv", "1,3\n2,3\n3,3\n");
  write("end.csv", "2,2\n2,3\n2,4\n");
  const std::string run = "start.csv --board walls:8x8 ";
  expect_pass(run + "-g 101 --check end.csv", "1 board");
  expect_pass(run + "-g 100 --check start.csv", "1 board");
  expect_fail(run + "-g 100 --check end.csv", "differs in 4 cells");
  expect_fail(run + "-g 1 --check start.csv", "differs in 4 cells");
  expect_fail(run + "-g 3 --check start.csv", "differs in 4 cells");
  EXPECT_EQ(out("tilelife run " + run + "-g 101 -f none -o ours.csv; cat ours.csv"), read("end.csv"));
  out("tilelife run " + run + "-g 101 -f none -o a.txt; tr ' ' , < a.txt > matrix.csv");
  expect_pass(run + "-g 101 --check matrix.csv", "1 board");

  // This list would also be a table, of generations 0 to 2, with the wrong populations.
  write("row.csv", "0,1\n1,1\n2,1\n");
  expect_pass("row.csv --board walls:8x8 -g 2 --check row.csv", "1 board");
  expect_fail("row.csv --board walls:8x8 -g 1 --check row.csv", "differs");

  // So would these two boards, of which the first is the start.
  write("full.txt", "1 1\n1 1\n");
  write("both.txt", "1 1\n1 1\n\n0 0\n0 0\n");
  expect_pass("full.txt --from matrix --board torus -g 2 --check both.txt", "2 boards");
}

TEST_F(Check, SettlesAFileWithTwoReadings) {
  write("corner.txt", "0 0\n0 1\n1 0\n1 1\n");
  write("stairs.txt", "0 1\n1 0\n");
  expect_pass("block -g 5 --check corner.txt", "1 board");
  expect_pass("'bo$o!' -r B/S1 -g 5 --check stairs.txt", "1 board");
  expect_fail("blinker -g 5 --check corner.txt", "differs");
}

TEST_F(Check, ComparesEachGenerationOfOneFileInTurn) {
  for (const std::string start :
       {"r-pentomino", "blinker", "--soup 9x7 --board torus", "--soup 9x1 --board torus"}) {
    for (const std::string format : {"matrix", "rle", "cells", "lif"}) {
      SCOPED_TRACE(format);
      const std::string write_as = "tilelife run " + start + " -f " + format;
      out(write_as + " -g 6 -e 1 > each; " + write_as + " -g 6 -e 3 > thirds; " + write_as + " -g 7 > ends");
      expect_pass(start + " --check each", "7 boards");
      expect_pass(start + " -g 6 --check - < each", "7 boards");
      expect_pass(start + " -g 6 -e 3 --check thirds", "3 boards");
      expect_pass(start + " -g 7 --check ends", "2 boards");
      expect_fail(start + " -g 9 --check each", "no board for generation 9");
    }
  }
  const std::string soup = "--soup 9x7 --board torus ";
  out("tilelife run " + soup + "-g 4 -e 1 -f none -o %d.pgm; cat [1-4].pgm > later; cat [0124].pgm > skips");
  expect_pass(soup + "-g 4 --check later", "4 boards");
  expect_fail(soup + "--check skips", "skips#4: generation 3 differs");
}

TEST_F(Check, WeighsCellsThatHaveRightlyDiedBeforeItBlamesTheRule) {
  const std::string row = "#Life 1.06\n0 0\n5 0\n10 0\n15 0\n20 0\n";
  write("kept.lif", row);
  write("more.lif", row + "100 50\n");
  expect_fail("kept.lif -g 1 --check kept.lif", "one too early");
  const Result result = shell("tilelife run more.lif -g 1 -f none --check kept.lif");
  EXPECT_EQ(result.status, 4);
  EXPECT_FALSE(contains(result.err, "every cell follows"));
}

// To try it inverted, the board would have to be filled.
TEST_F(Check, KeepsItsHintsWhenATrialDoesNotFitInMemory) {
  const std::string glider = "glider --board torus:1e6x1e6 ";
  out("tilelife run " + glider + "-g 3 -f none -o early.csv");
  expect_fail(glider + "-g 4 --check early.csv", "hint: the output has generation 3, one too early");
}

TEST(Diagnosis, MakesNoTrialOnceItsTimeHasRunOutAndKeepsItsFindings) {
  const tiles::Pattern start = driver::load_pattern("glider", {}).pattern;
  const driver::Allowance allowance({}, 1);
  int trials = 0;
  const auto fits_slowly = [&](const tiles::CellSource&) {
    while (allowance.has_time()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    return ++trials > 0;
  };
  const driver::Observation wrong = {start, 1, driver::Difference{.generation = 1, .fits = fits_slowly},
                                     true};
  EXPECT_EQ(driver::diagnose({&wrong, 1}, {}, allowance).size(), 1U);
  EXPECT_EQ(trials, 1);
}

}  // namespace
}  // namespace tilelife::test
