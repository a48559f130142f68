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
constexpr std::size_t kMarksPerUpkeep = 4;
constexpr std::size_t kGroupsToShareSummaries = 2'000;

// Prefetching pays once a thread's tiles outgrow its cache, if most of each group is stepped.
constexpr std::size_t kCellsInCache = 3'000'000;
constexpr std::size_t kCellsOfBusyGroup = 100'000;

// A long pass spares a slab a third of its loading and storing, and costs a window half as much again.
constexpr std::uint64_t kSlabCellsPerWindowCell = 3;
// Digesting in slabs is that much faster than a pass and a digest for each generation.
constexpr std::uint64_t kGainOfDigestingInSlabs = 5;
// The workers' rows for slabs must fit in the margin that the memory limit leaves.
constexpr std::size_t kBytesForSlabs = std::size_t{2} << 20;
constexpr std::size_t kShareForSlabs = 16;

// An empty group is kept for a while, since activity at its edge often comes back.
constexpr std::uint64_t kPassesBetweenRetirements = 32;

}  // namespace

Stepper::Stepper(TileMap& map, Interrupt interrupt)
    : kernel_(*map.options().kernel),
      threads_(map.threads()),
      store_(map.store()),
      rule_(map.rule()),
      interrupt_(interrupt),
      work_lists_(threads_.size()),
      workers_(threads_.size()),
      may_use_slabs_(static_cast<std::size_t>(kernel::slab_scratch_bytes(kernel_.lanes) * threads_.size()) <=
                     kBytesForSlabs + map.options().memory_limit / kShareForSlabs) {}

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
  for (WorkerSlot& slot : workers_) slot.worker.reset();
  store_.relink();
  starting_over_ = rule_.fills_empty_space();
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

// Every tile of the board will hold life in one buffer or the other.
bool Stepper::create_whole_board(std::size_t memory_limit) {
  const Box board = rule_.topology().box();
  const auto squares = [&](Coord side) {
    return static_cast<double>(divide_up(board.width(), side)) *
           static_cast<double>(divide_up(board.height(), side));
  };
  if (TileMap::bytes_to_step(squares(kTileSide) / 2, squares(kGroupSide)) > static_cast<double>(memory_limit))
    return false;
  for (Coord y = 0; y <= group_of(board.bottom); ++y) {
    interrupt_.throw_if_raised();
    for (Coord x = 0; x <= group_of(board.right); ++x) store_.obtain({x, y});
  }
  return true;
}

// With the back buffer empty, just the blocks that hold life need marks, if empty space stays empty.
void Stepper::edit_everything() {
  store_.for_each_group(false, [this](int, Group& group) {
    Buffer& buffer = group.buffers[store_.front()];
    buffer.changes = {};
    for_each_bit(buffer.present, [&](int index) {
      for (int row = 0; row < kTileSide; ++row)
        buffer.mark_edited(index, Word{1} << row / kStripRows,
                           occupied_eighths(buffer.tiles[index]->rows[row]));
    });
    if (rule_.fills_empty_space()) {
      const BlockMasks board = BlockMasks::of(group, rule_.topology().box());
      for_each_bit(board.rows, [&](int strip) { buffer.changes.mark(strip, board.columns); });
    }
    store_.note_edit(group);
  });
  starting_over_ = false;
}

void Stepper::wake_around(WorkLists& lists, Group& group, const BlockMasks& changes,
                          const Topology& grid) const {
  const auto wake = [&](Group& woken) { lists.enlist(woken, next_pass_); };
  wake(group);
  lists.reach_neighbours(group, changes, reach_, reachable_box(grid), wake);
}

void Stepper::mark_across_joins(const Topology& grid) {
  share(upkeep_is_shared(total(&WorkLists::join_marks) / kMarksPerUpkeep), [&](bool parallel) {
    threads_.for_each_index(parallel, work_lists_.size(), [&](int, std::size_t thread) {
      WorkLists& lists = work_lists_[thread];
      for (const auto& [key, blocks] : lists.join_marks) {
        Group& group = store_.find(key);
        // Whoever marked a block before has woken its surroundings.
        if (put_join_marks(blocks, group.buffers[store_.front()].changes))
          wake_around(lists, group, blocks, grid);
      }
      lists.join_marks.clear();
    });
  });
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
      const ChangeBoard& changes = group.buffers[store_.front()].changes;
      wake_around(work_lists_[thread], group, {changes.columns, changes.rows}, grid);
      if (grid.wraps) work_lists_[thread].reach_across_joins(group, store_.front(), reach_, grid, store_);
      tiles.fetch_add(std::popcount(group.buffers[store_.front()].present), std::memory_order_relaxed);
    });
  });
  last_area_.window_cells += tiles * kTileSide * kTileSide;
  store_.edited().clear();
  back_is_previous_ = false;
}

Stop Stepper::prepare(const Rule& rule, std::size_t memory_limit) {
  if (starting_over_) {
    if (rule.fills_empty_space() && !create_whole_board(memory_limit)) return Stop::kOutOfMemory;
    edit_everything();
  }
  if (!store_.edited().empty()) wake_edited(rule.topology());
  Stop stop = create_missing_groups(memory_limit);
  if (stop == Stop::kArrived && rule.topology().wraps) {
    mark_across_joins(rule.topology());
    stop = create_missing_groups(memory_limit);
  }
  if (stop == Stop::kArrived && next_pass_ % kPassesBetweenRetirements == 0) retire_idle_groups();
  if (stop != Stop::kOutOfRange) return stop;
  // The next attempt is to judge the cells as they then are.
  const bool reached_far = reach_ > 1;
  start_over();
  near_edge_ = true;
  return reached_far ? prepare(rule, memory_limit) : stop;
}

Stop Stepper::create_missing_groups(std::size_t memory_limit) {
  const std::size_t missing = total(&WorkLists::missing);
  if (store_.used_bytes() + missing * GroupStore::kGroupBytes > memory_limit) return Stop::kOutOfMemory;
  if (missing == 0) return Stop::kArrived;
  if (std::ranges::any_of(work_lists_, &WorkLists::out_of_range)) return Stop::kOutOfRange;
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
      last_area_.cells() * static_cast<unsigned>(generations) + groups * kUpdatesPerVisit;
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

bool Stepper::digesting_pays() const {
  return may_use_slabs_ && last_area_.busy_tile_rows * kGainOfDigestingInSlabs >
                               total(&WorkLists::next) * kernel::kMaxSlabTileRows;
}

void Stepper::run_pass(const Rule& rule, Generation generation, int generations, PassTallies* tallies,
                       bool with_digests) {
  const bool mostly_slabs = last_area_.slab_cells > kSlabCellsPerWindowCell * last_area_.window_cells;
  const std::size_t groups = total(&WorkLists::next);
  const Pass pass = {
      .number = next_pass_,
      .from = store_.front(),
      .generation = generation,
      .generations = generations,
      .keeps_changes = generations == 1 && !back_is_previous_,
      .tallied = tallies != nullptr,
      .digested = with_digests,
      .uses_slabs = may_use_slabs_,
      .prefetches = last_area_.window_cells >=
                    std::max<std::uint64_t>(kCellsInCache * work_lists_.size(), kCellsOfBusyGroup * groups),
      .next_reach = mostly_slabs && !near_edge_ && rule.unfolds() ? 2 : 1};
  if (tallies != nullptr) tally_sleepers(pass, *tallies);

  const bool was_sharing = std::exchange(sharing_, threads_pay(groups, generations));
  if (sharing_ && !was_sharing) deal_out_groups();
  for (WorkLists& lists : work_lists_) {
    lists.current.swap(lists.next);
    lists.next.clear();
    lists.taken.store(0, std::memory_order_relaxed);
  }

  share(sharing_,
        [&](bool parallel) { threads_.run(parallel, [&](int thread) { work(thread, pass, rule); }); });

  last_area_ = {};
  for (const WorkerSlot& slot : workers_) {
    if (slot.last_pass != pass.number) continue;
    const PassArea area = slot.worker->area();
    last_area_.window_cells += area.window_cells;
    last_area_.slab_cells += area.slab_cells;
    last_area_.busy_tile_rows += area.busy_tile_rows;
    if (tallies != nullptr) slot.worker->add_tallies(*tallies);
  }
  reach_ = pass.next_reach;
  work_done_.cell_updates += last_area_.cells() * static_cast<unsigned>(generations);
  work_done_.slab_cell_updates += last_area_.slab_cells * static_cast<unsigned>(generations);
  work_done_.long_passes += pass.reach() > 1 ? 1 : 0;
  ++work_done_.passes;
  ++next_pass_;
  store_.flip();
  back_is_previous_ = generations == 1;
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

void Stepper::tally_sleepers(const Pass& pass, PassTallies& tallies) const {
  using ByBuffer = std::array<Tally, 2>;
  const auto sleeping = store_.reduce<ByBuffer>(
      store_.group_count() >= kGroupsToShareSummaries,
      [&](const Group& group) {
        const auto tally = [&](int buffer) {
          return Tally{summarise(kernel_, group, buffer), pass.digested ? digest(group, buffer) : 0};
        };
        return group.listed_for.load(std::memory_order_relaxed) == pass.number ? ByBuffer{}
                                                                               : ByBuffer{tally(0), tally(1)};
      },
      [](ByBuffer& total, const ByBuffer& part) {
        for (const int buffer : {0, 1}) total[buffer].include(part[buffer]);
      });
  for (int step = 0; step < pass.generations; ++step) tallies[step] = sleeping[pass.buffer_after(step + 1)];
}

// A group that is still listed is looked at again on its next visit.
void Stepper::retire_idle_groups() {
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
}

void Stepper::clear() {
  for (WorkLists& lists : work_lists_) {
    lists.next.clear();
    lists.missing.clear();
    lists.idle.clear();
    lists.join_marks.clear();
    lists.out_of_range = false;
  }
  store_.edited().clear();
  starting_over_ = false;
  last_area_ = {};
  reach_ = 1;
  near_edge_ = false;
  // What comes next must not depend on what went before, even in when groups are retired.
  next_pass_ = 1;
  for (WorkerSlot& slot : workers_) slot.last_pass = 0;
}

}  // namespace tilelife::tiles
