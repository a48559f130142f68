#pragma once

#include <chrono>
#include <optional>

#include "kernel/kernel.hpp"
#include "tiles/hashing/streams.hpp"
#include "tiles/model/engine.hpp"

namespace tilelife::tiles {

class Solver;

// What the threads of one jump have in common.
struct Jump {
  Programs programs{};
  bool from_odd_generation = false;  // under a rule that alternates; it must then be of one generation
  std::size_t batch = 0;             // at most Solver::kBatch
  std::span<const std::unique_ptr<Solver>> solvers;
  std::function<bool()> goes_on;  // the first solver asks often
  std::atomic<bool> paused = false;
};

// One thread's HashLife recursion, over a batch of squares of one level at a time.
//
// A node's *future* is its middle half, some generations on. It is stored only when it is complete, and
// depends only on the node's cells. So the recursion may be abandoned at any point and begun again from the
// root: the futures that are stored bring it quickly back to where it was.
//
// A solver *claims* the unknown futures that it needs, and *offers* them in pieces to any thread. While it
// waits for futures of some level it takes pieces of that level or below. The invariant: what a piece needs
// is of a lower level, and each claim is either on offer or being solved. So no waits can form a ring.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): what other threads write has its own cache line
class Solver {
 public:
  static constexpr std::size_t kBatch = 64;
  static_assert(9 * kBatch <= NodeTable::kMostAtOnce);

  Solver(NodeTable& table, const kernel::Kernel& kernel, Jump& jump, int thread);

  void begin_jump() { streams_.begin_jump(); }
  // The middle of a square, up to a quarter of its side in generations on, unless the jump is paused first.
  std::optional<Id> advance(Id square, int level, Generation generations);
  // For the other threads, until the jump is paused. Both may throw bad_alloc.
  void help(int level);
  // For which it has shared a jump and not waited, since it was last asked. Any thread may ask.
  std::chrono::nanoseconds take_busy_time() { return std::chrono::nanoseconds(busy_time_.exchange(0)); }
  static constexpr std::size_t bytes_for(int level) {
    return sizeof(Solver) + (level - kLeafLevel) * sizeof(Frame);
  }

  // Once those have ended in any way, on all threads: adds the nodes that it was working on,
  void list_work(std::vector<std::span<const Id>>& working) const;
  // and drops its claims to them, as it must before it is called again or the table is collected.
  void give_up_work();
  std::uint64_t take_squares_moved() { return streams_.take_squares_moved(); }
  std::uint64_t take_cell_updates() { return std::exchange(cell_updates_, 0); }

 private:
  // What is being worked on at one level.
  struct Frame {
    // The nodes whose futures are wanted: nine and then four for each square of the batch above.
    std::array<Id, 13 * kBatch> asked;
    std::size_t asked_count = 0;
    std::array<Id, 9 * kBatch> missing;
    std::array<Id, 9 * kBatch> places;  // of those, among the asked
    std::array<Id, 9 * kBatch> futures;
    // Those of the missing that this solver has claimed.
    std::array<Id, 9 * kBatch> claimed;
    std::size_t claimed_count = 0;
    std::size_t piece_size = 0;
    Generation generations = 0;
  };
  struct Piece {
    std::span<const Id> nodes;
    int level = 0;
    Generation generations = 0;
    Solver* owner = nullptr;
  };
  static constexpr int kLevels = 64;  // from kTileLevel up
  static constexpr int kOfferBits = 4;
  static constexpr std::size_t kMostPieces = std::size_t{1} << kOfferBits;  // the first is not offered
  static constexpr int kLevelsPerWord = kernel::kWordBits / kOfferBits;

  Frame& frame_at(int level);
  // Those that return a bool give false, and leave their work undone, if the jump is paused.
  bool find_futures(std::span<Id> squares, int level, Generation generations);
  bool solve_missing(std::span<const Id> missing, int level, Generation generations);
  bool solve_piece(const Piece& piece);
  bool solve(std::span<const Id> nodes, int level, Generation generations, Id* futures);
  void step_leaves(std::span<const Id> squares, int generations, Id* futures);
  bool step_nodes(std::span<const Id> squares, int level, Generation generations, Id* futures);
  void find_middles(std::size_t count, int level, Id* middles);
  template <class IsDone>
  bool work_until(int level, const IsDone& is_done);
  Piece piece_at(int level, std::size_t number);
  Piece give_piece(int highest_level);
  Piece find_piece(int highest_level);
  void note_busy_time();
  bool must_pause(bool may_ask);
  bool report_and_ask();
  [[nodiscard]] bool is_shared() const { return jump_.solvers.size() > 1; }

  // How many pieces are on offer at each level, and the highest level that an idle thread could take.
  alignas(64) std::array<std::atomic<Word>, kLevels / kLevelsPerWord> offers_{};
  std::atomic<int> level_wanted_ = 0;
  alignas(64) std::array<std::unique_ptr<Frame>, kLevels> frames_;
  NodeTable& table_;
  const kernel::Kernel& kernel_;
  Jump& jump_;
  int thread_;
  StreamMover streams_;
  std::int64_t batches_ = 0;
  std::uint64_t cell_updates_ = 0;
  std::chrono::steady_clock::time_point busy_since_;
  std::atomic<std::chrono::nanoseconds::rep> busy_time_ = 0;
  // Never in use across a recursive call.
  std::array<Quarters, 9 * kBatch> keys_;
  alignas(64) std::array<Leaf, kBatch> leaves_;
};

}  // namespace tilelife::tiles
