#include "tiles/stepping/stepper.hpp"

#include "tiles/store/measure.hpp"

namespace tilelife::tiles {
namespace {

// Roughly.
constexpr Nanoseconds kTimeToVisitGroup = 100ns;
constexpr Nanoseconds kTimeToMakeGroup = 2us;
constexpr Nanoseconds kTimeToPutJoinMarks = 50ns;
// The number of threads stays until the work has changed by this factor, as a change moves tiles between
// caches.
constexpr double kSteadiness = 1.3;

// Prefetching pays once a thread's tiles outgrow its cache, if most of each group is stepped.
constexpr std::size_t kCellsInCache = 3'000'000;
constexpr std::size_t kCellsOfBusyGroup = 100'000;

// A sheet that needs no tiles is stepped this far, by each thread, between looks at whether to stop.
constexpr std::uint64_t kUpdatesOfLongestPass = 500'000'000;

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
      sheets_(map, interrupt) {}

template <class List>
std::size_t Stepper::total(List WorkLists::*list) const {
  std::size_t count = 0;
  for (const WorkLists& lists : std::span(work_lists_).first(lists_in_use_)) count += (lists.*list).size();
  return count;
}

// Calls visit(owner, lists), where it may act as that thread.
template <class Visit>
void Stepper::share_lists(Nanoseconds work, const Visit& visit) {
  threads_.for_each_share(threads_.threads_for(work), lists_in_use_,
                          [&](int, std::size_t first, std::size_t end) {
                            for (std::size_t owner = first; owner < end; ++owner)
                              visit(static_cast<int>(owner), work_lists_[owner]);
                          });
}

bool Stepper::asleep() const {
  return !starting_over_ && sheets_.empty() && store_.edited().empty() && total(&WorkLists::next) == 0;
}

void Stepper::start_over() {
  forget_lists();
  std::ranges::generate(workers_, [] { return nullptr; });
  starting_over_ = rule_.fills_empty_space();
  store_.for_each_group([this](Group& group) {
    if (!group.in_sheet) store_.empty_buffer(0, group.buffers[store_.front() ^ 1]);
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
  store_.share_groups(store_.tile_count() * 100ns, [this](int, Group& group) {
    if (group.in_sheet) return;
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
  });
  store_.for_each_group([this](Group& group) {
    if (!group.in_sheet) store_.note_edit(group);
  });
  starting_over_ = false;
}

void Stepper::wake_around(WorkLists& lists, Group& group, const BlockMasks& changes,
                          const Topology& grid) const {
  const auto wake = [&](Group& woken) { lists.enlist(woken, next_pass_); };
  wake(group);
  lists.reach_neighbours(group, changes, reachable_box(grid), wake);
}

void Stepper::wake_changes(WorkLists& lists, Group& group, const Topology& grid) const {
  const ChangeBoard& changes = group.buffers[store_.front()].changes;
  wake_around(lists, group, {changes.columns, changes.rows}, grid);
  if (grid.wraps) lists.reach_across_joins(group, store_.front(), grid, store_);
}

void Stepper::mark_across_joins(const Topology& grid) {
  share_lists(total(&WorkLists::join_marks) * kTimeToPutJoinMarks, [&](int, WorkLists& lists) {
    for (const auto& [key, blocks] : lists.join_marks) {
      Group& group = store_.find(key);
      // Whoever marked a block before has woken its surroundings.
      if (put_join_marks(blocks, group.buffers[store_.front()].changes))
        wake_around(lists, group, blocks, grid);
    }
    lists.join_marks.clear();
  });
}

void Stepper::wake_edited(const Topology& grid) {
  const std::span<Group* const> edited = store_.edited();
  if (edited.empty()) return;
  const int threads = threads_.threads_for(edited.size() * kTimeToVisitGroup);
  lists_in_use_ = std::max(lists_in_use_, threads);
  std::atomic<std::uint64_t> tiles = 0;
  threads_.for_each_share(threads, edited.size(), [&](int thread, std::size_t first, std::size_t end) {
    std::uint64_t count = 0;
    for (Group* group : edited.subspan(first, end - first)) {
      group->edited = false;
      wake_changes(work_lists_[thread], *group, grid);
      count += std::popcount(group->buffers[store_.front()].present);
    }
    tiles += count;
  });
  windows_.cells += tiles * kTileSide * kTileSide;
  windows_.strips += tiles * kernel::kTileStrips;
  store_.edited().clear();
  back_is_previous_ = false;
}

void Stepper::review_sheets(std::size_t memory_limit, const std::function<void()>& before_lifting) {
  const Prices prices(rule_);
  std::vector<std::size_t> starts = {0};
  for (const WorkLists& lists : lists_in_use()) starts.push_back(starts.back() + lists.next.size());
  std::vector<AwakeGroup> awake(starts.back());
  share_lists(awake.size() * kTimeToVisitGroup, [&](int owner, const WorkLists& lists) {
    Planner planner;
    for (std::size_t index = starts[owner]; Group * group : lists.next) {
      int strips = 0;
      planner.plan(*group, {.from = store_.front()}, BlockMasks::of(*group, rule_.topology().box()),
                   [&](const Target& target) { strips += target.strips + 2; });
      awake[index++] = {group->key, strips == 0 ? 0 : prices.of_windows(strips)};
    }
  });
  const std::uint64_t cells_before = sheets_.cells();
  const std::uint64_t lifts_before = sheets_.lifts();
  sheets_.review(std::move(awake), memory_limit, before_lifting);
  wake_edited(rule_.topology());
  if (sheets_.cells() > cells_before) windows_ = {};
  if (sheets_.lifts() == lifts_before) return;
  for (WorkLists& lists : lists_in_use()) lists.drop_groups_in_sheets();
}

Stop Stepper::prepare(const Rule& rule, std::size_t memory_limit,
                      const std::function<void()>& before_lifting) {
  if (starting_over_) {
    if (rule.fills_empty_space() && !create_whole_board(memory_limit)) return Stop::kOutOfMemory;
    edit_everything();
  }
  wake_edited(rule.topology());
  if (sheets_.is_review_due()) review_sheets(memory_limit, before_lifting);
  sheets_.prepare();
  const std::span<Group* const> outer = sheets_.outer_groups();
  for (std::size_t i = 0; i < outer.size(); ++i)
    wake_changes(work_lists_[i * lists_in_use_ / outer.size()], *outer[i], rule.topology());
  Stop stop = create_missing_groups(memory_limit);
  if (stop == Stop::kArrived && rule.topology().wraps) {
    mark_across_joins(rule.topology());
    stop = create_missing_groups(memory_limit);
  }
  if (stop == Stop::kArrived && next_pass_ % kPassesBetweenRetirements == 0) retire_idle_groups();
  has_room_for_groups_ =
      store_.reserved_bytes() + total(&WorkLists::next) * kDirections * GroupStore::kGroupBytes <
      memory_limit / 2;
  // The next attempt is to judge the cells as they then are.
  if (stop == Stop::kOutOfRange) start_over();
  return stop;
}

Stop Stepper::create_missing_groups(std::size_t memory_limit) {
  const std::size_t missing = total(&WorkLists::missing);
  const std::size_t other_bytes = sheets_.bytes() + missing * GroupStore::kGroupBytes;
  if (store_.reserved_bytes() + other_bytes > memory_limit &&
      store_.used_bytes() + other_bytes > memory_limit)
    return Stop::kOutOfMemory;
  if (missing == 0) return Stop::kArrived;
  if (std::ranges::any_of(lists_in_use(), &WorkLists::out_of_range)) return Stop::kOutOfRange;
  share_lists(missing * kTimeToMakeGroup, [this](int owner, WorkLists& lists) {
    lists.create_missing_groups(store_, owner, next_pass_);
  });
  return Stop::kArrived;
}

// Gives each thread a run of neighbouring groups, so that few halos lie in another's cache.
void Stepper::deal_out_groups(int threads) {
  std::vector<Group*> groups;
  for (const WorkLists& lists : lists_in_use())
    groups.insert(groups.end(), lists.next.begin(), lists.next.end());
  std::ranges::sort(groups, [](const Group* a, const Group* b) { return a->key < b->key; });
  for (int thread = threads; thread < lists_in_use_; ++thread) {
    std::vector<Group*>& idle = work_lists_[thread].idle;
    work_lists_[0].idle.insert(work_lists_[0].idle.end(), idle.begin(), idle.end());
    idle.clear();
    work_lists_[thread].next.clear();
  }
  lists_in_use_ = threads;
  const auto boundary = [&](int thread) { return groups.begin() + std::ssize(groups) * thread / threads; };
  for (int thread = 0; thread < threads; ++thread)
    work_lists_[thread].next.assign(boundary(thread), boundary(thread + 1));
}

int Stepper::longest_pass(bool tallied) const {
  if (sheets_.empty() || !sheets_.outer_groups().empty())
    return rule_.unfolds() ? kernel::kMaxGenerations : 1;
  const Generation longest = kUpdatesOfLongestPass * threads_.most_threads() / sheets_.cells();
  const Generation most = tallied ? 0 : std::min(sheets_.until_review(), longest);
  return static_cast<int>(std::max<Generation>(most, std::tuple_size_v<PassTallies>)) | 1;
}

void Stepper::run_pass(const Rule& rule, Generation generation, int generations, PassTallies* tallies,
                       bool with_digests) {
  const Pass pass = {
      .number = next_pass_,
      .from = store_.front(),
      .generation = generation,
      .generations = generations,
      .keeps_changes = generations == 1 && !back_is_previous_,
      .tallied = tallies != nullptr,
      .digested = with_digests,
      .prefetches = windows_.cells >= std::max<std::uint64_t>(kCellsInCache * lists_in_use_,
                                                              kCellsOfBusyGroup * total(&WorkLists::next)),
      .creates_groups = has_room_for_groups_ && !rule.topology().wraps};
  if (tallies != nullptr) tally_sleepers(pass, *tallies);
  run_windows(pass, rule, tallies);

  // Sheets come last, as they cannot fail and cannot be undone.
  const std::uint64_t sheet_updates = sheets_.cells() * static_cast<unsigned>(generations);
  sheets_.run({generation, generations, pass.tallied, with_digests},
              tallies != nullptr ? *tallies : std::span<Tally>());

  work_done_.cell_updates += windows_.cells * static_cast<unsigned>(generations) + sheet_updates;
  work_done_.sheet_cell_updates += sheet_updates;
  work_done_.sheet_cell_visits = sheets_.cell_visits();
  ++work_done_.passes;
  ++next_pass_;
  store_.flip();
  back_is_previous_ = generations == 1;
}

void Stepper::run_windows(const Pass& pass, const Rule& rule, PassTallies* tallies) {
  const std::size_t groups = total(&WorkLists::next);
  const auto strips = static_cast<double>(std::exchange(windows_, {}).strips);
  if (groups == 0) return;
  if (threads_.size() > 1) {
    const Prices prices(rule);
    const Nanoseconds time = prices.of_windows(strips) * pass.generations * prices.time_of_cell(kernel_) +
                             groups * kTimeToVisitGroup;
    const auto threads_for = [&](Nanoseconds work) {
      return static_cast<int>(std::min<std::size_t>(threads_.threads_for(work), groups));
    };
    if (lists_in_use_ < threads_for(time / kSteadiness) || lists_in_use_ > threads_for(time * kSteadiness))
      deal_out_groups(threads_for(time));
  }
  threads_.run(lists_in_use_, [&](int thread) { work(thread, pass, rule); });
  for (int thread = 0; thread < lists_in_use_; ++thread) {
    if (thread != 0) platform->will_read(&work_lists_[thread].next, 0);
    windows_.cells += work_lists_[thread].stepped.cells;
    windows_.strips += work_lists_[thread].stepped.strips;
    if (tallies != nullptr) workers_[thread]->add_tallies(*tallies);
  }
}

// A thread helps those 1, 2, 4 ... places on. What it takes stays with it, so the shares even out in a few
// passes.
void Stepper::work(int thread, const Pass& pass, const Rule& rule) {
  WorkLists& own = work_lists_[thread];
  own.current.swap(own.next);
  own.next.clear();
  own.taken.store(0, std::memory_order_relaxed);
  own.opened.store(pass.number, std::memory_order_release);

  std::unique_ptr<Worker>& worker = workers_[thread];
  if (!worker) worker = std::make_unique<Worker>(kernel_, store_, own, thread);
  worker->begin_pass(pass, rule);
  const bool is_shared = lists_in_use_ > 1;
  const auto create_missing = [&] {
    if (is_shared && pass.creates_groups) own.create_missing_groups(store_, thread, pass.number + 1);
  };
  for (int distance = 0; distance < lists_in_use_; distance = std::max(1, 2 * distance)) {
    WorkLists& lists = work_lists_[(thread + distance) % lists_in_use_];
    if (is_shared) platform->will_read(&lists.taken, 0);
    if (lists.opened.load(std::memory_order_acquire) != pass.number) continue;
    const std::span<Group* const> groups = lists.current;
    for (std::size_t taken = 0; (taken = lists.taken.load(std::memory_order_relaxed)) < groups.size();) {
      const std::size_t chunk =
          is_shared ? std::clamp<std::size_t>((groups.size() - taken) / 3, 1, 64) : groups.size();
      if (is_shared) platform->will_write(&lists.taken);
      const std::size_t first = lists.taken.fetch_add(chunk, std::memory_order_relaxed);
      if (is_shared) worker->will_take_groups();
      for (std::size_t i = first; i < std::min(first + chunk, groups.size()); ++i) {
        interrupt_.throw_if_raised();
        worker->take(*groups[i]);
      }
      create_missing();
    }
  }
  worker->end_pass();
  create_missing();
  if (is_shared) platform->will_write(&own.next);
}

void Stepper::tally_sleepers(const Pass& pass, PassTallies& tallies) const {
  using ByBuffer = std::array<Tally, 2>;
  const auto sleeping = store_.reduce<ByBuffer>(
      store_.group_count() * kTimeToTallyTile,
      [&](const Group& group) {
        const auto tally = [&](int buffer) {
          return Tally{summarise(kernel_, group, buffer), pass.digested ? digest(group, buffer) : 0};
        };
        const bool is_stepped =
            group.in_sheet || group.listed_for.load(std::memory_order_relaxed) == pass.number;
        return is_stepped ? ByBuffer{} : ByBuffer{tally(0), tally(1)};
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
  share_lists(idle * kTimeToVisitGroup, [&](int, WorkLists& lists) {
    for (Group* group : lists.idle) group->idle = false, group->retiring = !is_needed(group);
    std::erase_if(lists.idle, is_needed);
  });
  share_lists(total(&WorkLists::idle) * kTimeToMakeGroup, [&](int owner, WorkLists& lists) {
    for (Group* group : lists.idle) store_.retire(owner, *group);
    lists.idle.clear();
  });
}

void Stepper::clear() {
  sheets_.clear();
  forget_lists();
}

void Stepper::forget_lists() {
  for (WorkLists& lists : work_lists_) {
    lists.next.clear();
    lists.missing.clear();
    lists.idle.clear();
    lists.join_marks.clear();
    lists.out_of_range = false;
    lists.opened = 0;
  }
  store_.edited().clear();
  starting_over_ = false;
  windows_ = {};
  // What comes next must not depend on what went before, even in when groups are retired.
  next_pass_ = 1;
  lists_in_use_ = 1;
}

}  // namespace tilelife::tiles
