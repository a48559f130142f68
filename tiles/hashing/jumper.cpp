#include "tiles/hashing/jumper.hpp"

namespace tilelife::tiles {
namespace {

using namespace std::chrono_literals;

// A jump that ends sooner is not worth calling threads for.
constexpr std::chrono::microseconds kTimeAlone = 1ms;
// Slices lengthen by a half, so a trial overruns its allowance by about a third at most.
constexpr std::chrono::microseconds kLongestSlice = 64ms;

// A collection that comes when only this share of the table is new is a cramp. Each one makes the jump
// hold less, by smaller batches, until it is given up.
constexpr std::size_t kShareThatIsCramped = 8;
constexpr int kMostCramps = 4;

}  // namespace

Jumper::Jumper(Tree& tree, Interrupt interrupt)
    : tree_(tree), threads_(tree.table().threads()), solvers_(static_cast<std::size_t>(threads_.size())) {
  jump_.interrupt = interrupt;
}

Stop Jumper::jump(Generation generations, const std::function<bool()>& keep_going) {
  const Rule& rule = tree_.rule();
  const Generation first = tree_.generation();
  jump_.programs = {&rule.program_from(first), &rule.program_from(first + 1)};
  jump_.from_odd_generation = rule.alternates() && first % 2 == 1;
  const auto give_up_work = [this] {
    for (const auto& solver : solvers_) {
      if (solver) work_done_.cell_updates += solver->give_up_work();
    }
  };
  int cramps = 0;
  try {
    for (auto slice = kTimeAlone;;) {
      jump_.batch = std::max<std::size_t>(1, Solver::kBatch >> (2 * cramps));
      jump_.deadline = std::chrono::steady_clock::now() + slice;
      const Outcome outcome = work_on(generations, slice > kTimeAlone && cramps == 0);
      const bool must_collect = outcome == Outcome::kFull && !tree_.table().grow(threads_, jump_.interrupt);
      std::vector<Id> working;
      for (const auto& solver : solvers_) {
        if (solver && must_collect) solver->list_work(working);
      }
      give_up_work();
      if (outcome == Outcome::kDone) return Stop::kArrived;
      if (jump_.interrupt.raised()) return Stop::kAsked;
      if (must_collect && !collect(working, cramps)) return Stop::kOutOfMemory;
      if (!keep_going()) return Stop::kAsked;
      slice = std::min(slice * 3 / 2, kLongestSlice);
    }
  } catch (const std::out_of_range&) {
    give_up_work();
    return Stop::kOutOfRange;
  } catch (const std::bad_alloc&) {
    give_up_work();
    return Stop::kOutOfMemory;
  }
}

Jumper::Outcome Jumper::work_on(Generation generations, bool parallel) {
  std::atomic<bool> full = false;
  std::atomic<bool> done = false;
  std::atomic<Id> future = kBlank;
  NodeTable& table = tree_.table();
  try {
    // Life cannot leave the middle half if it starts in the middle quarter and moves an eighth.
    Square root = tree_.padded(tree_.padded(tree_.root()));
    while (root.level - 3 < static_cast<int>(std::bit_width(generations - 1))) root = tree_.padded(root);
    jump_.threads = parallel ? threads_.size() : 1;
    jump_.paused = false;
    table.set_use(jump_.threads > 1 ? NodeTable::Use::kJumpingShared : NodeTable::Use::kJumpingAlone);
    const auto start = std::chrono::steady_clock::now();
    threads_.run(parallel, [&](int thread) {
      try {
        std::unique_ptr<Solver>& solver = solvers_[thread];
        if (!solver) solver = std::make_unique<Solver>(table, *tree_.options().kernel, jump_, thread);
        future = solver->advance(root.id, root.level, generations);
        done = true;
      } catch (const std::bad_alloc&) {
        full = true;
      } catch (const Solver::Paused&) {  // NOLINT(bugprone-empty-catch): the flags below say so
      }
      jump_.paused = true;
    });
    table.set_use(NodeTable::Use::kEditing);
    if (jump_.threads > 1) work_done_.shared_time += std::chrono::steady_clock::now() - start;
    if (!done) return full ? Outcome::kFull : Outcome::kPaused;
    tree_.set_root({future, root.level - 1});
  } catch (const std::bad_alloc&) {
    table.set_use(NodeTable::Use::kEditing);
    return Outcome::kFull;
  }
  tree_.set_generation(tree_.generation() + generations);
  return Outcome::kDone;
}

bool Jumper::collect(const std::vector<Id>& working, int& cramps) {
  const NodeTable& table = tree_.table();
  const std::size_t held = table.size() - table.unused();
  if ((held - kept_by_last_collection_) * kShareThatIsCramped < held) ++cramps;
  const bool goes_on = cramps <= kMostCramps;
  tree_.collect(goes_on ? working : std::span<const Id>(), cramps == 0);
  kept_by_last_collection_ = table.size() - table.unused();
  ++work_done_.collections;
  return goes_on;
}

}  // namespace tilelife::tiles
