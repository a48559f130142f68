#include "tiles/stepping/worker.hpp"

#include "tiles/store/measure.hpp"

namespace tilelife::tiles {

Box reachable_box(const Topology& grid) {
  const Box box = grid.box();
  const Coord dx = grid.width == 0 ? 1 : 0;
  const Coord dy = grid.height == 0 ? 1 : 0;
  return {box.left - dx, box.top - dy, box.right + dx, box.bottom + dy};
}

Worker::Worker(const kernel::Kernel& kernel, GroupStore& store, WorkLists& lists, int thread)
    : windows_(kernel, store, thread), kernel_(kernel), store_(store), lists_(lists), queues_(kernel.lanes) {}

void Worker::begin_pass(const Pass& pass, const Rule& rule) {
  pass_ = pass;
  grid_ = rule.topology();
  reachable_ = reachable_box(grid_);
  resting_ = {};
  windows_.begin_pass(pass, rule);
}

void Worker::take(Group& group) {
  if (!pass_.prefetches) return visit(group);
  windows_.expect(group);
  if (Group* earlier = std::exchange(waiting_, &group)) visit(*earlier);
}

void Worker::visit(Group& group) {
  const ChangeBoard& old_changes = group.buffers[pass_.from].changes;
  group.buffers[pass_.to()].changes.clear();
  if (old_changes.any()) {
    // It has to come up again, if only to clear that board. Others can see as much and leave it to us.
    group.listed_for.store(pass_.number + 1, std::memory_order_relaxed);
    lists_.next.push_back(&group);
    if (pass_.keeps_changes) {
      group.buffers[pass_.to()].changes = old_changes;
      announce(group, {old_changes.columns, old_changes.rows});
    }
  } else if (!group.idle && !group.has_tiles()) {
    group.idle = true;
    lists_.idle.push_back(&group);
  }

  BlockMasks on_grid = {~Word{0}, ~Word{0}};
  if (grid_.bounded()) {
    on_grid = BlockMasks::of(group, grid_.box());
    if (grid_.wraps && !grid_.box().contains(group.box().grown(kernel::kHalo))) near_joins_.push_back(&group);
  }
  planner_.plan(group, pass_, on_grid, [this](const Target& target) { enqueue(target); });

  if (!pass_.tallied) return;
  for (const int buffer : {0, 1}) {
    if (pass_.digested) resting_[buffer].digest += digest(group, buffer, ~covered_tiles_);
  }
  add_summaries_except(kernel_, group, covered_, resting_);
  covered_.clear();
  covered_tiles_ = 0;
}

inline void Worker::enqueue(const Target& target) {
  for (int strip = target.top; pass_.tallied && strip < target.top + target.strips; ++strip)
    covered_.mark(strip, target.blocks());
  if (pass_.digested) covered_tiles_ |= tiles_under(target.blocks(), target.rows());
  queues_.add(target, [this](std::span<const Target> targets) { run(targets); });
}

void Worker::end_pass() {
  if (Group* last = std::exchange(waiting_, nullptr)) visit(*last);
  queues_.flush([this](std::span<const Target> targets) { run(targets); });
  for (const Group* group : near_joins_) lists_.reach_across_joins(*group, pass_.to(), grid_, store_);
  near_joins_.clear();
  lists_.stepped = windows_.work();
}

void Worker::run(std::span<const Target> targets) {
  if (!pass_.digested) return run_windows(targets, kernel::Half::kNeither);
  std::array<Target, kernel::kMaxLanes> halves;
  for (const kernel::Half half : {kernel::Half::kWest, kernel::Half::kEast}) {
    std::ranges::transform(targets, halves.begin(), [half](Target target) {
      target.width /= 2;
      if (half == kernel::Half::kEast) target.column += target.width;
      return target;
    });
    run_windows(std::span(halves).first(targets.size()), half);
  }
}

void Worker::run_windows(std::span<const Target> targets, kernel::Half half) {
  windows_.run(targets, half);
  for (std::size_t lane = 0; lane < targets.size(); ++lane) {
    if (windows_.changes(lane).rows != 0) announce(*targets[lane].group, windows_.changes(lane));
  }
}

void Worker::announce(Group& group, const BlockMasks& changes) {
  const auto wake = [this](Group& woken) {
    const bool lists_itself = woken.buffers[pass_.from].changes.any();
    if (!lists_itself) lists_.enlist(woken, pass_.number + 1);
  };
  wake(group);
  lists_.reach_neighbours(group, changes, reachable_, wake);
}

void Worker::add_tallies(PassTallies& tallies) const {
  for (int step = 0; step < pass_.generations; ++step) {
    tallies[step].include(windows_.tallies()[step]);
    tallies[step].include(resting_[pass_.buffer_after(step + 1)]);
  }
}

}  // namespace tilelife::tiles
