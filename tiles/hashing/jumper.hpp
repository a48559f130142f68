#pragma once

#include "tiles/hashing/solver.hpp"
#include "tiles/hashing/tree.hpp"
#include "tiles/threads/thread_pool.hpp"

namespace tilelife::tiles {

// What hashing has cost so far.
struct HashingDone {
  std::uint64_t collections = 0;
  std::uint64_t cell_updates = 0;   // cells in the leaves that the kernel made, times generations
  std::uint64_t squares_moved = 0;  // as streams, and so not stepped
  std::chrono::nanoseconds shared_time{};
};

// Moves a tree on by any number of generations at once, on as many threads as can help. To grow the table,
// collect it or change the number of threads, the solvers pause, and then begin again.
class Jumper {
 public:
  Jumper(Tree& tree, Interrupt interrupt);

  // Unless it arrives, the tree is where it was, and the table keeps the work for another try. Under a
  // rule that alternates, a jump from an odd generation must be of one.
  Stop jump(Generation generations, const std::function<bool()>& keep_going);

  [[nodiscard]] const HashingDone& work_done() const { return work_done_; }

 private:
  using Clock = std::chrono::steady_clock;
  enum class Outcome { kDone, kPaused, kFull };

  Stop make_jump(Generation generations);
  Outcome work_on(Generation generations);
  std::optional<Id> solve(Square root, Generation generations);
  void give_up_work();
  bool goes_on();
  void judge_threads(Clock::time_point now);
  // False if the jump must be given up.
  bool collect(NodeTable::Lists working, int& early_collections);

  Tree& tree_;
  Interrupt interrupt_;
  std::vector<std::unique_ptr<Solver>> solvers_;
  Jump jump_;
  const std::function<bool()>* keep_going_ = nullptr;
  bool is_asked_to_stop_ = false;
  Clock::time_point last_look_;
  bool is_long_ = false;  // the jump, or at first the one before

  // How many threads there is room for, and how many can help.
  int most_threads_ = 1;
  int useful_threads_;
  std::chrono::nanoseconds shared_time_judged_{};
  std::optional<double> busy_threads_;  // in the period that ended then
  Clock::time_point end_of_rest_;
  int failures_ = 0;

  std::size_t kept_by_last_collection_ = 0;
  HashingDone work_done_;
};

}  // namespace tilelife::tiles
