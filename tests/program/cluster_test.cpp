// tilelife-mpi under mpirun, on this machine alone.
#include "tests/support/shell.hpp"

#if defined(TILELIFE_MPIEXEC)
namespace tilelife::test {
namespace {

class Cluster : public Shell {
 protected:
  // Shared memory and loopback only.
  static std::string on_ranks(int count) {
    const std::string ranks = std::to_string(count);
    return "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 "
           "OMPI_MCA_btl=self,vader "
           "OMPI_MCA_oob_tcp_if_include=lo " TILELIFE_MPIEXEC " --oversubscribe --host localhost:" +
           ranks + " -n " + ranks + " tilelife-mpi ";
  }

  // Sends a signal to the last of three ranks, once an endless run has saved a checkpoint.
  [[nodiscard]] Result signal_a_rank(const std::string& start, const std::string& signal) const {
    return shell("rm -f c.tiles\n" + on_ranks(3) + "run " + start +
                 " -t 1 -g 1e15 --max-time 30 -f none --checkpoint c.tiles --checkpoint-every 0.05 &\n"
                 "await test -s c.tiles; kill -" +
                 signal + " $(pgrep -P $! | tail -n 1); wait $!");
  }

  // The last of the rows that a run gives from its checkpoint, and the same from its start.
  void expect_to_carry_on(const std::string& program, const std::string& start) const {
    const std::string generation =
        out("tilelife run c.tiles -g +70 -f csv | tail -n 1 | cut -d, -f1 | tr -d '\\n'");
    const std::string rows = " -g " + generation + " -f csv --digest | tail -n 1";
    EXPECT_EQ(out(program + "run c.tiles -t 1" + rows), out("tilelife run " + start + rows));
  }
};

TEST_F(Cluster, GivesTheSameBatchAsOneMachine) {
  EXPECT_EQ(out(on_ranks(3) + "batch -t 1 --soups 5000 --soup 6x6 --census a.csv"),
            out("tilelife batch --soups 5000 --soup 6x6 --census b.csv"));
  EXPECT_EQ(read("a.csv"), read("b.csv"));
  write("rules", "B3/S23\nB38/S23\n");
  const std::string sweep =
      "--soups 300 --soup 6x6 --rules rules --density 0.3:0.5:0.2 --samples 2 --census ";
  EXPECT_EQ(out(on_ranks(3) + "batch -t 1 " + sweep + "a.csv; cat a.csv"),
            out("tilelife batch " + sweep + "b.csv; cat b.csv"));
  write("stream.rle", "3o!\nx = 1, y = 1\n?!\n4o!\n");
  const Result files = shell(on_ranks(3) + "batch -t 1 stream.rle glider");
  EXPECT_EQ(files.status, 2);
  EXPECT_EQ(files.out, shell("tilelife batch stream.rle glider").out);
}

TEST_F(Cluster, FailsABatchWhenARankDiesAndCanCarryItOn) {
  const std::string batch = on_ranks(3) + "batch -t 1 --soup 6x6 -o rows.csv --census census.csv --soups ";
  const Result killed = shell(
      batch + "1e9 &\nawait grep -qs xs4_33 rows.csv.resume; kill -9 $(pgrep -P $! | tail -n 1); wait $!");
  EXPECT_NE(killed.status, 0);
  EXPECT_TRUE(contains(killed.err, "signal 9"));
  const std::string total = out("echo -n $(($(wc -l <rows.csv) + 50))");
  out(batch + total);
  EXPECT_EQ(read("rows.csv"), out("tilelife batch --soup 6x6 --census whole.csv --soups " + total));
  EXPECT_EQ(read("census.csv"), read("whole.csv"));
}

TEST_F(Cluster, KeepsTheFinishedInputsOfAChunkThatIsStopped) {
  const std::string batch = "batch -r B2e3i4at/S1c23cijn4a --limit 1e12 --first 89 --soups ";
  EXPECT_EQ(shell(on_ranks(2) + batch + "1000 -t 1 --max-time 1 -o r.csv").status, 3);
  EXPECT_TRUE(read("r.csv").starts_with(out("tilelife " + batch + "1")));
}

TEST_F(Cluster, CarriesOnARunWithRowsThatRankZeroWrites) {
  const std::string run = "run --soup 300x300 -e 50 --digest -g ";
  const std::string files = " --rows rows.csv --checkpoint c.tiles";
  out("tilelife " + run + "120" + files);
  const Result result = shell("OMPI_MCA_hwloc_base_binding_policy=none " + on_ranks(3) + run + "300" + files);
  EXPECT_TRUE(contains(result.err, "carrying on from generation 120"));
  // Ranks that are not bound share the cores.
  const int share = std::max(1, std::stoi(out("nproc")) / 3);
  EXPECT_LE(std::stoi(result.err.substr(result.err.rfind(", ") + 2)), share);
  EXPECT_EQ(read("rows.csv"), out("tilelife " + run + "300 -f csv"));
  EXPECT_EQ(shell(on_ranks(2) + "run glider --rows /dev/full").status, 1);
}

TEST_F(Cluster, RunsOnePatternToTheSameBytes) {
  const auto run = [&](const std::string& program, const std::string& folder) {
    return out("mkdir " + folder + "; cd " + folder + "; " + program +
               "run --soup 300x270 --board torus -t 1 -g 130 -e 65 --digest --changes -o a.rle -o a.png -o "
               "a.gif -o a.svg "
               "-o a.mc -o a.tiles -o a%d.pgm; md5sum *");
  };
  const std::string expected = run("tilelife ", "one");
  EXPECT_EQ(run(on_ranks(2), "two"), expected);
  EXPECT_EQ(run(on_ranks(7), "seven"), expected);

  const Result check =
      shell(on_ranks(3) + "run - --board walls -t 1 -f csv -e 1 --check 'one/a%d.pgm' < one/a0.pgm");
  const Result alone = shell("tilelife run one/a0.pgm --board walls -q -f csv -e 1 --check 'one/a%d.pgm'");
  EXPECT_EQ(check.status, 4);
  EXPECT_EQ(check.out, alone.out);
  EXPECT_TRUE(contains(check.err, alone.err));
}

TEST_F(Cluster, RefusesByNameAndOnlyOnce) {
  const std::pair<std::string, std::string> cases[] = {{"run glider --engine hash", "--engine hash cannot"},
                                                       {"run glider -r B3/S23:K9,9", "a Klein bottle"},
                                                       {"run gone.rle", "gone.rle"}};
  for (const auto& [command, message] : cases) {
    const Result result = shell(on_ranks(2) + command);
    EXPECT_NE(result.status, 0);
    EXPECT_TRUE(contains(result.err, message));
    EXPECT_EQ(result.err.find(message), result.err.rfind(message));
  }
}

TEST_F(Cluster, StopsAllRanksAtASignalToOneOrAtALimit) {
  const std::string soup = "--soup 300x300 -r B34/S34:T300,300";
  const Result signalled = signal_a_rank(soup, "TERM");
  EXPECT_EQ(signalled.status, 143);
  EXPECT_TRUE(contains(signalled.err, "stopped on SIGTERM"));
  EXPECT_TRUE(contains(
      signalled.err,
      "generation " + out("tilelife run c.tiles -g +0 -f csv | sed -n '2s/,.*/ of/p' | tr -d '\\n'")));
  expect_to_carry_on(on_ranks(2), soup);

  const std::string filler = "o! -r B1/S012345678";
  const Result full = shell("rm c.tiles; " + on_ranks(3) + "run " + filler +
                            " -t 1 -g 1e6 -f none --max-memory 200K --checkpoint c.tiles");
  EXPECT_EQ(full.status, 3);
  EXPECT_TRUE(contains(full.err, "memory limit"));
  expect_to_carry_on("tilelife ", filler);
}

TEST_F(Cluster, StopsAtASignalToARankThatHasNoCells) {
  EXPECT_EQ(signal_a_rank("--soup 60x60 -r B34/S34:T60,60", "TERM").status, 143);
}

TEST_F(Cluster, EndsWithAGoodCheckpointWhenARankIsKilled) {
  const std::string soup = "--soup 300x300 -r B34/S34:T300,300";
  const Result killed = signal_a_rank(soup, "KILL");
  EXPECT_NE(killed.status, 0);
  EXPECT_TRUE(contains(killed.err, "signal 9"));
  expect_to_carry_on("tilelife ", soup);
}

TEST_F(Cluster, TestsAnotherMpiProgram) {
  std::string launch = on_ranks(2);
  launch.replace(launch.rfind("tilelife-mpi"), std::string::npos, "planted_mpi ");
  const std::string test = "tilelife test --board torus --size 50x36 --keep kept -- env " + launch;
  out(test + "none {in} {generations}");
  EXPECT_TRUE(contains(shell(test + "one-way {in} {generations}").out,
                       "in rows 0 and 18, every cell is just as if it saw only dead"));
}

TEST_F(Cluster, BenchmarksExchangeCellsInEveryWorkloadAndCheckSignatures) {
  const auto rows = [&](const std::string& options) {
    return out(on_ranks(2) + "bench -t 1 --repeats 1 -f csv " + options +
               " | awk -F, 'NR > 1 { print $1, $4, $15, $17, ($20 > 0) }'");
  };
  EXPECT_EQ(rows("--ranks 2"), "dense 1 true 2 1\nsettling 1 true 2 1\nsparse 1 true 2 1\nguns 1 true 2 1\n");
  EXPECT_EQ(rows("-w settling --scaling weak"), "settling 1 true 1 0\nsettling 2 true 2 1\n");
}

}  // namespace
}  // namespace tilelife::test
#endif
