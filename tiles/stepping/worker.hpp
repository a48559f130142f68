#pragma once

#include "tiles/stepping/window_runner.hpp"
#include "tiles/stepping/work_lists.hpp"

namespace tilelife::tiles {

// One thread's part in a pass: plans the groups that it is handed, sorts their windows into
// bundles of equal height, and lists whatever the results wake.
class Worker {
 public:
  Worker(const kernel::Kernel& kernel, GroupStore& store, WorkLists& lists, int thread);

  void begin_pass(const Pass& pass, const Rule& rule);
  // The group is this worker's for the pass, and will have been stepped by the end of it.
  void take(Group& group);
  // Steps the windows that are still waiting for a full bundle.
  void end_pass();

  // In a tallied pass, adds the cells of the visited groups in each generation to `summaries`.
  void add_summaries(PassSummaries& summaries) const;
  // The area of this pass's targets.
  [[nodiscard]] std::uint64_t cells_stepped() const { return bundle_.cells_stepped(); }

 private:
  struct Queue {
    std::array<Window, kernel::kMaxLanes> windows;
    std::size_t size;
  };

  void visit(Group& group);
  [[gnu::always_inline]] inline void enqueue(const Window& window);
  void run(std::span<const Window> windows);
  void announce(Group& group, Word columns, Word rows);

  const kernel::Kernel& kernel_;
  WorkLists& lists_;
  Pass pass_;
  Topology grid_;
  Box reachable_;
  Group* waiting_ = nullptr;  // taken, but put off so that its tiles can be fetched first
  Planner planner_;
  WindowRunner bundle_;
  std::array<Queue, kernel::kMaxTargetStrips + 1> queues_{};
  Word used_queues_ = 0;
  // For a tallied pass: the blocks under this group's windows, and the cells under none, by buffer.
  ChangeBoard covered_;
  std::array<Summary, 2> resting_;
};

// Where groups may be created. An open edge includes the first group beyond the coordinate limit,
// so that reaching it is noticed.
Box reachable_box(const Topology& grid);

}  // namespace tilelife::tiles
