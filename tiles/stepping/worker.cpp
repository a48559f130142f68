#include "tiles/stepping/worker.hpp"

#include "tiles/store/measure.hpp"

namespace tilelife::tiles {

namespace {

constexpr int kStripsWorthSplitting = 5;

}  // namespace

Box reachable_box(const Topology& grid) {
  const Box box = grid.box();
  const Coord dx = grid.width == 0 ? 1 : 0;
  const Coord dy = grid.height == 0 ? 1 : 0;
  return {box.left - dx, box.top - dy, box.right + dx, box.bottom + dy};
}

Worker::Worker(const kernel::Kernel& kernel, GroupStore& store, WorkLists& lists, int thread)
    : kernel_(kernel), lists_(lists), bundle_(kernel, store, thread) {}

void Worker::begin_pass(const Pass& pass, const Rule& rule) {
  pass_ = pass;
  grid_ = rule.topology();
  reachable_ = reachable_box(grid_);
  resting_ = {};
  bundle_.begin_pass(pass, rule);
}

void Worker::take(Group& group) {
  if (!pass_.prefetches) return visit(group);
  bundle_.expect(group);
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
      announce(group, old_changes.columns, old_changes.rows);
    }
  } else if (!group.idle && !group.has_tiles()) {
    group.idle = true;
    lists_.idle.push_back(&group);
  }

  BlockMasks on_grid = {~Word{0}, ~Word{0}};
  if (grid_.bounded()) {
    on_grid = BlockMasks::of(group, grid_.box());
    if (grid_.wraps && !grid_.box().contains(group.box().grown(kernel::kHalo)))
      lists_.on_join.push_back(&group);
  }
  planner_.plan(group, pass_.from, on_grid, [this](const Window& window) { enqueue(window); });

  if (pass_.tallied) {
    add_summaries_except(kernel_, group, covered_, resting_);
    covered_.clear();
  }
}

inline void Worker::enqueue(const Window& window) {
  if (pass_.tallied) {
    for (int strip = window.top; strip < window.top + window.strips; ++strip)
      covered_.mark(strip, window.blocks());
  }
  Queue& queue = queues_[window.strips];
  queue.windows[queue.size++] = window;
  used_queues_ |= Word{1} << window.strips;
  if (queue.size == static_cast<std::size_t>(kernel_.lanes)) {
    run(std::span(queue.windows).first(queue.size));
    queue.size = 0;
  }
}

// A bundle takes as long as its tallest window, so lanes that would idle take half of the tallest.
void Worker::end_pass() {
  if (Group* last = std::exchange(waiting_, nullptr)) visit(*last);
  std::array<Window, kernel::kMaxLanes * kernel::kMaxTargetStrips> rest;
  std::size_t count = 0;
  for_each_bit(std::exchange(used_queues_, 0), [&](int strips) {
    Queue& queue = queues_[strips];
    for (; queue.size > 0; --queue.size) rest[count++] = queue.windows[queue.size - 1];
  });
  const auto lanes = static_cast<std::size_t>(kernel_.lanes);
  const auto insert = [&](const Window& window) {
    std::size_t place = count++;
    for (; place > 0 && rest[place - 1].strips > window.strips; --place) rest[place] = rest[place - 1];
    rest[place] = window;
  };
  while ((count & (lanes - 1)) != 0 && rest[count - 1].strips >= kStripsWorthSplitting) {
    const auto [group, column, top, strips] = rest[--count];
    insert({group, column, top, strips / 2});
    insert({group, column, top + strips / 2, strips - strips / 2});
  }
  for (std::size_t size = 0; count > 0; count -= size) {
    size = std::min(count, lanes);
    run(std::span(rest).subspan(count - size, size));
  }
}

void Worker::run(std::span<const Window> windows) {
  bundle_.run(windows);
  for (std::size_t lane = 0; lane < windows.size(); ++lane) {
    const BlockMasks& changes = bundle_.changes(lane);
    if (changes.rows != 0) announce(*windows[lane].group, changes.columns, changes.rows);
  }
}

void Worker::announce(Group& group, Word columns, Word rows) {
  const auto wake = [this](Group& woken) {
    const bool lists_itself = woken.buffers[pass_.from].changes.any();
    if (!lists_itself) lists_.enlist(woken, pass_.number + 1);
  };
  wake(group);
  lists_.reach_neighbours(group, columns, rows, reachable_, wake);
}

void Worker::add_summaries(PassSummaries& summaries) const {
  for (int step = 0; step < pass_.generations; ++step) {
    summaries[step].include(bundle_.summaries()[step]);
    summaries[step].include(resting_[pass_.buffer_after(step + 1)]);
  }
}

}  // namespace tilelife::tiles
