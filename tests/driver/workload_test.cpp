#include <gtest/gtest.h>

#include "driver/tasks/bench/workloads.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::test {
namespace {

std::uint64_t folded(const driver::Workload& workload, const tiles::TileEngine& engine) {
  return driver::folded_digest(workload, engine.tiles(), engine.threads());
}

TEST(Workloads, LoseTheirSignatureByOneCellInAnyCopy) {
  const driver::Workload board = driver::dense_board(100);
  tiles::TileEngine engine({.threads = 3});
  engine.load(driver::make_copies(board, {2, 3}, engine.options()));
  engine.advance(board.generations);
  ASSERT_EQ(folded(board, engine), 6 * board.signature);
  for (const tiles::Point cell : {tiles::Point{0, 0}, {300, 256}, {511, 767}}) {
    engine.set_cell(cell, !engine.cell(cell));
    EXPECT_NE(folded(board, engine), 6 * board.signature);
    engine.set_cell(cell, !engine.cell(cell));
  }
}

TEST(Workloads, OnToriHaveTheirSignaturesAtAnotherSize) {
  for (const char* name : {"dense", "settling", "guns"}) {
    const driver::Workload& workload = *driver::workload_on_torus(name);
    tiles::TileEngine engine({.threads = 2});
    engine.load(driver::make_copies(workload, {1, 2}, engine.options()));
    engine.advance(workload.generations);
    EXPECT_EQ(folded(workload, engine), 2 * workload.signature) << name;
  }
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
