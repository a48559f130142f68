#include "tiles/stepper.hpp"

#include "tiles/measure.hpp"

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

Stepper::Stepper(const kernel::Kernel& kernel, Team& team, Store& store, Interrupt interrupt)
    : kernel_(kernel),
      team_(team),
      store_(store),
      interrupt_(interrupt),
      agendas_(team.size()),
      members_(team.size()) {}

template <class List>
std::size_t Stepper::total(List Agenda::*list) const {
  std::size_t count = 0;
  for (const Agenda& agenda : agendas_) count += (agenda.*list).size();
  return count;
}

// Calls job(parallel), and counts the time as shared if it is.
template <class Job>
void Stepper::share(bool parallel, const Job& job) {
  if (!parallel || team_.size() == 1) return job(false);
  const auto start = std::chrono::steady_clock::now();
  job(true);
  effort_.shared_time += std::chrono::steady_clock::now() - start;
}

bool Stepper::asleep() const {
  return !starting_over_ && edited_.empty() &&
         std::ranges::all_of(agendas_, [](const Agenda& agenda) { return agenda.next.empty(); });
}

void Stepper::note_edit(Group& group) {
  back_is_previous_ = false;
  if (!group.edited) edited_.push_back(&group);
  group.edited = true;
}

void Stepper::start_over() {
  clear();
  for (Member& member : members_) member.worker.reset();
  store_.relink();
  store_.for_each_group(false, [this](int, Group& group) {
    Plane& back = group.planes[front_ ^ 1];
    for_each_bit(back.present, [&](int index) { store_.retire_tile(0, back, index); });
    back.forget_memos(~Word{0});
    back.changes = {};
    group.listed_for = 0;
    group.edited = group.idle = false;
    starting_over_ = true;
  });
}

// With the back plane empty, just the blocks that hold life need marks.
void Stepper::edit_everything() {
  store_.for_each_group(false, [this](int, Group& group) {
    Plane& plane = group.planes[front_];
    plane.changes = {};
    for_each_bit(plane.present, [&](int index) {
      for (int row = 0; row < kTileSide; ++row)
        plane.mark_edited(index, Word{1} << row / kStripRows,
                          occupied_eighths(plane.tiles[index]->rows[row]));
    });
    note_edit(group);
  });
  starting_over_ = false;
}

void Stepper::wake_around(Agenda& agenda, Group& group, const Grid& grid) const {
  const auto wake = [&](Group& woken) { agenda.enlist(woken, next_pass_); };
  const ChangeBoard& changes = group.planes[front_].changes;
  wake(group);
  agenda.reach_neighbours(group, changes.columns, changes.rows, reachable_box(grid), wake);
}

void Stepper::carry_over_seams(const Grid& grid) {
  for (Agenda& agenda : agendas_) {
    for (Group* group : agenda.on_seam) {
      mirror_changes(store_, grid, *group, front_, [&](Group& far) { wake_around(agenda, far, grid); });
    }
    agenda.on_seam.clear();
  }
}

bool Stepper::upkeep_is_shared(std::size_t groups) const {
  return groups >= (sharing_ ? kGroupsToShareUpkeep : kGroupsToStartSharingUpkeep);
}

void Stepper::wake_edited(const Grid& grid) {
  std::atomic<std::uint64_t> tiles = 0;
  share(upkeep_is_shared(edited_.size()), [&](bool parallel) {
    team_.for_each_index(parallel, edited_.size(), [&](int member, std::size_t index) {
      Group& group = *edited_[index];
      group.edited = false;
      wake_around(agendas_[member], group, grid);
      if (grid.wraps) agendas_[member].on_seam.push_back(&group);
      tiles.fetch_add(std::popcount(group.planes[front_].present), std::memory_order_relaxed);
    });
  });
  last_cells_stepped_ += tiles * kTileSide * kTileSide;
  edited_.clear();
}

Stop Stepper::prepare(const Rule& rule, std::size_t memory_limit) {
  if (starting_over_) edit_everything();
  if (!edited_.empty()) wake_edited(rule.grid());
  if (rule.grid().wraps) carry_over_seams(rule.grid());

  const std::size_t missing = total(&Agenda::missing);
  if (store_.used_bytes() + missing * Store::kGroupBytes > memory_limit) return Stop::kOutOfMemory;
  if (missing == 0) return Stop::kArrived;
  if (std::ranges::any_of(agendas_, &Agenda::out_of_range)) {
    start_over();  // so that the next attempt judges the cells as they then are
    return Stop::kOutOfRange;
  }
  share(upkeep_is_shared(missing), [this](bool parallel) {
    store_.create_groups(
        parallel, [this](std::size_t member) { return std::span(agendas_[member].missing); },
        [this](int member, Group& group) { agendas_[member].enlist(group, next_pass_); });
  });
  for (Agenda& agenda : agendas_) agenda.missing.clear();
  return Stop::kArrived;
}

bool Stepper::threads_pay(std::size_t groups, int generations) {
  const std::uint64_t updates =
      last_cells_stepped_ * static_cast<unsigned>(generations) + groups * kUpdatesPerVisit;
  return team_.size() > 1 && groups > 1 && effort_.cell_updates + updates >= kUpdatesToStartThreads &&
         updates >= (sharing_ ? kUpdatesToKeepSharing : kUpdatesToShare);
}

// Gives each member a band of neighbouring groups, so that few halos lie in another's cache.
void Stepper::deal_out_groups() {
  std::vector<Group*> groups;
  for (const Agenda& agenda : agendas_) groups.insert(groups.end(), agenda.next.begin(), agenda.next.end());
  std::ranges::sort(groups, [](const Group* a, const Group* b) { return a->key < b->key; });
  const auto boundary = [&](std::size_t member) {
    return groups.begin() + static_cast<std::ptrdiff_t>(groups.size() * member / agendas_.size());
  };
  for (std::size_t member = 0; member < agendas_.size(); ++member) {
    agendas_[member].next.assign(boundary(member), boundary(member + 1));
  }
}

void Stepper::run_pass(const Rule& rule, Generation generation, int generations, PassSummaries* summaries) {
  const std::size_t groups = total(&Agenda::next);
  const Pass pass = {
      .number = next_pass_,
      .from = front_,
      .generation = generation,
      .generations = generations,
      .keeps_changes = generations == 1 && !back_is_previous_,
      .tallied = summaries != nullptr,
      .prefetches = last_cells_stepped_ >=
                    std::max<std::uint64_t>(kCellsInCache * agendas_.size(), kCellsOfBusyGroup * groups)};
  if (summaries != nullptr) summarise_sleepers(pass, *summaries);

  const bool was_sharing = std::exchange(sharing_, threads_pay(groups, generations));
  if (sharing_ && !was_sharing) deal_out_groups();
  for (Agenda& agenda : agendas_) {
    agenda.current.swap(agenda.next);
    agenda.next.clear();
    agenda.taken.store(0, std::memory_order_relaxed);
  }

  share(sharing_, [&](bool parallel) { team_.run(parallel, [&](int member) { work(member, pass, rule); }); });

  last_cells_stepped_ = 0;
  for (const Member& member : members_) {
    if (member.last_pass != pass.number) continue;
    last_cells_stepped_ += member.worker->cells_stepped();
    if (summaries != nullptr) member.worker->add_summaries(*summaries);
  }
  effort_.cell_updates += last_cells_stepped_ * static_cast<unsigned>(generations);
  ++effort_.passes;
  ++next_pass_;
  front_ = pass.to();
  back_is_previous_ = generations == 1;
  // The pass stands from here on, whatever becomes of the upkeep.
  try {
    if (rule.grid().wraps) carry_over_seams(rule.grid());
    if (next_pass_ % kPassesBetweenRetirements == 0) retire_idle_groups();
  } catch (const std::bad_alloc&) {
    start_over();
  }
}

void Stepper::work(int member, const Pass& pass, const Rule& rule) {
  auto& [worker, last_pass] = members_[member];
  if (!worker) worker = std::make_unique<Worker>(kernel_, store_, agendas_[member], member);
  last_pass = pass.number;
  worker->begin_pass(pass, rule);
  for (std::size_t turn = 0; turn < agendas_.size(); ++turn) {
    Agenda& agenda = agendas_[(member + turn) % agendas_.size()];
    const std::span<Group* const> groups = agenda.current;
    const std::size_t chunk = sharing_ ? std::clamp<std::size_t>(groups.size() / 64, 1, 32) : groups.size();
    while (agenda.taken.load(std::memory_order_relaxed) < groups.size()) {
      const std::size_t first = agenda.taken.fetch_add(chunk, std::memory_order_relaxed);
      for (std::size_t i = first; i < std::min(first + chunk, groups.size()); ++i) {
        interrupt_.throw_if_raised();
        worker->take(*groups[i]);
      }
    }
  }
  worker->end_pass();
}

void Stepper::summarise_sleepers(const Pass& pass, PassSummaries& summaries) const {
  using ByPlane = std::array<Summary, 2>;
  const auto sleeping = store_.reduce<ByPlane>(
      store_.group_count() >= kGroupsToShareSummaries,
      [&](const Group& group) {
        if (group.listed_for.load(std::memory_order_relaxed) == pass.number) return ByPlane{};
        return ByPlane{summarise(kernel_, group, 0), summarise(kernel_, group, 1)};
      },
      [](ByPlane& total, const ByPlane& part) {
        for (const int plane : {0, 1}) total[plane].include(part[plane]);
      });
  for (int step = 0; step < pass.generations; ++step) summaries[step] = sleeping[pass.plane_after(step + 1)];
}

// A group that is still listed is looked at again on its next visit.
void Stepper::retire_idle_groups() {
  const std::size_t idle = total(&Agenda::idle);
  if (idle == 0) return;
  const auto is_needed = [this](const Group* group) {
    return group->has_tiles() || group->edited ||
           group->listed_for.load(std::memory_order_relaxed) == next_pass_;
  };
  share(upkeep_is_shared(idle), [&](bool parallel) {
    team_.for_each_index(parallel, agendas_.size(), [&](int, std::size_t member) {
      for (Group* group : agendas_[member].idle) group->idle = false;
      std::erase_if(agendas_[member].idle, is_needed);
    });
    store_.retire_groups(parallel, [this](std::size_t member) { return std::span(agendas_[member].idle); });
  });
  for (Agenda& agenda : agendas_) agenda.idle.clear();
}

void Stepper::clear() {
  for (Agenda& agenda : agendas_) {
    agenda.next.clear();
    agenda.missing.clear();
    agenda.idle.clear();
    agenda.on_seam.clear();
    agenda.out_of_range = false;
  }
  edited_.clear();
  starting_over_ = false;
  last_cells_stepped_ = 0;
  // What comes next must not depend on what went before, even in when groups are retired.
  next_pass_ = 1;
  for (Member& member : members_) member.last_pass = 0;
}

}  // namespace tilelife::tiles
