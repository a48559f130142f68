#include "tiles/stepping/stepper.hpp"

#include "tiles/store/measure.hpp"

namespace tilelife::tiles {
namespace {

// Threads join in when a pass has this many cell updates, about 25 microseconds' worth, and leave
// at a little less, so that a pattern on the border does not shuffle its tiles between caches.
constexpr std::uint64_t kUpdatesToShare = 1'500'000;
constexpr std::uint64_t kUpdatesToKeepSharing = 1'200'000;
// Starting the threads takes as long as this many, so a run that stays below it goes without.
constexpr std::uint64_t kUpdatesToStartThreads = 50'000'000;
// Visiting a group takes about as long as updating this many cells.
constexpr std::uint64_t kUpdatesPerVisit = 4'000;
// Fewer groups than this are woken, made or retired faster than threads can be called on.
constexpr std::size_t kGroupsToShareUpkeep = 16;
constexpr std::size_t kGroupsToStartSharingUpkeep = 2'000;
constexpr std::size_t kGroupsToShareSummaries = 2'000;

// Prefetching pays once a thread's tiles outgrow its cache, if most of each group is stepped.
constexpr std::size_t kCellsInCache = 3'000'000;
constexpr std::size_t kCellsOfBusyGroup = 100'000;

// An empty group is kept for a while, since activity at its edge often comes back.
constexpr std::uint64_t kPassesBetweenRetirements = 32;

}  // namespace

Stepper::Stepper(TileMap& map, Interrupt interrupt)
    : kernel_(*map.options().kernel),
      threads_(map.threads()),
      store_(map.store()),
      interrupt_(interrupt),
      work_lists_(threads_.size()),
      workers_(threads_.size()) {}

template <class List>
std::size_t Stepper::total(List WorkLists::*list) const {
  std::size_t count = 0;
  for (const WorkLists& lists : work_lists_) count += (lists.*list).size();
  return count;
}

// Calls work(parallel), and counts the time as shared if it is.
template <class Work>
void Stepper::share(bool parallel, const Work& work) {
  if (!parallel || threads_.size() == 1) return work(false);
  const auto start = std::chrono::steady_clock::now();
  work(true);
  work_done_.shared_time += std::chrono::steady_clock::now() - start;
}

bool Stepper::asleep() const {
  return !starting_over_ && store_.edited().empty() &&
         std::ranges::all_of(work_lists_, [](const WorkLists& lists) { return lists.next.empty(); });
}

void Stepper::start_over() {
  clear();
  for (WorkerSlot& thread : workers_) thread.worker.reset();
  store_.relink();
  store_.for_each_group(false, [this](int, Group& group) {
    Buffer& back = group.buffers[store_.front() ^ 1];
    for_each_bit(back.present, [&](int index) { store_.retire_tile(0, back, index); });
    back.forget_memos(~Word{0});
    back.changes = {};
    group.listed_for = 0;
    group.edited = group.idle = false;
    starting_over_ = true;
  });
}

// With the back buffer empty, just the blocks that hold life need marks.
void Stepper::edit_everything() {
  store_.for_each_group(false, [this](int, Group& group) {
    Buffer& buffer = group.buffers[store_.front()];
    buffer.changes = {};
    for_each_bit(buffer.present, [&](int index) {
      for (int row = 0; row < kTileSide; ++row)
        buffer.mark_edited(index, Word{1} << row / kStripRows,
                           occupied_eighths(buffer.tiles[index]->rows[row]));
    });
    store_.note_edit(group);
  });
  starting_over_ = false;
}

void Stepper::wake_around(WorkLists& lists, Group& group, const Topology& grid) const {
  const auto wake = [&](Group& woken) { lists.enlist(woken, next_pass_); };
  const ChangeBoard& changes = group.buffers[store_.front()].changes;
  wake(group);
  lists.reach_neighbours(group, changes.columns, changes.rows, reachable_box(grid), wake);
}

void Stepper::carry_over_joins(const Topology& grid) {
  for (WorkLists& lists : work_lists_) {
    for (Group* group : lists.on_join) {
      mirror_changes(store_, grid, *group, store_.front(),
                     [&](Group& far) { wake_around(lists, far, grid); });
    }
    lists.on_join.clear();
  }
}

bool Stepper::upkeep_is_shared(std::size_t groups) const {
  return groups >= (sharing_ ? kGroupsToShareUpkeep : kGroupsToStartSharingUpkeep);
}

void Stepper::wake_edited(const Topology& grid) {
  std::atomic<std::uint64_t> tiles = 0;
  share(upkeep_is_shared(store_.edited().size()), [&](bool parallel) {
    threads_.for_each_index(parallel, store_.edited().size(), [&](int thread, std::size_t index) {
      Group& group = *store_.edited()[index];
      group.edited = false;
      wake_around(work_lists_[thread], group, grid);
      if (grid.wraps) work_lists_[thread].on_join.push_back(&group);
      tiles.fetch_add(std::popcount(group.buffers[store_.front()].present), std::memory_order_relaxed);
    });
  });
  last_cells_stepped_ += tiles * kTileSide * kTileSide;
  store_.edited().clear();
  back_is_previous_ = false;
}

Stop Stepper::prepare(const Rule& rule, std::size_t memory_limit) {
  if (starting_over_) edit_everything();
  if (!store_.edited().empty()) wake_edited(rule.topology());
  if (rule.topology().wraps) carry_over_joins(rule.topology());

  const std::size_t missing = total(&WorkLists::missing);
  if (store_.used_bytes() + missing * GroupStore::kGroupBytes > memory_limit) return Stop::kOutOfMemory;
  if (missing == 0) return Stop::kArrived;
  if (std::ranges::any_of(work_lists_, &WorkLists::out_of_range)) {
    start_over();  // so that the next attempt judges the cells as they then are
    return Stop::kOutOfRange;
  }
  share(upkeep_is_shared(missing), [this](bool parallel) {
    store_.create_groups(
        parallel, [this](std::size_t thread) { return std::span(work_lists_[thread].missing); },
        [this](int thread, Group& group) { work_lists_[thread].enlist(group, next_pass_); });
  });
  for (WorkLists& lists : work_lists_) lists.missing.clear();
  return Stop::kArrived;
}

bool Stepper::threads_pay(std::size_t groups, int generations) {
  const std::uint64_t updates =
      last_cells_stepped_ * static_cast<unsigned>(generations) + groups * kUpdatesPerVisit;
  return threads_.size() > 1 && groups > 1 && work_done_.cell_updates + updates >= kUpdatesToStartThreads &&
         updates >= (sharing_ ? kUpdatesToKeepSharing : kUpdatesToShare);
}

// Gives each thread a band of neighbouring groups, so that few halos lie in another's cache.
void Stepper::deal_out_groups() {
  std::vector<Group*> groups;
  for (const WorkLists& lists : work_lists_)
    groups.insert(groups.end(), lists.next.begin(), lists.next.end());
  std::ranges::sort(groups, [](const Group* a, const Group* b) { return a->key < b->key; });
  const auto boundary = [&](std::size_t thread) {
    return groups.begin() + static_cast<std::ptrdiff_t>(groups.size() * thread / work_lists_.size());
  };
  for (std::size_t thread = 0; thread < work_lists_.size(); ++thread) {
    work_lists_[thread].next.assign(boundary(thread), boundary(thread + 1));
  }
}

void Stepper::run_pass(const Rule& rule, Generation generation, int generations, PassSummaries* summaries) {
  const std::size_t groups = total(&WorkLists::next);
  const Pass pass = {
      .number = next_pass_,
      .from = store_.front(),
      .generation = generation,
      .generations = generations,
      .keeps_changes = generations == 1 && !back_is_previous_,
      .tallied = summaries != nullptr,
      .prefetches = last_cells_stepped_ >=
                    std::max<std::uint64_t>(kCellsInCache * work_lists_.size(), kCellsOfBusyGroup * groups)};
  if (summaries != nullptr) summarise_sleepers(pass, *summaries);

  const bool was_sharing = std::exchange(sharing_, threads_pay(groups, generations));
  if (sharing_ && !was_sharing) deal_out_groups();
  for (WorkLists& lists : work_lists_) {
    lists.current.swap(lists.next);
    lists.next.clear();
    lists.taken.store(0, std::memory_order_relaxed);
  }

  share(sharing_,
        [&](bool parallel) { threads_.run(parallel, [&](int thread) { work(thread, pass, rule); }); });

  last_cells_stepped_ = 0;
  for (const WorkerSlot& thread : workers_) {
    if (thread.last_pass != pass.number) continue;
    last_cells_stepped_ += thread.worker->cells_stepped();
    if (summaries != nullptr) thread.worker->add_summaries(*summaries);
  }
  work_done_.cell_updates += last_cells_stepped_ * static_cast<unsigned>(generations);
  ++work_done_.passes;
  ++next_pass_;
  store_.flip();
  back_is_previous_ = generations == 1;
  // The pass stands from here on, whatever becomes of the upkeep.
  try {
    if (rule.topology().wraps) carry_over_joins(rule.topology());
    if (next_pass_ % kPassesBetweenRetirements == 0) retire_idle_groups();
  } catch (const std::bad_alloc&) {
    start_over();
  }
}

void Stepper::work(int thread, const Pass& pass, const Rule& rule) {
  auto& [worker, last_pass] = workers_[thread];
  if (!worker) worker = std::make_unique<Worker>(kernel_, store_, work_lists_[thread], thread);
  last_pass = pass.number;
  worker->begin_pass(pass, rule);
  for (std::size_t turn = 0; turn < work_lists_.size(); ++turn) {
    WorkLists& lists = work_lists_[(thread + turn) % work_lists_.size()];
    const std::span<Group* const> groups = lists.current;
    const std::size_t chunk = sharing_ ? std::clamp<std::size_t>(groups.size() / 64, 1, 32) : groups.size();
    while (lists.taken.load(std::memory_order_relaxed) < groups.size()) {
      const std::size_t first = lists.taken.fetch_add(chunk, std::memory_order_relaxed);
      for (std::size_t i = first; i < std::min(first + chunk, groups.size()); ++i) {
        interrupt_.throw_if_raised();
        worker->take(*groups[i]);
      }
    }
  }
  worker->end_pass();
}

void Stepper::summarise_sleepers(const Pass& pass, PassSummaries& summaries) const {
  using ByBuffer = std::array<Summary, 2>;
  const auto sleeping = store_.reduce<ByBuffer>(
      store_.group_count() >= kGroupsToShareSummaries,
      [&](const Group& group) {
        if (group.listed_for.load(std::memory_order_relaxed) == pass.number) return ByBuffer{};
        return ByBuffer{summarise(kernel_, group, 0), summarise(kernel_, group, 1)};
      },
      [](ByBuffer& total, const ByBuffer& part) {
        for (const int buffer : {0, 1}) total[buffer].include(part[buffer]);
      });
  for (int step = 0; step < pass.generations; ++step) summaries[step] = sleeping[pass.buffer_after(step + 1)];
}

// A group that is still listed is looked at again on its next visit.
void Stepper::retire_idle_groups() try {
  const std::size_t idle = total(&WorkLists::idle);
  if (idle == 0) return;
  const auto is_needed = [this](const Group* group) {
    return group->has_tiles() || group->edited ||
           group->listed_for.load(std::memory_order_relaxed) == next_pass_;
  };
  share(upkeep_is_shared(idle), [&](bool parallel) {
    threads_.for_each_index(parallel, work_lists_.size(), [&](int, std::size_t thread) {
      for (Group* group : work_lists_[thread].idle) group->idle = false;
      std::erase_if(work_lists_[thread].idle, is_needed);
    });
    store_.retire_groups(parallel,
                         [this](std::size_t thread) { return std::span(work_lists_[thread].idle); });
  });
  for (WorkLists& lists : work_lists_) lists.idle.clear();
} catch (const std::bad_alloc&) {
  start_over();
}

void Stepper::clear() {
  for (WorkLists& lists : work_lists_) {
    lists.next.clear();
    lists.missing.clear();
    lists.idle.clear();
    lists.on_join.clear();
    lists.out_of_range = false;
  }
  store_.edited().clear();
  starting_over_ = false;
  last_cells_stepped_ = 0;
  // What comes next must not depend on what went before, even in when groups are retired.
  next_pass_ = 1;
  for (WorkerSlot& thread : workers_) thread.last_pass = 0;
}

}  // namespace tilelife::tiles
