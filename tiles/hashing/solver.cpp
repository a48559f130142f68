#include "tiles/hashing/solver.hpp"

#include "tiles/hashing/for_each_where.hpp"

namespace tilelife::tiles {
namespace {

// From here up, a thread leaves some of the squares that it finds unsolved for the others to claim.
constexpr int kLowestSharedLevel = 9;
// Some tens of microseconds: time for another thread to step a batch of leaves, unless it has been held up.
constexpr int kLooksAtClaimedLeaves = 30'000;
constexpr unsigned kBatchesPerLookAtClock = 64;

// Whether so many generations are all that a square of the level can tell of its middle.
bool is_whole_reach(int level, Generation generations) {
  return level - 2 < kernel::kWordBits && generations == Generation{1} << (level - 2);
}

void copy_middle(const NodeTable& table, const Quarters& square, Leaf& middle) {
  constexpr Word kWestHalves = 0x0000ffff0000ffff;
  constexpr std::size_t kHalf = kernel::kLeafWords / 2;
  for (std::size_t south = 0; south < 2; ++south) {
    const Word* west = table.leaf(square[2 * south]).data() + kHalf * (1 - south);
    const Word* east = table.leaf(square[2 * south + 1]).data() + kHalf * (1 - south);
    for (std::size_t i = 0; i < kHalf; ++i)
      middle[kHalf * south + i] = (west[i] >> 16 & kWestHalves) | (east[i] & kWestHalves) << 16;
  }
}

}  // namespace

Id Solver::advance(Id square, int level, Generation generations) {
  while (std::ssize(frames_) <= level) frames_.push_back(std::make_unique_for_overwrite<Frame>());
  find_futures({&square, 1}, level, generations);
  return square;
}

void Solver::list_work(std::vector<Id>& working) const {
  for (const auto& frame : frames_)
    working.insert(working.end(), frame->asked.begin(),
                   frame->asked.begin() + static_cast<std::ptrdiff_t>(frame->asked_count));
}

std::uint64_t Solver::give_up_work() {
  for (const auto& frame : frames_) {
    for (const Id id : std::span(frame->asked).first(std::exchange(frame->asked_count, 0))) {
      if (Future& future = table_.node(id).future; !Future::is_known(future.load())) future.forget();
    }
  }
  return std::exchange(cell_updates_, 0);
}

// Replaces each square with its middle, so many generations on.
void Solver::find_futures(std::span<Id> squares, int level, Generation generations) {
  Frame& frame = *frames_[level];
  const std::span asked(frame.asked.data() + frame.asked_count, squares.size());
  if (is_whole_reach(level, generations)) {
    std::ranges::copy(squares, asked.begin());
  } else {
    for (std::size_t i = 0; i < squares.size(); ++i)
      keys_[i] =
          squares[i] == kBlank ? Quarters{} : question(squares[i], generations, jump_.from_odd_generation);
    table_.join(std::span(keys_).first(squares.size()), asked.data(), thread_);
  }
  frame.asked_count += asked.size();

  // Until the last line, `squares` holds what Future::load() gave.
  for_each_where(
      asked.size(),
      [&](std::size_t i) { return Future::awaits_reuse(squares[i] = table_.node(asked[i]).future.load()); },
      [&](std::size_t i) { table_.node(asked[i]).future.note_reuse(squares[i]); });
  std::size_t missing = 0;
  for_each_where(
      asked.size(), [&](std::size_t i) { return !Future::is_known(squares[i]); },
      [&](std::size_t i) {
        frame.missing[missing] = asked[i];
        frame.places[missing++] = static_cast<Id>(i);
      });
  if (missing != 0) solve_missing(std::span(frame.missing).first(missing), level, generations);
  for (std::size_t i = 0; i < missing; ++i)
    squares[frame.places[i]] = table_.node(frame.missing[i]).future.load();
  for (Id& square : squares) square = Future::id_of(square);
}

// Every thread starts from the root. It takes first what nobody has claimed, and then goes down into
// what others are still solving, to find unclaimed work there. Leaves have none below them, so it waits
// a little for those, and then steps them itself: no thread can hold up another.
void Solver::solve_missing(std::span<const Id> missing, int level, Generation generations) {
  std::size_t most = jump_.batch;
  if (level >= kLowestSharedLevel) most = std::clamp<std::size_t>(missing.size() / jump_.threads, 1, most);
  std::array<Id, kBatch> batch;
  std::size_t size = 0;
  const auto solve_those = [&](const auto& is_mine) {
    for (const Id id : missing) {
      if (!is_mine(id)) continue;
      batch[size++] = id;
      if (size == most) solve(std::span(batch).first(std::exchange(size, 0)), level, generations);
    }
    if (size != 0) solve(std::span(batch).first(std::exchange(size, 0)), level, generations);
  };
  solve_those([this](Id id) { return table_.node(id).future.claim(); });
  int looks = level == kTileLevel ? kLooksAtClaimedLeaves : 0;
  solve_those([&](Id id) {
    while (!Future::is_known(table_.node(id).future.load())) {
      if (--looks < 0) return true;
    }
    return false;
  });
}

void Solver::solve(std::span<const Id> nodes, int level, Generation generations) {
  pause_if_due();
  std::array<Id, kBatch> ids;
  const std::span squares(ids.data(), nodes.size());
  const bool are_questions = !is_whole_reach(level, generations);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    squares[i] = are_questions ? table_.quarters(nodes[i])[0] : nodes[i];
    for (const Id quarter : table_.quarters(squares[i])) {
      if (level == kTileLevel) {
        __builtin_prefetch(&table_.leaf(quarter).front());
        __builtin_prefetch(&table_.leaf(quarter).back());
      } else {
        __builtin_prefetch(&table_.node(quarter).quarters);
        __builtin_prefetch(&table_.node(quarter).future);
      }
    }
  }
  if (level == kTileLevel) {
    step_leaves(squares, static_cast<int>(generations), ids.data());
  } else {
    step_nodes(squares, level, generations, ids.data());
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) table_.node(nodes[i]).future.set(ids[i]);
}

void Solver::step_leaves(std::span<const Id> squares, int generations, Id* futures) {
  kernel::LeafBundle bundle = {{jump_.programs[0], jump_.programs[1]}, generations};
  const auto lanes = static_cast<std::size_t>(kernel_.lanes);
  for (std::size_t first = 0; first < squares.size(); first += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Quarters& quarters =
          table_.quarters(first + lane < squares.size() ? squares[first + lane] : kBlank);
      for (int i = 0; i < 4; ++i) bundle.quarters[lane][i] = table_.leaf(quarters[i]).data();
      bundle.middles[lane] = leaves_[first + lane].data();
    }
    kernel_.step_leaves(bundle);
  }
  cell_updates_ +=
      squares.size() * static_cast<unsigned>(generations) * kernel::kLeafSide * kernel::kLeafSide;
  table_.keep(std::span(leaves_).first(squares.size()), futures, thread_);
}

// Nine overlapping squares of half the side go as far as they can, if the generations are more than
// that, and otherwise nowhere. Four squares made of their middles go the rest of the way.
void Solver::step_nodes(std::span<const Id> squares, int level, Generation generations, Id* futures) {
  const std::size_t count = squares.size();
  Frame& below = *frames_[level - 1];
  Id* parts = below.futures.data();
  // By kind: the five squares between the quarters, and then the quarters.
  for (std::size_t i = 0; i < count; ++i) {
    const Quarters& whole = table_.quarters(squares[i]);
    const Quarters nw = table_.quarters(whole[0]), ne = table_.quarters(whole[1]);
    const Quarters sw = table_.quarters(whole[2]), se = table_.quarters(whole[3]);
    Quarters* between = &keys_[5 * i];
    between[0] = {nw[1], ne[0], nw[3], ne[2]};
    between[1] = {nw[2], nw[3], sw[0], sw[1]};
    between[2] = {nw[3], ne[2], sw[1], se[0]};
    between[3] = {ne[2], ne[3], se[0], se[1]};
    between[4] = {sw[1], se[0], sw[3], se[2]};
    std::ranges::copy(whole, parts + 5 * count + 4 * i);
  }
  const Generation half = level - 3 < kernel::kWordBits ? Generation{1} << (level - 3) : generations;
  if (generations > half) {
    table_.join(std::span(keys_).first(5 * count), parts, thread_);
    find_futures({parts, 9 * count}, level - 1, half);
    generations -= half;
  } else {
    for (std::size_t i = 5 * count; i < 9 * count; ++i) keys_[i] = table_.quarters(parts[i]);
    find_middles(9 * count, level - 1, parts);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const Id* between = parts + 5 * i;
    const Id* corners = parts + 5 * count + 4 * i;
    keys_[4 * i] = {corners[0], between[0], between[1], between[2]};
    keys_[4 * i + 1] = {between[0], corners[1], between[2], between[3]};
    keys_[4 * i + 2] = {between[1], between[2], corners[2], between[4]};
    keys_[4 * i + 3] = {between[2], between[3], between[4], corners[3]};
  }
  table_.join(std::span(keys_).first(4 * count), parts, thread_);
  find_futures({parts, 4 * count}, level - 1, generations);
  for (std::size_t i = 0; i < count; ++i) std::copy_n(parts + 4 * i, 4, keys_[i].begin());
  table_.join(std::span(keys_).first(count), futures, thread_);
  below.asked_count = 0;
}

// Of the squares of that level whose quarters are the first of keys_.
void Solver::find_middles(std::size_t count, int level, Id* middles) {
  if (level == kTileLevel) {
    for (std::size_t first = 0; first < count; first += kBatch) {
      const std::span some(leaves_.data(), std::min(kBatch, count - first));
      for (std::size_t i = 0; i < some.size(); ++i) copy_middle(table_, keys_[first + i], some[i]);
      table_.keep(some, middles + first, thread_);
    }
    return;
  }
  for (Quarters& square : std::span(keys_).first(count)) {
    for (int i = 0; i < 4; ++i) square[i] = table_.quarters(square[i])[3 - i];
  }
  table_.join(std::span(keys_).first(count), middles, thread_);
}

void Solver::pause_if_due() {
  if (++batches_ % kBatchesPerLookAtClock == 0 &&
      (jump_.interrupt.raised() || std::chrono::steady_clock::now() > jump_.deadline)) {
    throw Paused();
  }
  if (jump_.paused.load(std::memory_order_relaxed)) throw Paused();
}

}  // namespace tilelife::tiles
