#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "tiles/worker.hpp"

namespace tilelife::tiles {

// Why stepping ended.
enum class Stop { kArrived, kAsked, kOutOfMemory, kOutOfRange };

// What stepping has cost so far.
struct Effort {
  std::uint64_t passes = 0;
  std::uint64_t cell_updates = 0;  // cells in the targets of windows, times generations
  // The time spent on work that several threads shared; all other time is serial.
  std::chrono::nanoseconds shared_time{};
};

// Runs passes: keeps the work lists, decides when threads pay, and creates and retires groups.
class Stepper {
 public:
  Stepper(const kernel::Kernel& kernel, Team& team, Store& store, Interrupt interrupt);

  // Which plane holds the present generation.
  [[nodiscard]] int front() const { return front_; }
  [[nodiscard]] bool asleep() const;
  [[nodiscard]] const Effort& effort() const { return effort_; }

  // Says that changes have been marked in the front plane of a group from outside a pass.
  void note_edit(Group& group);

  // Creates the groups that the next pass needs, unless that would break a limit.
  Stop prepare(const Rule& rule, std::size_t memory_limit);

  // After prepare(), moves on by an odd number of generations, summarising each if asked.
  void run_pass(const Rule& rule, Generation generation, int generations, PassSummaries* summaries);

  // Moves a sleeping universe on by one generation.
  void flip() { front_ ^= 1; }

  void retire_idle_groups();

  // Drops all that can be worked out again from the front plane. That serves when the rule changes, and
  // after any of the functions above has thrown: none of them writes the front plane's cells.
  void start_over();

  // Forgets all groups, to go with Store::clear.
  void clear();

 private:
  template <class List>
  [[nodiscard]] std::size_t total(List Agenda::*list) const;
  template <class Job>
  void share(bool parallel, const Job& job);
  [[nodiscard]] bool upkeep_is_shared(std::size_t groups) const;
  void edit_everything();
  void wake_edited(const Grid& grid);
  void wake_around(Agenda& agenda, Group& group, const Grid& grid) const;
  void carry_over_seams(const Grid& grid);
  bool threads_pay(std::size_t groups, int generations);
  void deal_out_groups();
  void work(int member, const Pass& pass, const Rule& rule);
  void summarise_sleepers(const Pass& pass, PassSummaries& summaries) const;

  struct alignas(64) Member {
    std::unique_ptr<Worker> worker;  // made on first use, by its own thread
    std::uint64_t last_pass = 0;
  };

  const kernel::Kernel& kernel_;
  Team& team_;
  Store& store_;
  Interrupt interrupt_;
  std::vector<Agenda> agendas_;
  std::vector<Member> members_;
  std::vector<Group*> edited_;
  bool starting_over_ = false;
  std::uint64_t next_pass_ = 1;
  int front_ = 0;
  bool back_is_previous_ = false;
  bool sharing_ = false;
  std::uint64_t last_cells_stepped_ = 0;
  Effort effort_;
};

}  // namespace tilelife::tiles
