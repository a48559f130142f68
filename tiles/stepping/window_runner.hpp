#pragma once

#include <memory>
#include <span>

#include "tiles/stepping/joins.hpp"
#include "tiles/stepping/pass.hpp"
#include "tiles/stepping/planner.hpp"

namespace tilelife::tiles {

// A summary for each generation of a pass.
using PassSummaries = std::array<Summary, kernel::kMaxGenerations>;

// Runs a lane's worth of windows through the kernel: points it at the tiles to read, creates and
// retires the tiles that it writes, and marks what changed.
class WindowRunner {
 public:
  WindowRunner(const kernel::Kernel& kernel, GroupStore& store, int thread);

  void begin_pass(const Pass& pass, const Rule& rule);

  // Has the coming runs fetch the tiles of a group that this worker has taken.
  void expect(const Group& group);

  // The last window must be the tallest.
  void run(std::span<const Window> windows);

  // The block columns and strips of the changes that the latest run found in each window.
  [[nodiscard]] const BlockMasks& changes(std::size_t lane) const { return changes_[lane]; }

  // Since begin_pass: the cells of all targets in each generation, if tallied, and their area.
  [[nodiscard]] const PassSummaries& summaries() const { return summaries_; }
  [[nodiscard]] std::uint64_t cells_stepped() const { return cells_stepped_; }

 private:
  void aim_sources(const Window& window, kernel::WindowLane& lane);
  void aim_earlier(const Window& window, kernel::WindowLane& lane);
  void clip_to_grid(const Window& window, std::size_t lane_index);
  void mark_changes(const Window& window, std::size_t lane_index);
  Word aim_sinks(const Window& window, std::size_t lane_index);
  void add_tallies(const Window& window, std::size_t lane_index);

  const kernel::Kernel& kernel_;
  GroupStore& store_;
  int member_;
  Pass pass_;
  Topology grid_;
  int tile_rows_ = 0;  // as many as any window of this bundle's height can span
  std::unique_ptr<kernel::WindowBundle> bundle_;
  std::array<BlockMasks, kernel::kMaxLanes> changes_{};
  PassSummaries summaries_;
  std::uint64_t cells_stepped_ = 0;
  // For each lane, a window pieced together across the join of a torus, and a tile for unwanted output.
  alignas(64) std::array<std::array<TileRows, kernel::kMaxTileRows>, kernel::kMaxLanes> joined_windows_{};
  alignas(64) std::array<TileRows, kernel::kMaxLanes> spare_{};
};

}  // namespace tilelife::tiles
