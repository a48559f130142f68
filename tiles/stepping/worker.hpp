#pragma once

#include "tiles/stepping/lane_queues.hpp"
#include "tiles/stepping/planner.hpp"
#include "tiles/stepping/window_runner.hpp"
#include "tiles/stepping/work_lists.hpp"

namespace tilelife::tiles {

// One thread's part in a pass: plans the groups that it is handed, has their windows
// run in bundles, and lists whatever the results wake.
class Worker {
 public:
  Worker(const kernel::Kernel& kernel, GroupStore& store, WorkLists& lists, int thread);

  void begin_pass(const Pass& pass, const Rule& rule);
  void will_take_groups() const { windows_.will_run(); }
  // The group is this worker's for the pass, and will have been stepped by the end of it.
  void take(Group& group);
  // Steps the targets that are still waiting for a full bundle.
  void end_pass();

  // In a tallied pass, adds the cells of the visited groups in each generation.
  void add_tallies(PassTallies& tallies) const;

 private:
  void visit(Group& group);
  [[gnu::always_inline]] inline void enqueue(const Target& target);
  void run(std::span<const Target> targets);
  void run_windows(std::span<const Target> targets, kernel::Half half);
  void announce(Group& group, const BlockMasks& changes);

  WindowRunner windows_;
  const kernel::Kernel& kernel_;
  const GroupStore& store_;
  WorkLists& lists_;
  Pass pass_;
  Topology grid_;
  Box reachable_;
  Group* waiting_ = nullptr;  // taken, but put off so that its tiles can be fetched first
  std::vector<Group*> near_joins_;
  Planner planner_;
  LaneQueues queues_;
  // For a tallied pass: the blocks and tiles under this group's targets, and the cells under none, by buffer.
  ChangeBoard covered_;
  Word covered_tiles_ = 0;
  std::array<Tally, 2> resting_;
};

// Where groups may be created. An open edge includes the first group beyond the coordinate limit,
// so that reaching it is noticed.
Box reachable_box(const Topology& grid);

}  // namespace tilelife::tiles
