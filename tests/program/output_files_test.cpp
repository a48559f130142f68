// No input is overwritten, and no result is lost.
#include <unistd.h>

#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class OutputFiles : public Shell {
 protected:
  OutputFiles() {
    write("a.rle", "3o!");
    write("b.rle", "2o$2o!");
  }
  ~OutputFiles() override { EXPECT_EQ(read("a.rle"), "3o!"); }

  // Root passes every check of permissions unless it gives that up.
  static std::string unprivileged() {
    return geteuid() == 0 ? "setpriv --bounding-set=-all --inh-caps=-all tilelife " : "tilelife ";
  }
};

TEST_F(OutputFiles, NoOptionTakesAnotherOrAnInputForItsValue) {
  for (const std::string arguments :
       {"batch --output= a.rle b.rle -g 1", "batch --census '' a.rle b.rle",
        "run glider --checkpoint --digest", "run glider --checkpoint -q", "run glider -o -g5",
        "bench --svg -o x", "run glider -g", "convert a.rle ''"})
    expect_failure("tilelife " + arguments, 2, "needs a value");
  expect_failure("tilelife batch -o *.rle", 2, "a.rle holds a pattern");
  expect_failure("tilelife batch --census a.rle b.rle", 2, "a.rle holds a pattern");
  EXPECT_EQ(out("ls -A | paste -sd' '"), "a.rle b.rle\n");
}

TEST_F(OutputFiles, OptionsMayBeWrittenEveryUsualWay) {
  write("[draft]", "3o!");
  write("-a", "3o!");
  EXPECT_TRUE(contains(out("tilelife batch '[draft]'"), "\n[draft],,oscillator,"));
  EXPECT_EQ(
      out("tilelife run -qg4 --every=2 --window -1,-1,5,5 -fcsv --output=-x.rle -- -a; tail -n 1 ./-x.rle"),
      out("tilelife run a.rle -g 4 -e 2 -f csv; echo '3o!'"));
  expect_failure("tilelife run glider --gen 4", 2, "not an option");
}

TEST_F(OutputFiles, NothingIsWrittenOverAnInput) {
  write("a.job", "PLACE a.rle AT 0 0\n");
  write("f4.rle", "3o!");
  write("rows.svg", "0,3\n");
  out("ln a.rle hard.rle; ln -s a.rle soft.rle; ln -s a.rle link2.rle; tilelife convert a.rle c.tiles");
  for (const std::string arguments :
       {"run a.rle -o ./a.rle", "run a.rle -o hard.rle", "run soft.rle -o a.rle", "run - -o a.rle <a.rle",
        "run a.job -o a.rle", "run --scatter a.rle --count 1 --area 9x9 -o a.rle",
        "run f4.rle -e 2 -o f%d.rle", "run a.rle -e 2 -o link%d.rle",
        "run a.rle --check rows.svg -o rows.svg",
        "run --scatter c.tiles --count 1 --area 9x9 --checkpoint c.tiles", "run a.rle --rows hard.rle",
        "convert a.rle soft.rle", "convert a.job a.rle", "batch a.rle -o hard.rle",
        "batch --census a.rle <a.rle"})
    expect_failure("tilelife " + arguments, 2, "both an input and an output");
  expect_failure("tilelife batch . -o a.job", 2, "holds a pattern");
  write("f0.rle", "3o!");
  out("tilelife run f0.rle -g 1 -e 1 -o f%d.rle; test -s f1.rle");
  EXPECT_EQ(read("f0.rle"), "3o!");
}

TEST_F(OutputFiles, NoTwoOutputsShareAFile) {
  expect_failure("tilelife bench -o x.svg --svg ./x.svg", 2, "two outputs");
  expect_failure("tilelife batch a.rle -o r.csv --census r.csv.resume", 2, "two outputs");
  expect_failure("tilelife batch a.rle --census r.csv >r.csv", 2, "standard output");
  expect_failure("tilelife run a.rle -o x.rle --rows x.rle", 2, "two outputs");
  expect_failure("tilelife run a.rle -o x.rle >x.rle", 2, "standard output");
}

TEST_F(OutputFiles, HoldOnlyDataWhicheverStreamsAreClosed) {
  const std::string rows = out("tilelife batch --soups 5");
  for (const std::string closed : {"2>&-", "<&- >&- 2>&-"})
    EXPECT_EQ(out("tilelife batch --soups 5 -o r.csv " + closed + "; cat r.csv"), rows);
  expect_failure("tilelife run glider >&-", 1, "cannot write standard output");
  expect_failure("tilelife run - <&-", 1, "cannot read <stdin>");
}

TEST_F(OutputFiles, KeepTheirLinks) {
  EXPECT_EQ(out("ln b.rle twin.rle; tilelife convert o! b.rle; tail -n 1 twin.rle; ls -A | wc -l"),
            "o!\n3\n");
}

TEST_F(OutputFiles, KeepTheirOwnerAndAccessLists) {
  if (shell("mkdir d; setfacl -m u:1:rw b.rle && setfacl -d -m u:2:rw d").status != 0) GTEST_SKIP();
  const std::string metadata = "stat -c '%u %g %a' b.rle; getfacl -cn b.rle";
  const std::string before = out("chown 5:6 b.rle || true; " + metadata);
  EXPECT_EQ(out("tilelife convert o! b.rle; " + metadata), before);
  EXPECT_EQ(out("umask 077; tilelife convert o! d/new.rle; getfacl -cn d/new.rle"),
            out("touch d/plain; getfacl -cn d/plain"));
}

TEST_F(OutputFiles, AreWrittenInAReadOnlyFolder) {
  EXPECT_EQ(out("mkdir d tmp; touch d/x.rle d/r.csv; chmod 555 d; export TMPDIR=tmp\n" + unprivileged() +
                "convert o! d/x.rle\n" + unprivileged() +
                "batch block -o d/r.csv; chmod 755 d; tail -n 1 d/x.rle; wc -l <d/r.csv; ls -A tmp"),
            "o!\n2\n");
  expect_failure(
      "chmod 555 d; " + unprivileged() + "batch block -o d/r.csv; status=$?; chmod 755 d; exit $status", 2,
      "can neither be carried on");
}

TEST_F(OutputFiles, AResultThatCannotGoWhereItShouldIsKept) {
  const std::string slowly =
      "mkfifo in; mkdir d; export TMPDIR=$PWD; tilelife run in -g 1 -f none -o d/x.rle &\n";
  expect_failure(slowly + "{ rmdir d; echo 3o!; } >in; wait $!", 1, "have been saved in");
  EXPECT_EQ(out("tail -n 1 x.rle.rle"), "o$o$o!\n");
  expect_failure("tilelife run a.rle -g 1 -o end.rle >/dev/full", 1, "cannot write standard output");
  EXPECT_EQ(out("tail -n 1 end.rle"), "o$o$o!\n");
  expect_failure("ln -s /dev/full c.csv; tilelife batch a.rle -f none --census c.csv", 1, "saved as c-2.csv");
  EXPECT_TRUE(contains(read("c-2.csv"), "xp2_7,blinker,1"));
}

TEST_F(OutputFiles, AGenerationThatCannotBeShownIsKept) {
  write("apart.job", "PLACE glider AT 0 0\nPLACE block AT -5 0\n");
  for (const std::string arguments :
       {"apart.job -f cells -g 2^40",
        "o! -r B1/S012345678 --engine hash --max-memory 16M -f lif --window 0,0,1e5,1e5 -g 2^20"}) {
    const Result result = shell("rm -f c.tiles; tilelife run --checkpoint c.tiles " + arguments);
    EXPECT_EQ(result.status, 2);
    EXPECT_TRUE(contains(result.err, "the cells are saved in c.tiles"));
    EXPECT_NE(out("tilelife run c.tiles -g +0 -f csv | sed -n '2s/,.*//p'"), "0\n");
  }
}

TEST_F(OutputFiles, EmptyFramesDoNotWidenAnAnimation) {
  const auto size_until = [&](const std::string& generation) {
    out("tilelife run diehard -e 1 -f none --scale 1 -o a.gif -g " + generation);
    return read("a.gif").substr(6, 4);
  };
  EXPECT_EQ(size_until("200"), size_until("129"));
}

TEST_F(OutputFiles, AnAnimationWaitsInTheTemporaryFolder) {
  expect_failure("TMPDIR=missing tilelife run glider -e 1 -o a.gif", 1, "a temporary file in missing");
}

}  // namespace
}  // namespace tilelife::test
