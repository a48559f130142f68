// These really kill, signal and starve the program.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class LongRun : public Shell {
 protected:
  // Gliders keep it awake for ever.
  static constexpr const char* kStart = "--soup 200x200 --seed 3";

  // Carrying on from the snapshot must give the cells of an unbroken run.
  void expect_checkpoint_continues(const std::string& start) const {
    const std::string goal =
        out("echo -n $(($(tilelife run c.tiles -g +0 -f csv | tail -n 1 | cut -d, -f1) + 25))");
    const std::string last_row = " -g " + goal + " -f csv --digest | tail -n 1";
    EXPECT_EQ(out("tilelife run c.tiles" + last_row), out("tilelife run " + start + last_row));
  }
};

TEST_F(LongRun, KilledAtAnyMomentLosesNoRowAndNoSnapshot) {
  const std::string options =
      " -g 1e12 -e 10 -f csv --digest --checkpoint c.tiles --checkpoint-every 0 >>rows.csv &\n";
  for (int round = 0; round < 6; ++round) {
    out(std::string("touch before; tilelife run ") + (round == 0 ? kStart : "c.tiles") + options +
        "await test c.tiles -nt before; sleep 0.0" + std::to_string(round) + "; kill -9 $!; wait $! || true");
    expect_checkpoint_continues(kStart);
  }
  const std::string rows = out("grep -E ',[0-9a-f]{16}$' rows.csv | sort -nu");
  const std::string last = rows.substr(rows.rfind('\n', rows.size() - 2) + 1);
  EXPECT_EQ(rows, out(std::string("tilelife run ") + kStart + " -e 10 -f csv --digest -g " +
                      last.substr(0, last.find(',')) + " | tail -n +2"));
}

TEST_F(LongRun, SignalledSavesSaysHowToCarryOnAndWritesNoResult) {
  for (const auto& [name, status] : {std::pair("INT", 130), std::pair("TERM", 143)}) {
    const Result result = shell(std::string("rm -f c.tiles rows; tilelife run ") + kStart +
                                " -g 1e12 -e 1000 -f csv -o end.rle -o a.svg --checkpoint c.tiles >rows &\n"
                                "await test -s rows; kill -" +
                                name + " $!; wait $!");
    EXPECT_EQ(result.status, status);
    EXPECT_TRUE(contains(result.err, "carry on with:\n  tilelife run --checkpoint c.tiles --every 1000 "));
    EXPECT_EQ(out("ls -A | paste -sd' '"), "c.tiles rows\n");
    expect_checkpoint_continues(kStart);
  }
}

TEST_F(LongRun, ASnapshotOnTheWayHoldsTheShipsThatWereCoasting) {
  out("tilelife run acorn -g 1e15 --engine tiles -f none --checkpoint c.tiles --checkpoint-every 0.05 &\n"
      "await test -s c.tiles; kill -9 $!; wait $! || true");
  expect_checkpoint_continues("acorn");
}

TEST_F(LongRun, StopsAtTheTimeLimit) {
  expect_failure(std::string("tilelife run ") + kStart +
                     " -g 1e12 --engine tiles -f none --max-time 0.05 --checkpoint c.tiles",
                 3, "time limit");
  expect_checkpoint_continues(kStart);
}

TEST_F(LongRun, StopsAtTheMemoryLimit) {
  const std::string filler = "o! -r B1/S012345678";
  expect_failure(
      "tilelife run " + filler + " -g 1e9 --engine tiles -f none --max-memory 3M --checkpoint c.tiles", 3,
      "memory limit");
  expect_checkpoint_continues(filler);
}

#if !defined(TILELIFE_SANITIZED)
TEST_F(LongRun, FindsItsOwnMemoryLimitUnderTheSystems) {
  expect_failure("ulimit -v 120000; tilelife run o! -r B1/S012345678 -g 1e9 --engine tiles -f none -t 1", 3,
                 "at the memory limit");
}
#endif

TEST_F(LongRun, StopsAtTheEdgeOfTheCoordinates) {
  expect_failure("echo 'PLACE glider AT 2305843009213693900 0' | tilelife run - -g 999 -f none", 3,
                 "edge of the range");
}

TEST_F(LongRun, LeavesTheOldFileWholeWhenAWriteFails) {
  for (const std::string option : {"-o old.rle", "-o old.rle.gz", "-o old.png", "--checkpoint old.tiles"}) {
    const std::string name = option.substr(option.find(' ') + 1);
    const std::string old =
        name == "old.tiles" ? out("tilelife run --soup 600x600 -g 0 -f none " + option + "; cat old.tiles")
                            : "precious";
    write(name, old);
    expect_failure("ulimit -f 4; tilelife run --soup 600x600 -f none " + option, 1,
                   "cannot write " + name + ": File too large");
    EXPECT_EQ(out("cat " + name + "; rm " + name + "; ls -A"), old);
  }
}

TEST_F(LongRun, WritesThroughLinksAndIntoPipes) {
  EXPECT_EQ(
      out("echo old >real.rle; chmod 600 real.rle; ln -s real.rle link.rle; tilelife convert o! link.rle\n"
          "test -L link.rle; stat -c %a real.rle; tail -n 1 real.rle\n"
          "mkfifo pipe.rle; tail -n 1 pipe.rle & tilelife convert 2o! pipe.rle; wait"),
      "600\no!\n2o!\n");
}

TEST_F(LongRun, ShowsProgressOnATerminalOnly) {
  const std::string command = "tilelife run glider -g 1e15 --engine tiles -f none --max-time 1.5";
  const Result logged = shell(command + " 2>log & script -qec '" + command + "' /dev/null; wait");
  EXPECT_TRUE(contains(logged.out, "gen/s, "));
  EXPECT_TRUE(contains(logged.out, " left\x1b[K"));
  EXPECT_EQ(read("log").find_first_of("\r\x1b"), std::string::npos);
}

}  // namespace
}  // namespace tilelife::test
