#include "tiles/hashing/jumper.hpp"

namespace tilelife::tiles {
namespace {

// Between looks at the caller and the threads. A jump that ends sooner is not worth calling threads for.
constexpr std::chrono::microseconds kSlice = 1ms;

// Threads are judged by how many were busy, on average, in the better of the last two periods. Sharing slows
// each a little, so with fewer than the least it is not worth its processor time. Then all but one *rest*,
// for twice as long after each failure. Otherwise they may be so many times the number that were busy.
constexpr std::chrono::microseconds kPeriod = 8ms;
constexpr double kLeastBusyThreads = 1.75;
constexpr int kMostDoublingsOfRest = 5;
constexpr double kThreadsForEachBusy = 4;

// Solvers lie outside the table, in the margin of the memory limit.
constexpr std::size_t kShareForSolvers = 8;
constexpr std::size_t kBytesForSolvers = std::size_t{4} << 20;

// A collection is *early* if it comes when only this share of the table is new, which shows that the jump
// hardly fits. Each early one makes the batches smaller, so that it holds less, and too many end it.
constexpr std::size_t kShareThatIsEarly = 8;
constexpr int kMostEarlyCollections = 4;

}  // namespace

Jumper::Jumper(Tree& tree, Interrupt interrupt)
    : tree_(tree), interrupt_(interrupt), useful_threads_(tree.options().threads) {
  jump_.goes_on = [this] { return goes_on(); };
}

Stop Jumper::jump(Generation generations, const std::function<bool()>& keep_going) {
  const Rule& rule = tree_.rule();
  const Generation first = tree_.generation();
  jump_.programs = {&rule.program_from(first), &rule.program_from(first + 1)};
  jump_.from_odd_generation = rule.alternates() && first % 2 == 1;
  for (const auto& solver : solvers_) solver->begin_jump();
  keep_going_ = &keep_going;
  is_asked_to_stop_ = false;
  const auto clean_up = [start = Clock::now()](Jumper* jumper) {
    jumper->give_up_work();
    jumper->is_long_ = Clock::now() - start > kSlice;
  };
  const std::unique_ptr<Jumper, decltype(clean_up)> jumping(this, clean_up);
  try {
    return make_jump(generations);
  } catch (const std::out_of_range&) {
    return Stop::kOutOfRange;
  } catch (const std::bad_alloc&) {
    return Stop::kOutOfMemory;
  }
}

Stop Jumper::make_jump(Generation generations) {
  for (int early_collections = 0;;) {
    jump_.batch = std::max<std::size_t>(1, Solver::kBatch >> (2 * early_collections));
    const Outcome outcome = work_on(generations);
    if (outcome == Outcome::kDone) return Stop::kArrived;
    const bool must_collect = outcome == Outcome::kFull && !tree_.table().grow(interrupt_);
    if (is_asked_to_stop_ || interrupt_.raised()) return Stop::kAsked;
    std::vector<std::span<const Id>> working;
    for (const auto& solver : jump_.solvers) {
      if (must_collect) solver->list_work(working);
    }
    give_up_work();
    if (must_collect && !collect(working, early_collections)) return Stop::kOutOfMemory;
    if (!(*keep_going_)()) return Stop::kAsked;
  }
}

Jumper::Outcome Jumper::work_on(Generation generations) {
  try {
    // Life cannot leave the middle half if it starts in the middle quarter and moves an eighth.
    Square root = tree_.padded(tree_.padded(tree_.root()));
    while (root.level - 3 < static_cast<int>(std::bit_width(generations - 1))) root = tree_.padded(root);
    const std::optional<Id> future = solve(root, generations);
    if (!future) return Outcome::kPaused;
    tree_.set_root({*future, root.level - 1});
  } catch (const std::bad_alloc&) {
    return Outcome::kFull;
  }
  tree_.set_generation(tree_.generation() + generations);
  return Outcome::kDone;
}

std::optional<Id> Jumper::solve(Square root, Generation generations) {
  NodeTable& table = tree_.table();
  const std::size_t room = tree_.options().memory_limit / kShareForSolvers + kBytesForSolvers;
  most_threads_ =
      static_cast<int>(std::min<std::size_t>(table.most_threads(), room / Solver::bytes_for(root.level)));
  const int threads = is_long_ ? std::min(most_threads_, useful_threads_) : 1;
  jump_.solvers = {};
  for (auto thread = static_cast<int>(solvers_.size()); thread < threads; ++thread)
    solvers_.push_back(std::make_unique<Solver>(table, *tree_.options().kernel, jump_, thread));
  jump_.solvers = std::span(solvers_).first(threads);
  jump_.paused = false;
  last_look_ = Clock::now();
  table.set_use(threads > 1 ? NodeTable::Use::kShared : NodeTable::Use::kJumpingAlone);
  const auto finish = [](Jumper* jumper) {
    jumper->tree_.table().set_use(NodeTable::Use::kEditing);
    if (jumper->jump_.solvers.size() > 1) jumper->work_done_.shared_time += Clock::now() - jumper->last_look_;
  };
  const std::unique_ptr<Jumper, decltype(finish)> solving(this, finish);
  std::optional<Id> future;
  table.threads().run(threads, [&](int thread) {
    const auto pause = [](Jump* jump) { jump->paused = true; };
    const std::unique_ptr<Jump, decltype(pause)> working(&jump_, pause);
    if (thread > 0) return solvers_[thread]->help(root.level);
    future = solvers_[0]->advance(root.id, root.level, generations);
  });
  return future;
}

void Jumper::give_up_work() {
  if (jump_.solvers.empty()) return;
  tree_.table().threads().run(static_cast<int>(jump_.solvers.size()),
                              [this](int thread) { solvers_[thread]->give_up_work(); });
  for (const auto& solver : std::exchange(jump_.solvers, {})) {
    work_done_.cell_updates += solver->take_cell_updates();
    work_done_.squares_moved += solver->take_squares_moved();
  }
}

// On the caller's thread, while the others work.
bool Jumper::goes_on() {
  if (interrupt_.raised()) return false;
  const Clock::time_point now = Clock::now();
  if (now - last_look_ < kSlice) return true;
  judge_threads(now);
  last_look_ = now;
  is_long_ = true;
  is_asked_to_stop_ = !(*keep_going_)();
  return !is_asked_to_stop_ && std::ssize(jump_.solvers) == std::min(most_threads_, useful_threads_);
}

void Jumper::judge_threads(Clock::time_point now) {
  if (jump_.solvers.size() == 1) {
    if (now >= end_of_rest_) useful_threads_ = tree_.options().threads;
    return;
  }
  work_done_.shared_time += now - last_look_;
  const Nanoseconds period = work_done_.shared_time - shared_time_judged_;
  if (period < kPeriod) return;
  shared_time_judged_ = work_done_.shared_time;
  double latest = 0;
  for (const auto& solver : solvers_) latest += solver->take_busy_time() / period;
  const std::optional<double> earlier = std::exchange(busy_threads_, latest);
  if (!earlier) return;
  const double busy = std::max(*earlier, latest);
  const bool has_failed = busy < kLeastBusyThreads;
  useful_threads_ =
      has_failed ? 1 : static_cast<int>(std::bit_ceil(static_cast<unsigned>(kThreadsForEachBusy * busy)));
  if (has_failed) {
    end_of_rest_ = now + kPeriod * (1 << failures_);
    busy_threads_.reset();
  }
  failures_ = std::clamp(failures_ + (has_failed ? 1 : -1), 0, kMostDoublingsOfRest);
}

bool Jumper::collect(NodeTable::Lists working, int& early_collections) {
  const NodeTable& table = tree_.table();
  const std::size_t held = table.size() - table.unused();
  if ((held - kept_by_last_collection_) * kShareThatIsEarly < held) ++early_collections;
  const bool fits = early_collections <= kMostEarlyCollections;
  tree_.collect(fits ? working : NodeTable::Lists(), early_collections == 0);
  kept_by_last_collection_ = table.size() - table.unused();
  ++work_done_.collections;
  return fits;
}

}  // namespace tilelife::tiles
