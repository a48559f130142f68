#include <gtest/gtest.h>

#include "driver/bench/workloads.hpp"
#include "tiles/universe.hpp"

namespace tilelife::test {
namespace {

TEST(Workloads, LoseTheirSignatureByOneCellInAnyCopy) {
  driver::Workload workload = driver::workloads().back();
  tiles::Universe universe;
  workload.make(universe);
  workload.signature = universe.digest();
  driver::make_copies(workload, 3, universe);
  EXPECT_TRUE(driver::has_signature(workload, 3, universe));
  EXPECT_FALSE(driver::has_signature(workload, 2, universe));
  universe.set_cell({-5, universe.summary().bounds.bottom});
  EXPECT_FALSE(driver::has_signature(workload, 3, universe));
}

}  // namespace
}  // namespace tilelife::test
