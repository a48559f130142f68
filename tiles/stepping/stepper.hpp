#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "tiles/sheets/sheets.hpp"
#include "tiles/stepping/worker.hpp"
#include "tiles/store/tile_map.hpp"

namespace tilelife::tiles {

// What stepping has cost so far.
struct WorkDone {
  std::uint64_t passes = 0;
  std::uint64_t cell_updates = 0;        // cells in sheets and in the targets of windows, times generations
  std::uint64_t sheet_cell_updates = 0;  // those in sheets
  std::uint64_t sheet_cell_visits = 0;   // one for each stage, in which a cell is fetched and put back
  // The time spent on work that several threads shared; all other time is serial.
  std::chrono::nanoseconds shared_time{};
};

// Runs passes: keeps the work lists, decides when threads pay, and creates and retires groups.
class Stepper {
 public:
  Stepper(TileMap& map, Interrupt interrupt);

  [[nodiscard]] bool asleep() const;
  [[nodiscard]] const WorkDone& work_done() const { return work_done_; }
  void note_shared_time(std::chrono::nanoseconds time) { work_done_.shared_time += time; }

  [[nodiscard]] Sheets& sheets() { return sheets_; }

  // Reviews the sheets if that is due, and creates the groups that the next pass needs, unless that would
  // break a limit.
  Stop prepare(const Rule& rule, std::size_t memory_limit, const std::function<void()>& before_lifting);

  // The most generations that the next pass may take, if prepare() lets it run.
  [[nodiscard]] int longest_pass(bool tallied) const;

  // After prepare(), moves on by an odd number of generations, tallying each if asked.
  void run_pass(const Rule& rule, Generation generation, int generations, PassTallies* tallies,
                bool with_digests);

  void retire_idle_groups();

  // Drops all that can be worked out again from the front buffer. That serves when the rule changes, and
  // after any of the functions above has thrown: none of them leaves the front buffer or a sheet half
  // written.
  void start_over();

  // Forgets all groups, to go with GroupStore::clear.
  void clear();

 private:
  template <class List>
  [[nodiscard]] std::size_t total(List WorkLists::*list) const;
  template <class Visit>
  void share_lists(Nanoseconds work, const Visit& visit);
  [[nodiscard]] std::span<WorkLists> lists_in_use() { return std::span(work_lists_).first(lists_in_use_); }
  bool create_whole_board(std::size_t memory_limit);
  void edit_everything();
  void wake_edited(const Topology& grid);
  void wake_changes(WorkLists& lists, Group& group, const Topology& grid) const;
  void review_sheets(std::size_t memory_limit, const std::function<void()>& before_lifting);
  void forget_lists();
  void wake_around(WorkLists& lists, Group& group, const BlockMasks& changes, const Topology& grid) const;
  Stop create_missing_groups(std::size_t memory_limit);
  void mark_across_joins(const Topology& grid);
  void run_windows(const Pass& pass, const Rule& rule, PassTallies* tallies);
  void deal_out_groups(int threads);
  void work(int thread, const Pass& pass, const Rule& rule);
  void tally_sleepers(const Pass& pass, PassTallies& tallies) const;

  const kernel::Kernel& kernel_;
  ThreadPool& threads_;
  GroupStore& store_;
  const Rule& rule_;  // the map's
  Interrupt interrupt_;
  std::vector<WorkLists> work_lists_;
  std::vector<std::unique_ptr<Worker>> workers_;  // each made on first use, by its own thread
  std::uint64_t next_pass_ = 1;
  int lists_in_use_ = 1;  // of the work lists; the rest are empty
  bool starting_over_ = false;
  bool back_is_previous_ = false;
  bool has_room_for_groups_ = false;  // all that the next pass could reach
  WindowWork windows_;                // of the last pass
  Sheets sheets_;
  WorkDone work_done_;
};

}  // namespace tilelife::tiles
