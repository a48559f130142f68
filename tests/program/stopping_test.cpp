// Each step here would go on for minutes or for ever, so ending at all shows that it answered.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class Stopping : public Shell {
 protected:
  // Starts a command, waits until it has worked for a while, and signals it.
  [[nodiscard]] Result signalled(const std::string& command, const std::string& signal = "TERM") const {
    return shell(command + " &\nawait grep -q 'SigCgt.*[1-9a-f]..$' /proc/$!/status; sleep 0.4; kill -" +
                 signal + " $!; wait $!");
  }
  [[nodiscard]] std::string files() const { return out("ls -A | paste -sd' '"); }
};

TEST_F(Stopping, SchedulersWarningsSaveTheCheckpoint) {
  for (const auto& [name, status] : {std::pair("XCPU", 152), {"USR1", 138}, {"USR2", 140}, {"HUP", 129}}) {
    const Result result = signalled(
        "rm -f c.tiles; tilelife run acorn -g 1e18 --engine tiles -f none --checkpoint c.tiles", name);
    EXPECT_EQ(result.status, status);
    EXPECT_TRUE(contains(result.err, std::string("stopped on SIG") + name));
    EXPECT_EQ(files(), "c.tiles\n");
  }
}

TEST_F(Stopping, ASignalIgnoredAtTheStartStaysIgnored) {
  for (const std::string name : {"INT", "TERM", "USR1"}) {
    const Result result =
        signalled("(trap '' " + name +
                      "; exec tilelife run --soup 99x99 -r B34/S34:T99,99 -g 1e18 -f none --max-time 0.8)",
                  name);
    EXPECT_EQ(result.status, 3) << name;
  }
}

TEST_F(Stopping, WhileWaitingForInput) {
  out("mkfifo silent");
  for (const std::string command :
       {"run -", "fate -", "convert - x.rle", "batch -", "run glider --check -"}) {
    EXPECT_EQ(signalled("tilelife " + command + " <>silent").status, 143) << command;
    EXPECT_TRUE(contains(shell("tilelife " + command + " --max-time 0.1 <>silent").err, "time limit"))
        << command;
  }
}

TEST_F(Stopping, WhileAnalysing) {
  const std::string fate = "tilelife fate --soup 99x99 -r B34/S34:T99,99 --limit 1e15";
  EXPECT_EQ(signalled(fate).status, 143);
  expect_failure(fate + " --max-time 0.1", 3, "stopped at the time limit");
}

TEST_F(Stopping, WhileDigestingATreeSavesTheCheckpoint) {
  expect_failure(
      "tilelife run gosper-gun -g 2^34 -f csv --digest --checkpoint c.tiles --max-time 0.5 >/dev/null", 3,
      "time limit");
  EXPECT_EQ(files(), "c.tiles\n");
}

TEST_F(Stopping, WhileWritingLeavesNoPartFile) {
  out("tilelife run --soup 20000x20000 -g 0 -f none -o big.tiles");
  const std::string await_part = " &\nawait sh -c 'test -s .x.lif.gz.part-*'; kill $!; wait $!";
  EXPECT_EQ(shell("tilelife convert big.tiles x.lif.gz" + await_part).status, 143);
  EXPECT_EQ(shell("tilelife run big.tiles -g 0 -f none -o x.lif.gz" + await_part).status, 143);
  expect_failure("tilelife run big.tiles -g 0 -f none -o x.lif.gz --max-time 1", 3, "time limit");
  EXPECT_EQ(files(), "big.tiles\n");
}

TEST_F(Stopping, BehindAStalledPipeSavesTheCheckpoint) {
  const Result result =
      signalled("mkfifo stalled; tilelife run acorn -g 1e18 -e 1 -f csv --checkpoint c.tiles 1<>stalled");
  EXPECT_EQ(result.status, 143);
  EXPECT_TRUE(contains(result.err, "cut short"));
  const std::string last_row = " -g 9000 -f csv --digest | tail -n 1";
  EXPECT_EQ(out("tilelife run c.tiles" + last_row), out("tilelife run acorn" + last_row));
}

TEST_F(Stopping, InTheMiddleOfABatchsInputKeepsTheRowsBeforeIt) {
  out("tilelife run --soup 99x99 -r B34/S34:T99,99 -g 0 -o chaos.rle");
  const Result result = signalled("tilelife batch block chaos.rle block -g 1e15 -o r.csv");
  EXPECT_EQ(result.status, 143);
  EXPECT_TRUE(contains(result.err, "after 1 input; carry on"));
  EXPECT_EQ(out("cut -d, -f1 r.csv"), "input\nblock\n");
}

// Soup 89 settles at once under this rule, and the next never does.
TEST_F(Stopping, InTheMiddleOfAGroupOfSoupsKeepsThoseBeforeIt) {
  const std::string batch = "tilelife batch -r B2e3i4at/S1c23cijn4a --limit 1e12 --first 89 --soups ";
  EXPECT_EQ(shell(batch + "1000 -t 1 --max-time 1 -o r.csv").status, 3);
  EXPECT_TRUE(read("r.csv").starts_with(out(batch + "1")));
}

TEST_F(Stopping, ABatchWritesTheCensusOfItsRowsSoFar) {
  EXPECT_EQ(shell("tilelife batch --soups 1e12 --max-time 0.5 --census c.csv >r.csv").status, 3);
  EXPECT_EQ(read("c.csv"), out("tilelife batch --soups $(($(wc -l <r.csv) - 1)) -f none --census -"));
}

}  // namespace
}  // namespace tilelife::test
