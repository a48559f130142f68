#pragma once

#include <memory>
#include <span>

#include "tiles/stepping/pass.hpp"
#include "tiles/store/joins.hpp"

namespace tilelife::tiles {

// Runs a lane's worth of windows through the kernel: points it at the tiles to read, creates and
// retires the tiles that it writes, and marks what changed.
class WindowRunner {
 public:
  WindowRunner(const kernel::Kernel& kernel, GroupStore& store, int thread);

  void begin_pass(const Pass& pass, const Rule& rule);

  // Has the coming runs fetch the tiles of a group that this worker has taken.
  void expect(const Group& group);

  void will_run() const { platform->will_work_in(bundle_.get(), sizeof *bundle_); }
  // The last window must be the tallest.
  void run(std::span<const Target> windows, kernel::Half half);

  // The block columns and strips of the changes that the latest run found in each window.
  [[nodiscard]] const BlockMasks& changes(std::size_t lane) const { return changes_[lane]; }

  // Since begin_pass: the cells of all targets in each generation, if tallied, and what they took.
  [[nodiscard]] const PassTallies& tallies() const { return tallies_; }
  [[nodiscard]] const WindowWork& work() const { return work_; }

 private:
  void aim_sources(const Target& window, kernel::WindowLane& lane);
  void aim_earlier(const Target& window, kernel::WindowLane& lane);
  void clip_to_grid(const Target& window, std::size_t lane_index);
  void aim_across_joins(const Target& window, kernel::WindowLane& lane);
  void mark_changes(const Target& window, std::size_t lane_index);
  Word aim_sinks(const Target& window, std::size_t lane_index);
  void add_tallies(const Target& window, std::size_t lane_index);

  const kernel::Kernel& kernel_;
  GroupStore& store_;
  int thread_;
  Pass pass_;
  Topology grid_;
  int tile_rows_ = 0;  // as many as any window of this bundle's height can span
  std::unique_ptr<kernel::WindowBundle> bundle_;
  std::vector<Word> halves_;  // made on first use
  std::array<BlockMasks, kernel::kMaxLanes> changes_{};
  PassTallies tallies_;
  WindowWork work_;
  JoinedTiles joined_tiles_;
  // For each lane, a tile for unwanted output.
  alignas(64) std::array<TileRows, kernel::kMaxLanes> spare_{};
};

}  // namespace tilelife::tiles
