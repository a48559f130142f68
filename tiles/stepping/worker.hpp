#pragma once

#include "tiles/stepping/lane_queues.hpp"
#include "tiles/stepping/planner.hpp"
#include "tiles/stepping/slab_runner.hpp"
#include "tiles/stepping/window_runner.hpp"
#include "tiles/stepping/work_lists.hpp"

namespace tilelife::tiles {

// What a pass has stepped.
struct PassArea {
  std::uint64_t window_cells = 0;
  std::uint64_t slab_cells = 0;
  std::uint64_t busy_tile_rows = 0;  // of groups, that were worth a slab

  [[nodiscard]] std::uint64_t cells() const { return window_cells + slab_cells; }
};

// One thread's part in a pass: plans the groups that it is handed, has their windows and slabs
// run in bundles, and lists whatever the results wake.
class Worker {
 public:
  Worker(const kernel::Kernel& kernel, GroupStore& store, WorkLists& lists, int thread);

  void begin_pass(const Pass& pass, const Rule& rule);
  // The group is this worker's for the pass, and will have been stepped by the end of it.
  void take(Group& group);
  // Steps the targets that are still waiting for a full bundle.
  void end_pass();

  // In a tallied pass, adds the cells of the visited groups in each generation.
  void add_tallies(PassTallies& tallies) const;
  [[nodiscard]] PassArea area() const {
    return {windows_.cells_stepped(), slabs_.cells_stepped(), busy_tile_rows_};
  }

 private:
  void visit(Group& group);
  template <class Queues, class Runner>
  [[gnu::always_inline]] inline void enqueue(const Target& target, Queues& queues, Runner& runner);
  template <class Runner>
  void run(Runner& runner, std::span<const Target> targets);
  void announce(Group& group, const BlockMasks& changes);

  WindowRunner windows_;
  SlabRunner slabs_;
  const kernel::Kernel& kernel_;
  const GroupStore& store_;
  WorkLists& lists_;
  Pass pass_;
  Topology grid_;
  Box reachable_;
  Group* waiting_ = nullptr;  // taken, but put off so that its tiles can be fetched first
  std::vector<Group*> near_joins_;
  Planner<1> near_planner_;
  Planner<2> far_planner_;
  LaneQueues<1, kernel::kMaxTargetStrips, 5> window_queues_;
  LaneQueues<kernel::kTileStrips, kBlocksPerGroupSide, 2 * kernel::kTileStrips> slab_queues_;
  std::uint64_t busy_tile_rows_ = 0;
  // For a tallied pass: the blocks under this group's targets, and the cells under none, by buffer.
  ChangeBoard covered_;
  std::array<Tally, 2> resting_;
};

// Where groups may be created. An open edge includes the first group beyond the coordinate limit,
// so that reaching it is noticed.
Box reachable_box(const Topology& grid);

}  // namespace tilelife::tiles
