#include <gtest/gtest.h>

#include "driver/tasks/bench/workloads.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::test {
namespace {

TEST(Workloads, LoseTheirSignatureByOneCellInAnyCopy) {
  driver::Workload workload = driver::workloads()[3];
  workload.signature = workload.make({})->digest();
  tiles::TileEngine engine;
  engine.load(driver::make_copies(workload, 3, {}));
  EXPECT_TRUE(driver::has_signature(workload, 3, engine));
  EXPECT_FALSE(driver::has_signature(workload, 2, engine));
  engine.set_cell({-5, engine.summary().bounds.bottom});
  EXPECT_FALSE(driver::has_signature(workload, 3, engine));
}

TEST(Workloads, HashingHasTheSignatureThatTilesGive) {
  const driver::Workload& workload = driver::workloads().back();
  ASSERT_TRUE(workload.hashes);
  tiles::TileEngine engine;
  engine.load(workload.make({}));
  engine.advance(workload.generations);
  EXPECT_EQ(engine.digest(), workload.signature);
}

}  // namespace
}  // namespace tilelife::test
