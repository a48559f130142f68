#include <gtest/gtest.h>

#include "kernel/registry.hpp"
#include "kernel/self_check.hpp"
#include "tests/support/array_kernel.hpp"
#include "tests/support/rules.hpp"

namespace tilelife::test {
namespace {

using kernel::Kernel;
using kernel::Logic;
using kernel::RuleTable;

void expect_all_kernels_match(RuleTable table, Logic logic, std::uint64_t seed) {
  table[0] = false;
  const kernel::Program program = kernel::compile(table);
  ASSERT_EQ(program.logic, logic);
  for (const Kernel* kernel : kernels_under_test()) {
    for (const int generations : {1, 3, 5, 7}) {
      EXPECT_TRUE(kernel::matches_reference(*kernel, {table, program, generations}, seed))
          << kernel->name << ", " << generations << " generations, seed " << seed;
    }
  }
}

TEST(Kernels, StepConwaysRule) {
  for (int seed = 0; seed < 20; ++seed)
    expect_all_kernels_match(kernel::conway_table(), Logic::kConway, seed);
}

TEST(Kernels, StepTheRulesThatHaveCircuits) {
  for (int seed = 0; seed < 20; ++seed) {
    expect_all_kernels_match(kernel::totalistic_table(0b1001000, 0b1100), Logic::kHighLife, seed);
    expect_all_kernels_match(kernel::totalistic_table(0b111001000, 0b111011000), Logic::kDayAndNight, seed);
  }
}

TEST(Kernels, StepRandomCountingRules) {
  std::mt19937_64 random(1);
  for (int seed = 0; seed < 40; ++seed)
    expect_all_kernels_match(random_totalistic_table(random), Logic::kTotalistic, seed);
}

TEST(Kernels, StepRandomIsotropicAndArbitraryRules) {
  std::mt19937_64 random(2);
  for (int seed = 0; seed < 4; ++seed) {
    expect_all_kernels_match(random_isotropic_table(random), Logic::kGeneral, seed);
    expect_all_kernels_match(random_table(random), Logic::kGeneral, seed);
  }
}

// A kernel that fails its check is silently left out, so this is what notices.
TEST(Registry, OffersEveryKernelThatTheProcessorRuns) {
  EXPECT_NE(kernel::find_kernel("scalar"), nullptr);
  EXPECT_EQ(kernel::find_kernel("mmx"), nullptr);
#if defined(__x86_64__)
  EXPECT_NE(kernel::find_kernel("sse2"), nullptr);
  EXPECT_EQ(kernel::find_kernel("avx2") != nullptr, __builtin_cpu_supports("avx2") != 0);
  EXPECT_EQ(kernel::find_kernel("avx512") != nullptr, __builtin_cpu_supports("avx512bw") != 0);
#elif defined(__aarch64__)
  EXPECT_NE(kernel::find_kernel("neon"), nullptr);
#endif
  EXPECT_EQ(&kernel::best_kernel(), kernel::usable_kernels().back());
}

TEST(SelfCheck, RefusesAKernelThatGetsOneCellWrong) {
  Kernel faulty = kernel::kScalarKernel;
  EXPECT_TRUE(kernel::passes_self_check(faulty));
  faulty.store = [](kernel::WindowBundle& bundle) {
    kernel::kScalarKernel.store(bundle);
    bundle.lanes[0].sinks[0].west[11] ^= kernel::Word{1} << 40;
  };
  EXPECT_FALSE(kernel::passes_self_check(faulty));
}

TEST(SelfCheck, RefusesAKernelThatGetsABandWrong) {
  using kernel::Band;
  using kernel::BandTally;
  static void (*fault)(Band&, BandTally&);
  Kernel faulty = kernel::best_kernel();
  faulty.step_band = [](Band& band, const kernel::BandPass& pass) {
    kernel::best_kernel().step_band(band, pass);
    fault(band, pass.tallies[0]);
  };
  fault = [](Band&, BandTally&) {};
  EXPECT_TRUE(kernel::passes_self_check(faulty));
  void (*const faults[])(Band&, BandTally&) = {
      [](Band& band, BandTally&) { band.cells[kernel::best_kernel().lanes] ^= kernel::Word{1} << 20; },
      [](Band&, BandTally& tally) { ++tally.population; }, [](Band&, BandTally& tally) { ++tally.digest; }};
  for (std::size_t i = 0; i < std::size(faults); ++i) {
    fault = faults[i];
    EXPECT_FALSE(kernel::passes_self_check(faulty)) << "fault " << i;
  }
}

}  // namespace
}  // namespace tilelife::test
