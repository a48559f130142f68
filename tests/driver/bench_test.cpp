// The statistics of `bench`, its verdicts and where it puts threads. Nothing here is timed.
#include <gtest/gtest.h>
#include <sched.h>

#include <random>

#include "driver/support/errors.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/tasks/bench/baseline.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "kernel/registry.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using driver::Samples;

TEST(Samples, HaveMarginsThatHoldTheTrueMedianAboutNineteenTimesInTwenty) {
  std::mt19937_64 random(1);
  std::lognormal_distribution<double> even(0, 0.1);
  for (const int count : {2, 3, 5, 10, 40}) {
    for (const bool is_interrupted : {false, true}) {
      int held = 0;
      double widths = 0;
      for (int trial = 0; trial < 1000; ++trial) {
        Samples samples;
        for (int i = 0; i < count; ++i) {
          const double time = even(random);
          samples.seconds.push_back(is_interrupted && time > 1.14 ? 3 * time : time);
        }
        held += std::abs(std::log(samples.median())) <= std::log1p(*samples.margin()) ? 1 : 0;
        widths += *samples.margin();
      }
      EXPECT_GE(held, 900) << count;
      EXPECT_TRUE(count < 40 || widths / 1000 < 0.05) << widths;
    }
  }
}

TEST(Samples, AreNoisyIfAloneOrScattered) {
  EXPECT_TRUE(Samples{{1.0}}.is_noisy());
  EXPECT_TRUE((Samples{{1.0, 1.1, 0.9, 1.05, 0.95}}.is_noisy()));
  EXPECT_FALSE((Samples{{1.0, 1.01, 0.99, 1.005, 0.995}}.is_noisy()));
}

class Baselines : public Shell {
 protected:
  // Of `guns` on one thread, beside a baseline whose best samples are 1 s.
  std::string verdict_on(std::vector<double> seconds, double tolerance = 0.1) {
    write(
        "old.json",
        R"({"workload":"guns","kernel":"other","threads":1,"size":1,"seconds":1.01,"signature":"b833f016d68cc919",)"
        R"("signature_matches":true,"samples":[1.01,1,1.6,1.005,1.02],"rows":1})");
    const driver::Measurement row = {.workload = driver::workloads()[3],
                                     .engine = {&kernel::best_kernel()},
                                     .samples = {std::move(seconds)}};
    const driver::Baseline baseline(out("printf %s \"$PWD/old.json\""));
    return std::string(baseline.compare(row, tolerance).value().verdict);
  }
};

TEST_F(Baselines, CallARowSlowerOnlyBeyondBothToleranceAndNoise) {
  EXPECT_EQ(verdict_on({1.25, 1.26, 1.27, 1.9}), "slower");
  EXPECT_EQ(verdict_on({1.25, 1.26, 1.27, 1.9}, 0.3), "same");
  EXPECT_EQ(verdict_on({1.08, 1.08, 1.08}), "same");
  EXPECT_EQ(verdict_on({1.7, 1.6, 1.02, 1.8, 1.7}), "same");
  EXPECT_EQ(verdict_on({1.25, 1.5, 1.6, 1.9}), "unsure");
  EXPECT_EQ(verdict_on({0.8, 0.81, 0.8}), "faster");
}

// NOLINTBEGIN(concurrency-mt-unsafe): nothing else reads the environment meanwhile
driver::Hardware made_up(const char* description) {
  setenv("HWLOC_SYNTHETIC", description, 1);
  driver::Hardware hardware;
  unsetenv("HWLOC_SYNTHETIC");
  return hardware;
}
// NOLINTEND(concurrency-mt-unsafe)

// Numbered as Linux does: the first thread of every core, and then the second.
constexpr const char* kTwoSockets =
    "pack:2 [numa] l3:2(size=33554432) l2:2(size=1048576) core:1 "
    "pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)";

TEST(Placement, SpreadsOverSocketsThenCachesThenCoresAndKeepsNeighboursClose) {
  const driver::Hardware hardware = made_up(kTwoSockets);
  const auto places = [&](const char* pin, int threads) {
    return driver::cpus_text(hardware.places(pin, threads));
  };
  EXPECT_EQ(places("spread", 1), "0");
  EXPECT_EQ(places("spread", 2), "0,4");
  EXPECT_EQ(places("spread", 4), "0,2,4,6");
  EXPECT_EQ(places("spread", 8), "0-7");
  EXPECT_EQ(places("spread", 10), "0,8,1-4,12,5-7");
  EXPECT_EQ(places("compact", 5), "0,8,1,9,2");
  EXPECT_EQ(places("12,2-4", 3), "12,2-3");
  EXPECT_EQ(places("12,2-4", 9), "12,2-4");
  EXPECT_EQ(places("none", 2), "");
  EXPECT_EQ(hardware.places("spread", 99).size(), 16);
  for (const char* bad : {"16", "3-1", "1,1", "1-2-3", "", "far", "0-99999999999"})
    EXPECT_THROW(places(bad, 1), driver::BadValue) << bad;
}

TEST(Placement, GivesRanksThatShareProcessorsASocketEach) {
  const driver::Hardware hardware = made_up(kTwoSockets);
  driver::set_ranks_nearby({2, 2, 1});
  EXPECT_EQ(driver::cpus_text(hardware.places("spread", 2)), "4,6");
  driver::set_ranks_nearby({});
}

TEST(Placement, DescribesTheMachineAndTheCachesInUse) {
  const driver::Hardware hardware = made_up(kTwoSockets);
  const driver::Machine machine = hardware.describe();
  for (const char* field :
       {R"("sockets":2,)", R"("numa_nodes":2,)", R"("cores":8,)", R"("processors":16,)",
        R"("allowed":"0-15")", R"({"bytes":33554432,"count":4,"level":3})", R"("governor":null)"})
    EXPECT_TRUE(contains(machine.json, field));
  EXPECT_EQ(machine.facts[1].second, "8 in 2 sockets, as 16 processors by SMT");
  EXPECT_TRUE(machine.simulated);
  EXPECT_EQ(hardware.cache_bytes(hardware.places("compact", 4)), (std::vector<double>{0, 2 << 20, 32 << 20}));
  EXPECT_EQ(hardware.cache_bytes(hardware.places("spread", 4)), (std::vector<double>{0, 4 << 20, 128 << 20}));
  EXPECT_EQ(hardware.whereabouts(13), "socket 1, core 5");
}

TEST(Placement, KeepsEachThreadOfAPoolToItsOwnProcessor) {
  driver::Cpus cpus = driver::this_hardware().places("spread", 4);
  const auto allowed = [] {
    cpu_set_t set;
    sched_getaffinity(0, sizeof set, &set);
    return CPU_COUNT(&set);
  };
  const int before = allowed();
  for (int order = 0; order < 2; ++order, std::ranges::reverse(cpus)) {
    driver::pin_threads(cpus);
    driver::Cpus seen(cpus.size());
    driver::run_together(static_cast<int>(cpus.size()),
                         [&](int thread, const driver::AwaitOthers& await_others) {
                           await_others();
                           seen[thread] = allowed() == 1 ? sched_getcpu() : -1;
                         });
    EXPECT_EQ(seen, cpus);
  }
  driver::pin_threads({});
  EXPECT_EQ(allowed(), before);
}

}  // namespace
}  // namespace tilelife::test
