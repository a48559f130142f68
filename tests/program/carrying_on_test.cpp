// The same command carries on from what it saved, and a different one is refused.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class RetypedRun : public Shell {
 protected:
  [[nodiscard]] std::string saved_generation() const {
    return out("tilelife run c.tiles -g +0 -f csv | sed -n '2s/,.*//p' | tr -d '\\n'");
  }
  void expect_refusal(const std::string& arguments, const std::string& message) const {
    const std::string before = read("c.tiles");
    expect_failure("tilelife run --checkpoint c.tiles " + arguments, 2, message);
    EXPECT_EQ(read("c.tiles"), before) << arguments;
  }
};

TEST_F(RetypedRun, LosesAndDoublesNoRowHoweverItIsEnded) {
  for (const std::string stride : {"1", "10"}) {
    const std::string run = "tilelife run --soup 99x99 -r B34/S34:T99,99 --digest -e " + stride + " -g ";
    const std::string files = " --rows r.csv --checkpoint c.tiles --checkpoint-every 0.02";
    out("rm -f c.tiles");
    std::uint64_t reached = 0;
    for (const std::string signal : {"KILL", "TERM", "KILL"}) {
      out("touch before; " + run + "1e12" + files + " &\nawait test c.tiles -nt before; sleep 0.01; kill -" +
          signal + " $!; wait $! || true");
      EXPECT_GT(std::stoull(saved_generation()), std::exchange(reached, std::stoull(saved_generation())));
    }
    const std::string goal = std::to_string(reached + 25);
    out("printf 12 >>r.csv; " + run + goal + files + "; " + run + goal + files);
    EXPECT_EQ(read("r.csv"), out(run + goal + " -f csv"));
  }
}

TEST_F(RetypedRun, KnowsItsStartByTheCellsWhereverTheyComeFrom) {
  write("a.rle", "b2o$2o$bo!");
  for (const auto& [start, again] :
       {std::pair("a.rle", "- <a.rle"),
        {"r-pentomino", "\"$PWD\"/a.rle -r Life -t 3 --engine hash"},
        {"--soup 30x30 --board torus", "--soup 30x30 --seed 1 --board torus"},
        {"--scatter glider --count 9 --area 50x50", "--area 50x50 --count 9 --scatter glider"}}) {
    const std::string rows = " -e 20 -f csv --digest";
    EXPECT_EQ(out(std::string("rm -f c.tiles; tilelife run ") + start + rows +
                  " -g 40 --checkpoint c.tiles; tilelife run " + again + rows +
                  " -g +100 --checkpoint c.tiles | tail -n +2"),
              out(std::string("tilelife run ") + start + rows + " -g 100"));
  }
  out("rm c.tiles; tilelife run gosper-gun -g 2^50 -f none -o vast.mc; tilelife run vast.mc -g +8 -f none "
      "--checkpoint c.tiles");
  EXPECT_TRUE(contains(shell("tilelife run vast.mc -g +9 -f none --checkpoint c.tiles").err, "carrying on"));
}

TEST_F(RetypedRun, IsRefusedIfItIsAnotherOrWouldGoBack) {
  write("a.rle", "b2o$2o$bo!");
  out("tilelife run a.rle -g 50 -e 10 --rows r.csv --checkpoint c.tiles");
  for (const std::string other : {"acorn", "a.rle -r HighLife", "a.rle --board torus:99x99", "--soup 9x9"})
    expect_refusal(other + " -g 60", "to start afresh, remove c.tiles");
  expect_refusal("a.rle -g 49", "already at generation 50");
  expect_refusal("c.tiles -r HighLife", "name another checkpoint");
  expect_refusal("c.tiles -r B3/S23:T99,99", "name another checkpoint");
  expect_refusal("a.rle -g 60 -e 5 --rows r.csv", "those of -f csv -e 10");
  expect_refusal("a.rle -g 60 -e 10 --rows other.csv", "changed or lost");
  out("sed -i 3d r.csv");
  expect_refusal("a.rle -g 60 -e 10 --rows r.csv", "changed or lost");
  write("a.rle", "2o$b2o$bo!");
  expect_refusal("a.rle -g 60", "other cells");
}

TEST_F(RetypedRun, LeavesAloneACheckpointThatAnotherHasMadeMeanwhile) {
  expect_failure(
      "mkfifo in; tilelife run in -f none --checkpoint c.tiles &\n"
      "{ tilelife run acorn -g 7 -f none --checkpoint c.tiles; echo 3o!; } >in; wait $!",
      2, "another run");
  EXPECT_EQ(saved_generation(), "7");
}

TEST_F(RetypedRun, ThatHadFinishedGivesItsResultAgain) {
  const std::string run = "tilelife run acorn -g +100 -f json -o end.rle -o c.tiles --checkpoint c.tiles";
  const std::string result = out(run + " | tail -n 1; cat end.rle c.tiles; rm end.rle");
  EXPECT_EQ(out(run + "; cat end.rle c.tiles"), result);
  EXPECT_EQ(out("tilelife convert c.tiles - --to rle"), read("end.rle"));
}

TEST_F(RetypedRun, MakesThePicturesOfAnUnbrokenOne) {
  for (const std::string pictures : {"-o f%d.rle -o a.svg", "-o a.gif -o a.svg"}) {
    const std::string run =
        "tilelife run acorn -e 7 --rows r.csv " + pictures + " --checkpoint ../c.tiles -g ";
    const std::string afresh = "rm -rf c.tiles d; mkdir d; cd d; ";
    EXPECT_EQ(out(afresh + run + "30; " + run + "70; md5sum *"), out(afresh + run + "70; md5sum *"));
  }
  // While it steps again for the animation, the checkpoint is left as it is.
  EXPECT_EQ(shell("tilelife run acorn -g 99 -f none -o a.gif --checkpoint c.tiles --max-time 0").status, 3);
  EXPECT_EQ(saved_generation(), "70");
}

TEST_F(RetypedRun, ChecksEveryGenerationAgain) {
  const std::string run = "tilelife run acorn -f none --check mine.csv --checkpoint c.tiles";
  out("tilelife run acorn -g 50 -e 1 -f csv | cut -d, -f1,2 >mine.csv; " + run +
      "; sed -i '5s/,.*/,1/' mine.csv");
  expect_failure(run, 4, "generation 3 differs");
}

TEST_F(RetypedRun, FromTheCheckpointItselfKeepsItsGoalAndItsStart) {
  const std::string run = "tilelife run c.tiles -g +30 -f none --checkpoint c.tiles";
  out("tilelife run acorn -g 20 -f none --checkpoint c.tiles; " + run);
  EXPECT_EQ(saved_generation(), "50");
  // It stops at the generation whose file cannot be read.
  out("echo '?' >g60.rle; " + run + " --check g%d.rle || true");
  EXPECT_EQ(saved_generation(), "60");
  out(run);
  EXPECT_EQ(saved_generation(), "80");
  EXPECT_TRUE(
      contains(shell("tilelife run acorn -g 90 --checkpoint c.tiles").err, "carrying on from generation 80"));
}

TEST_F(RetypedRun, IsPrintedWithEveryOptionQuoted) {
  write("my start.job", "GENERATIONS 40\nEVERY 20\nPLACE acorn AT 0 0\n");
  for (const std::string start : {"'my start.job'", "- <'my start.job'"}) {
    const Result stopped =
        shell("rm -f *.tiles; tilelife run " + start +
              " --rows=-r.csv --checkpoint \"it's.tiles\" --max-memory 1G --digest --max-time 0");
    const std::string command = stopped.err.substr(stopped.err.find("\n  ") + 3);
    EXPECT_TRUE(contains(command, " --max-memory 1G --max-time 0"));
    write("again", command.substr(0, command.find('\n')));
    EXPECT_EQ(out("sed 's/--max-time 0//' again | bash; cat ./-r.csv"),
              out("tilelife run 'my start.job' -f csv --digest"));
  }
}

TEST_F(RetypedRun, CarriesOnFromEveryStoredCheckpoint) {
  for (const std::string name : {"version-1", "version-2", "version-3"}) {
    const std::string stored = "\"$SOURCE\"/tests/data/" + name + ".tiles";
    out("rm -f c.tiles; cat " + stored + " >c.tiles");
    expect_refusal("acorn -g 1e18", "'tilelife run c.tiles --checkpoint c.tiles' carries on");
    EXPECT_EQ(out("tilelife run c.tiles -g +8 -f csv --checkpoint c.tiles"),
              out("tilelife run " + stored + " -g +8 -f csv"));
  }
  const std::string run = "tilelife run acorn -g 100 -e 10 ";
  out("cat \"$SOURCE\"/tests/data/checkpoint.tiles >c.tiles; cat \"$SOURCE\"/tests/data/checkpoint-rows.csv "
      ">r.csv");
  EXPECT_EQ(out(run + "--rows r.csv -o a.svg --checkpoint c.tiles 2>&1 | sed -n 1p; cat r.csv a.svg"),
            "tilelife: carrying on from generation 30, which c.tiles holds\n" +
                out(run + "-f csv -o b.svg; cat b.svg"));
}

using RetypedBatch = Shell;

TEST_F(RetypedBatch, LosesAndDoublesNothingAfterAKill) {
  for (const auto& [rows, resume] :
       {std::pair("-o rows.csv", "rows.csv.resume"), {"-f none", "census.csv.resume"}}) {
    const std::string batch =
        std::string("tilelife batch --soup 8x8 --census census.csv ") + rows + " --soups ";
    out(batch + "1e9 -t 1 &\nawait grep -qs xs4_33 " + resume +
        "; kill -9 $!; wait $! || true; printf 'soup 9' >>rows.csv");
    expect_failure(batch + "1e9 --seed 2", 2, std::string("to start afresh, remove ") + resume);
    expect_failure(batch + "1", 2, "not the same as before");
    const std::string total = out(std::string("echo -n $(($(sed -n 6p ") + resume + ") + 50))");
    EXPECT_TRUE(contains(out(batch + total + " 2>&1"), "carrying on after"));
    EXPECT_TRUE(contains(out(batch + total + " 2>&1"), " 0 inputs/s"));
    const std::string whole = std::string("tilelife batch --soup 8x8 --census whole.csv --soups ") + total;
    if (rows[1] == 'o') {
      EXPECT_EQ(read("rows.csv"), out(whole));
    } else {
      out(whole + " -f none");
    }
    EXPECT_EQ(read("census.csv"), read("whole.csv"));
  }
}

TEST_F(RetypedBatch, IsRefusedIfItsRowsOrInputsHaveChanged) {
  write("a.job", "PLACE part.rle AT 0 0\n");
  write("part.rle", "3o!");
  out("tilelife run --soup 99x99 -r B34/S34:T99,99 -g 0 -f none -o chaos.rle");
  const std::string batch = "tilelife batch -g 1e15 -t 1 -o r.csv --max-time 0.5 ";
  EXPECT_EQ(shell(batch + "a.job chaos.rle").status, 3);
  const std::string rows = read("r.csv");
  expect_failure(batch + "block chaos.rle", 2, "not the same as before");
  expect_failure("echo 4o! >part.rle; " + batch + "a.job chaos.rle", 2,
                 "part.rle, which a job placed, has been changed");
  EXPECT_EQ(read("r.csv"), rows);
  expect_failure("sed -i 2d r.csv; " + batch + "a.job chaos.rle", 2, "rows have been changed");
}

TEST_F(RetypedBatch, ThatHadFinishedIsExtendedOrReplaced) {
  write("a.job", "PLACE part.rle AT 0 0\n");
  for (const std::string inputs : {"--soups 5", "--soups 9", "--soups 3", "--soups 3 --seed 2", "a.job",
                                   "a.job block", "block a.job", "- <part.rle"}) {
    for (const std::string part : {"3o!", "4o!"}) {
      write("part.rle", part);
      const std::string batch = "tilelife batch " + inputs + " --census ";
      const std::string whole = out(batch + "/dev/fd/3 3>whole.csv; cat whole.csv");
      EXPECT_EQ(out(batch + "a.csv -o r.csv; cat r.csv a.csv"), whole) << inputs;
      EXPECT_EQ(out(batch + "b.csv; cat b.csv"), whole) << inputs;
    }
  }
  expect_failure("tilelife batch glider -o r.csv --resume", 2, "not the same as before");
}

TEST_F(RetypedBatch, NeverLeavesAPartOfAFinishedCensus) {
  const std::string census =
      out("tilelife batch --soups 50 --census c.csv >/dev/null; cat c.csv c.csv.resume");
  EXPECT_EQ(shell("tilelife batch --soups 50 --census c.csv --max-time 0").status, 3);
  EXPECT_EQ(out("cat c.csv c.csv.resume"), census);
}

TEST_F(RetypedBatch, CarriesOnFromEveryStoredResumeFile) {
  out("cp \"$SOURCE\"/tests/data/{*.csv*,several.rle} .; chmod u+w *");
  for (const auto& [rows, inputs] : {std::pair("version-1.csv", "--soups 5"),
                                     {"version-2.csv", "--soups 5 --samples 2"},
                                     {"version-2-files.csv", "several.rle glider block"}}) {
    for (const std::string option : {"", " --resume"}) {
      const std::string batch = std::string("tilelife batch ") + inputs + " --census ";
      EXPECT_TRUE(contains(out(batch + "a.csv -o " + rows + option + " 2>&1"), "carrying on after"));
      EXPECT_EQ(read(rows), out(batch + "b.csv"));
      EXPECT_EQ(read("a.csv"), read("b.csv"));
    }
  }
}

using StoredCensus = Shell;

TEST_F(StoredCensus, IsReadWhole) {
  for (const std::string name : {"census.csv", "census-of-sweep.csv"}) {
    const std::string stored = "\"$SOURCE\"/tests/data/" + name;
    EXPECT_EQ(out("tilelife merge " + stored), out("cat " + stored));
  }
}

using SavedWork = Shell;

TEST_F(SavedWork, IsReplacedByNoOtherCommand) {
  out("tilelife run acorn -g 500 -f none --checkpoint k.tiles");
  EXPECT_EQ(shell("tilelife batch --soups 1e9 -f none --census c.csv --max-time 0.2").status, 3);
  const std::string before = read("k.tiles") + read("c.csv");
  expect_failure("tilelife run acorn -g 5 -f none -o k.tiles", 2, "k.tiles is a checkpoint");
  expect_failure("tilelife convert glider k.tiles", 2, "k.tiles is a checkpoint");
  expect_failure("tilelife run glider --rows c.csv", 2, "belongs to an unfinished batch");
  expect_failure("tilelife batch --soups 9 -o r.csv --census c.csv", 2, "belongs to an unfinished batch");
  EXPECT_EQ(read("k.tiles") + read("c.csv"), before);
}

}  // namespace
}  // namespace tilelife::test
