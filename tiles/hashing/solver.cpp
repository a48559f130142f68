#include "tiles/hashing/solver.hpp"

#include "tiles/hashing/leaves.hpp"

namespace tilelife::tiles {
namespace {

// A piece must be worth handing over: so many squares of leaves, and half as many for each level above.
constexpr std::size_t kLeastPiece = 16;
constexpr std::int64_t kBatchesPerLookAtClock = 64;

// Whether so many generations are all that a square of the level can tell of its middle.
bool is_whole_reach(int level, Generation generations) {
  return level - 2 < kernel::kWordBits && generations == Generation{1} << (level - 2);
}

}  // namespace

Solver::Solver(NodeTable& table, const kernel::Kernel& kernel, Jump& jump, int thread)
    : table_(table),
      kernel_(kernel),
      jump_(jump),
      thread_(thread),
      streams_(table, kernel, jump.programs, thread, [this] { return report_and_ask(); }) {}

std::optional<Id> Solver::advance(Id square, int level, Generation generations) {
  if (is_shared()) busy_since_ = std::chrono::steady_clock::now();
  return find_futures({&square, 1}, level, generations) ? std::optional(square) : std::nullopt;
}

void Solver::help(int level) {
  busy_since_ = std::chrono::steady_clock::now();
  work_until(level, [] { return false; });
}

void Solver::list_work(std::vector<std::span<const Id>>& working) const {
  for (const auto& frame : frames_) {
    if (frame) working.emplace_back(frame->asked.data(), frame->asked_count);
  }
}

void Solver::give_up_work() {
  for (std::atomic<Word>& offers : offers_) offers.store(0, std::memory_order_relaxed);
  for (const auto& frame : frames_) {
    if (!frame) continue;
    frame->asked_count = 0;
    for (const Id id : std::span(frame->claimed).first(std::exchange(frame->claimed_count, 0))) {
      if (Future& future = table_.node(id).future; !Future::is_known(future.load())) future.forget();
    }
  }
}

Solver::Frame& Solver::frame_at(int level) {
  std::unique_ptr<Frame>& frame = frames_[level - kTileLevel];
  if (!frame) frame = std::make_unique_for_overwrite<Frame>();
  return *frame;
}

// Replaces each square with its middle, so many generations on.
bool Solver::find_futures(std::span<Id> squares, int level, Generation generations) {
  Frame& frame = frame_at(level);
  const std::span asked(frame.asked.data() + frame.asked_count, squares.size());
  if (is_whole_reach(level, generations)) {
    std::ranges::copy(squares, asked.begin());
  } else {
    for (std::size_t i = 0; i < squares.size(); ++i)
      keys_[i] = squares[i] == kBlank ? Quarters{}
                                      : short_step_key(squares[i], generations, jump_.from_odd_generation);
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
  if (missing != 0 && !solve_missing(std::span(frame.missing).first(missing), level, generations))
    return false;
  for (std::size_t i = 0; i < missing; ++i)
    squares[frame.places[i]] = table_.node(frame.missing[i]).future.load();
  for (Id& square : squares) square = Future::id_of(square);
  return true;
}

// Whole batches are the quickest, so one is cut only for a thread that has asked, and then in two. But
// streams are looked at a square at a time, so where a look is due there is a piece for each thread.
bool Solver::solve_missing(std::span<const Id> missing, int level, Generation generations) {
  Frame& frame = frame_at(level);
  const bool shares = is_shared();
  if (shares) platform->will_read(&offers_, 0);
  std::size_t count = 0;
  for (const Id id : missing) {
    frame.claimed[count] = id;
    count += static_cast<std::size_t>(table_.node(id).future.claim(shares));
  }
  frame.claimed_count = count;
  frame.generations = generations;
  frame.piece_size = kBatch;
  const std::size_t least = std::max<std::size_t>(1, kLeastPiece >> (level - kTileLevel));
  if (shares && count >= 2 * least && level_wanted_.load(std::memory_order_relaxed) >= level) {
    level_wanted_.store(0, std::memory_order_relaxed);
    const std::size_t pieces =
        streams_.is_look_due(level, batches_) ? std::min(kMostPieces, jump_.solvers.size()) : 2;
    frame.piece_size = std::clamp((count + pieces - 1) / pieces, least, kBatch);
  }
  if (count > frame.piece_size) {
    if (shares) platform->will_write(&offers_);
    const int place = level - kTileLevel;
    offers_[place / kLevelsPerWord].fetch_add(
        (count - 1) / frame.piece_size << place % kLevelsPerWord * kOfferBits, std::memory_order_release);
  }
  if (!solve_piece(piece_at(level, 0))) return false;
  const bool is_solved = (!shares && count <= kBatch) || work_until(level, [&] {
                           while (!missing.empty() && Future::is_known(table_.node(missing[0]).future.load()))
                             missing = missing.subspan(1);
                           return missing.empty();
                         });
  if (is_solved) frame.claimed_count = 0;
  return is_solved;
}

template <class IsDone>
bool Solver::work_until(int level, const IsDone& is_done) {
  while (!is_done()) {
    Piece piece = give_piece(level);
    if (piece.nodes.empty()) {
      note_busy_time();
      wait_until([&] {
        platform->will_read(&offers_, 0);
        return is_done() || must_pause(true) || !(piece = find_piece(level)).nodes.empty();
      });
      busy_since_ = std::chrono::steady_clock::now();
    }
    if (must_pause(false) || !solve_piece(piece)) return false;
  }
  return true;
}

// The frame stays as it is until the piece has been solved, since its owner waits for that.
Solver::Piece Solver::piece_at(int level, std::size_t number) {
  const Frame& frame = *frames_[level - kTileLevel];
  const std::span rest =
      std::span(frame.claimed).first(frame.claimed_count).subspan(number * frame.piece_size);
  return {rest.first(std::min(rest.size(), frame.piece_size)), level, frame.generations, this};
}

// To any thread: one of the highest level that it can take, if there is one.
Solver::Piece Solver::give_piece(int highest_level) {
  const int place = highest_level - kTileLevel;
  Word allowed = bit_range(0, (place % kLevelsPerWord + 1) * kOfferBits - 1);
  for (int word = place / kLevelsPerWord; word >= 0; --word, allowed = ~Word{0}) {
    for (Word offers = offers_[word].load(std::memory_order_relaxed); (offers & allowed) != 0;) {
      if (is_shared()) platform->will_write(&offers_);
      const int field = highest_bit(offers & allowed) / kOfferBits;
      if (offers_[word].compare_exchange_strong(offers, offers - (Word{1} << field * kOfferBits),
                                                std::memory_order_acquire))
        return piece_at(kTileLevel + word * kLevelsPerWord + field, (offers & allowed) >> field * kOfferBits);
    }
  }
  return {};
}

Solver::Piece Solver::find_piece(int highest_level) {
  const std::array others = {jump_.solvers.subspan(thread_ + 1), jump_.solvers.first(thread_)};
  for (const auto& some : others) {
    for (const auto& other : some) {
      if (const Piece piece = other->give_piece(highest_level); !piece.nodes.empty()) return piece;
    }
  }
  for (const auto& other : jump_.solvers) {
    if (other.get() != this && other->level_wanted_.load(std::memory_order_relaxed) < highest_level)
      other->level_wanted_.store(highest_level, std::memory_order_relaxed);
  }
  return {};
}

bool Solver::solve_piece(const Piece& piece) {
  const auto settle = [&](std::span<const Id> nodes, const Id* futures) {
    if (is_shared()) platform->will_write(&piece.owner->offers_);
    for (std::size_t i = 0; i < nodes.size(); ++i) table_.node(nodes[i]).future.set(futures[i]);
  };
  std::array<Id, kBatch> others;
  std::span rest = piece.nodes;
  if (streams_.is_look_due(piece.level, batches_) && is_whole_reach(piece.level, piece.generations)) {
    std::size_t count = 0;
    for (const Id& square : piece.nodes) {
      if (const std::optional<Id> future = streams_.future_of(square, piece.level, batches_)) {
        settle({&square, 1}, &*future);
      } else {
        if (must_pause(false)) return false;
        others[count++] = square;
      }
    }
    rest = std::span(others).first(count);
  }
  while (!rest.empty()) {
    const std::span batch = rest.first(std::min(rest.size(), jump_.batch));
    std::array<Id, kBatch> futures;
    if (!solve(batch, piece.level, piece.generations, futures.data())) return false;
    settle(batch, futures.data());
    rest = rest.subspan(batch.size());
  }
  return true;
}

bool Solver::solve(std::span<const Id> nodes, int level, Generation generations, Id* futures) {
  if (++batches_ % kBatchesPerLookAtClock == 0 ? report_and_ask() : must_pause(false)) return false;
  const std::span squares(futures, nodes.size());
  const bool are_short_steps = !is_whole_reach(level, generations);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    squares[i] = are_short_steps ? table_.quarters(nodes[i])[0] : nodes[i];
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
  if (level > kTileLevel) return step_nodes(squares, level, generations, futures);
  step_leaves(squares, static_cast<int>(generations), futures);
  return true;
}

void Solver::step_leaves(std::span<const Id> squares, int generations, Id* futures) {
  step_middles(
      kernel_, jump_.programs, generations, squares.size(),
      [&](std::size_t i) { return leaves_of(table_, table_.quarters(squares[i])); }, leaves_.data());
  cell_updates_ +=
      squares.size() * static_cast<unsigned>(generations) * kernel::kLeafSide * kernel::kLeafSide;
  table_.keep(std::span(leaves_).first(squares.size()), futures, thread_);
}

// Nine overlapping squares of half the side go as far as they can, if the generations are more than
// that, and otherwise nowhere. Four squares made of their middles go the rest of the way.
bool Solver::step_nodes(std::span<const Id> squares, int level, Generation generations, Id* futures) {
  const std::size_t count = squares.size();
  Frame& below = frame_at(level - 1);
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
    if (!find_futures({parts, 9 * count}, level - 1, half)) return false;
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
  if (!find_futures({parts, 4 * count}, level - 1, generations)) return false;
  for (std::size_t i = 0; i < count; ++i) std::copy_n(parts + 4 * i, 4, keys_[i].begin());
  table_.join(std::span(keys_).first(count), futures, thread_);
  below.asked_count = 0;
  return true;
}

// Of the squares of that level whose quarters are the first of keys_.
void Solver::find_middles(std::size_t count, int level, Id* middles) {
  if (level == kTileLevel) {
    for (std::size_t first = 0; first < count; first += kBatch) {
      const std::span some(leaves_.data(), std::min(kBatch, count - first));
      for (std::size_t i = 0; i < some.size(); ++i) copy_middle(leaves_of(table_, keys_[first + i]), some[i]);
      table_.keep(some, middles + first, thread_);
    }
    return;
  }
  for (Quarters& square : std::span(keys_).first(count)) {
    for (int i = 0; i < 4; ++i) square[i] = table_.quarters(square[i])[3 - i];
  }
  table_.join(std::span(keys_).first(count), middles, thread_);
}

void Solver::note_busy_time() {
  const auto now = std::chrono::steady_clock::now();
  busy_time_ += std::chrono::nanoseconds(now - std::exchange(busy_since_, now)).count();
}

bool Solver::report_and_ask() {
  if (is_shared()) note_busy_time();
  return must_pause(true);
}

bool Solver::must_pause(bool may_ask) {
  if (jump_.paused.load(std::memory_order_relaxed)) return true;
  if (!may_ask || thread_ != 0 || jump_.goes_on()) return false;
  return jump_.paused = true;
}

}  // namespace tilelife::tiles
