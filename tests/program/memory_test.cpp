// --max-memory and the system's own limits. Sanitizers need vast amounts themselves, so they skip these.
#include "driver/support/system/machine.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

class Memory : public Shell {
 protected:
  void SetUp() override {
#if defined(TILELIFE_SANITIZED)
    GTEST_SKIP();
#endif
    write("boom.rle", "x = 1, y = 1, rule = B1/S012345678\no!");
  }

  void expect_bounded(const std::string& command, int mebibytes, int status) const {
    EXPECT_LE(
        peak_megabytes("tilelife " + command + " --max-memory " + std::to_string(mebibytes) + "M", status),
        mebibytes * 1.048576 * 1.2 + 16)
        << command;
  }
};

TEST_F(Memory, BoundsEveryWriter) {
  for (const std::string suffix : {"mc", "rle.gz", "cells", "tiles", "png", "gif"})
    expect_bounded("run --soup 6000x6000 -g 1 -e 1 -f none -o x." + suffix, 12, 0);
  const std::string last_row = " -f csv --digest | tail -n 1";
  EXPECT_EQ(out("tilelife run x.mc -g +0" + last_row), out("tilelife run --soup 6000x6000 -g 1" + last_row));
  expect_bounded("run --soup 1500x1500 -g 1 -f none -o x.png", 1, 0);
  expect_bounded("convert x.tiles y.mc", 12, 0);
  expect_bounded("run x.tiles -g +1", 12, 0);
}

TEST_F(Memory, SavesTheCheckpointWhenAViewDoesNotFit) {
  expect_bounded("run --soup 14000x14000 -g 1 --changes --checkpoint c.tiles", 60, 3);
  const std::string last_row = " -g 1 -f csv --digest | tail -n 1";
  EXPECT_EQ(out("tilelife run c.tiles" + last_row), out("tilelife run --soup 14000x14000" + last_row));
}

TEST_F(Memory, BoundsRunsAndReaders) {
  expect_bounded("run boom.rle -g 1e9 --engine tiles -f none -t 4", 40, 3);
  out("(echo '#C' && head -c 60000000 /dev/zero | tr '\\0' .; echo o) >wide.cells");
  expect_bounded("run wide.cells", 4, 3);
}

TEST_F(Memory, GivesABatchAnErrorRowForAPatternTooLargeToHold) {
  out("tilelife run --soup 8000x8000 -g 0 -f none -o big.rle; tr -d '\\n' < big.rle | sed 's/Gen=0/&\\n/; "
      "s/S23/&\\n/' > line.rle");
  const std::string batch = "tilelife batch big.rle line.rle glider -g 1 --max-memory 8M -o rows.csv";
  EXPECT_LT(peak_megabytes(batch, 2), 8 * 1.2 + 16);
  EXPECT_EQ(out("cut -d, -f1,4 rows.csv"), "input,population\nbig.rle,\nline.rle,\nglider,5\n");
}

TEST_F(Memory, BoundsABatchOnAnyThreadsWithTheSameRows) {
  const std::string batch = "batch boom.rle boom.rle boom.rle boom.rle boom.rle boom.rle glider -g 3500";
  expect_bounded(batch + " -t 6 -o many.csv", 20, 0);
  EXPECT_EQ(read("many.csv"), out("tilelife " + batch + " -t 1"));
}

TEST_F(Memory, BoundsManyThreadsByUsingFewer) {
  expect_bounded("batch --soups 1e6 -t 64 --max-time 1", 24, 3);
  expect_bounded("run --soup 8000x8000 -g 20 -f none -t 256", 24, 0);
}

TEST_F(Memory, StaysFlatWhileGlidersAreStepped) {
  const std::string gliders =
      "tilelife run --scatter glider --count 200 --area 1e6x1e6 -t 2 -f none --engine tiles --no-coasting "
      "-g ";
  // Each of the two pools may be one 2 MiB chunk larger. Groups left behind would take 30 MiB.
  EXPECT_LE(peak_megabytes(gliders + "50000"), std::min(30.0, peak_megabytes(gliders + "5000") + 5));
}

TEST_F(Memory, RunningOutInTheSystemStillSavesTheCheckpoint) {
  for (const std::string limit : {"", " --max-memory 8G"}) {
    expect_failure(
        "rm -f c.tiles; ulimit -v 200000; tilelife run boom.rle -g 1e9 --engine tiles -f none -t 4 "
        "--checkpoint c.tiles" +
            limit,
        3, "the state is saved");
    EXPECT_TRUE(contains(out("tilelife run c.tiles -g +1 -f json"), "population"));
  }
}

TEST_F(Memory, RunningOutSpoilsOnlyItsOwnInput) {
  const Result result = shell(
      "ulimit -v 120000; tilelife batch boom.rle block glider -g 1e5 --engine tiles --max-memory 8G -t 1");
  EXPECT_EQ(result.status, 3);
  EXPECT_TRUE(contains(result.out, "\nblock,block,100000,4,0,0,1,1,,"));
  EXPECT_TRUE(contains(result.out, "\nglider,glider,100000,5,"));
}

TEST_F(Memory, TooLittleForAllThreadsMeansFewer) {
  EXPECT_EQ(out("ulimit -v 200000; tilelife batch --soups 300 -t 64"), out("tilelife batch --soups 300"));
}

TEST_F(Memory, IsSharedOutAmongTheRanksOfAMachine) {
  expect_failure("OMPI_COMM_WORLD_LOCAL_SIZE=1000000 tilelife run --soup 9000x9000", 2, "would need");
  const std::string slurm = "SLURM_STEP_TASKS_PER_NODE='1(x2),1000000(x3),1' SLURM_NODEID=";
  for (const auto& [node, status] : {std::pair("0", 0), {"1", 0}, {"2", 2}, {"4", 2}, {"5", 0}})
    EXPECT_EQ(shell(slurm + node + " tilelife run --soup 2000x2000 -g 0 -f none").status, status) << node;
}

TEST_F(Memory, AndCoresAreLimitedByControllersMountedInAnotherOrderThanListed) {
  write("proc/self/cgroup", "5:cpuacct,cpu:/job\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "250000\n");
  write("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(driver::cgroup_limits(out("ln -s cpu,cpuacct sys/fs/cgroup/cpu; printf %s \"$PWD\"")).cores, 2.5);
}

}  // namespace
}  // namespace tilelife::test
