#include "driver/analysis/arena/arena_finder.hpp"

#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace arena {
namespace {

// Larger patterns would too often outgrow the arena, after much work.
constexpr Coord kLongestSide = 256;
constexpr Coord kLargestArea = 4096;
// What is still awake by then most likely has a period that is not dealt with.
constexpr Coord kLongestRun = 20'000;
// So much activity is most likely an explosion, which the general search can tell.
constexpr int kMostAwakeStrips = 96;
constexpr Coord kDigestStride = 3 * Run::kStride;

// Compares a digest with the last, and with the fifth last. Those spans hold all the common periods.
class RecentDigests {
 public:
  // The generations since it was seen, or 0. A digest of 0 is like none.
  Coord span_since(std::uint64_t digest) {
    const Coord strides = digest == digests_.front()  ? 1
                          : digest == digests_.back() ? std::ssize(digests_)
                                                      : 0;
    std::shift_right(digests_.begin(), digests_.end(), 1);
    digests_[0] = digest;
    return digest == 0 ? 0 : strides * kDigestStride;
  }

 private:
  std::array<std::uint64_t, 5> digests_{};
};

}  // namespace
}  // namespace arena

ArenaFinder::ArenaFinder(Generation limit, const tiles::EngineOptions& options)
    : run_(options.kernel != nullptr ? *options.kernel : kernel::best_kernel(), shapes_),
      shapes_(options),
      limit_(static_cast<Coord>(std::min<Generation>(limit, 1U << 30U))),
      interrupt_(options.interrupt) {}

bool ArenaFinder::takes(tiles::Size size) {
  return std::max(size.width, size.height) <= arena::kLongestSide &&
         size.width * size.height <= arena::kLargestArea;
}

std::optional<Fate> ArenaFinder::fate_of(const CellSource& start, const FateTest& wants_settling) try {
  if (start.generation() != 0 || start.rule().topology().bounded() || start.rule().alternates())
    return std::nullopt;
  const Box bounds = start.summary().bounds;
  if (bounds.empty() || !tiles::kWholePlane.grown(-tiles::kCoordinateLimit / 2).contains(bounds) ||
      !takes({bounds.width(), bounds.height()}))
    return std::nullopt;
  shapes_.begin_pattern(start.rule());
  run_.begin(start, bounds);
  if (!wait_for_pieces() || settled_by_ > limit_) return std::nullopt;
  copies_.clear();
  for (const Piece& piece : pieces_) copies_.emplace_back(piece.shape, 1);
  Fate fate = shapes_.cache().fate_of(copies_);
  if (wants_settling && wants_settling(fate) && !add_settling(start, bounds, fate)) return std::nullopt;
  return fate;
} catch (const std::bad_alloc&) {
  return std::nullopt;
}

// Digests only say when to look. That of the cells is dearer, so it waits for the strips to repeat.
bool ArenaFinder::wait_for_pieces() {
  arena::RecentDigests strips;
  arena::RecentDigests cells;
  for (bool was_asleep = false; run_.age() < std::min(limit_, arena::kLongestRun) && !interrupt_.raised();) {
    const std::uint64_t landings = run_.landings();
    if (!run_.stride()) return false;
    if (!was_asleep || run_.landings() != landings) settled_by_ = run_.age();
    was_asleep = run_.asleep();
    if (was_asleep) {
      if (run_.ships_have_left()) return take_apart_sleeping();
    } else if (run_.age() % arena::kDigestStride == 0) {
      if (run_.awake_strips() > arena::kMostAwakeStrips) return false;
      const bool may_repeat = strips.span_since(run_.digest_of_awake_strips()) != 0;
      const Coord span = cells.span_since(may_repeat ? run_.digest_of_activity() : 0);
      if (span != 0 && run_.ships_have_left()) return take_apart_waking(span);
    }
  }
  return false;
}

// Nearly all ash consists of islands that each do alone what they do together. There are far fewer kinds of
// island to learn than of cluster.
bool ArenaFinder::take_apart_sleeping() {
  const auto by_range = [this](Coord range) {
    clear_planes();
    add_to_envelope();
    return find_pieces(run_.cells(), run_.age(), range, 2);
  };
  return by_range(1) || by_range(kInteractionRange);
}

bool ArenaFinder::take_apart_waking(Coord span) {
  const Coord seen_at = run_.age();
  const auto traffic = [&] { return std::pair(run_.ships().size(), run_.landings()); };
  const auto traffic_before = traffic();
  clear_planes();
  add_to_envelope();
  arena::copy(run_.cells(), copy_, dirty_);
  while (run_.age() < seen_at + span) {
    if (!run_.stride([this] { add_to_envelope(); })) return false;
  }
  return traffic() == traffic_before && run_.ships_have_left() &&
         find_pieces(copy_, seen_at, kInteractionRange, span);
}

void ArenaFinder::clear_planes() { arena::clear(dirty_, copy_, envelope_); }

void ArenaFinder::add_to_envelope() {
  dirty_ = run_.used();
  arena::add(run_.cells(), run_.cells_before(), envelope_, dirty_);
}

// Clusters of the envelope that are out of each other's range ran just as they would alone, and so will
// again. Of mere islands, that has to be seen.
bool ArenaFinder::find_pieces(const arena::Plane& cells, Coord seen_at, Coord range, Coord longest) {
  pieces_.assign(run_.ships().begin(), run_.ships().end());
  for (arena::Clusters clusters(envelope_, dirty_, range); clusters.next();) {
    if (clusters.is_cut()) return false;
    const Point corner = clusters.cells_in(cells, rows_);
    if (rows_.empty()) continue;
    const Shape* shape = shapes_.find(rows_, longest);
    if (shape == nullptr || shape->moves()) return false;
    const Piece& piece = pieces_.emplace_back(arena::piece_at(shape, corner, seen_at));
    if (range == kInteractionRange) continue;
    if (clusters.cells_in(run_.cells_before(), rows_) != piece.box_at(seen_at - 1).corner() ||
        rows_ != piece.rows_at(seen_at - 1))
      return false;
  }
  return true;
}

// Runs the pattern again, and compares generations with the pieces as they would have been by then. Nearly
// always the last that differs is among the last few hundred.
bool ArenaFinder::add_settling(const CellSource& start, const Box& bounds, Fate& fate) {
  // From settling until the last ship is lifted out.
  constexpr Coord kUsualWait = 16 * arena::Run::kStride;
  Coord settled = 0;
  const std::function<void()> compare = [&] {
    if (!is_only_the_pieces(run_.cells(), run_.age())) {
      settled = run_.age() + 1;
    } else if (!is_only_the_pieces(run_.cells_before(), run_.age() - 1)) {
      settled = run_.age();
    }
  };
  for (const Coord from : {settled_by_ - kUsualWait, Coord{0}}) {
    clear_planes();
    run_.begin(start, bounds);
    if (from <= 0 && !is_only_the_pieces(run_.cells(), 0)) settled = 1;
    while (run_.age() < settled_by_) {
      if (interrupt_.raised() || !(run_.age() < from ? run_.stride() : run_.stride(compare))) return false;
    }
    if (from <= 0 || settled != 0) break;
  }
  Population population = 0;
  for (const Piece& piece : pieces_)
    population += piece.shape->summary_at(settled - piece.seen_at).population;
  fate.settled_at = settled;
  fate.population = population;
  return true;
}

[[gnu::flatten]] bool ArenaFinder::is_only_the_pieces(const arena::Plane& cells, Coord age) {
  std::size_t ships_seen = 0;
  bool is_copied = false;
  for (Piece& piece : pieces_) {
    const Box box = piece.box_at(age);
    const Rows& rows = piece.rows_at(age);
    const auto is_the_piece = [&](const Piece& ship) {
      return ship.box_at(age) == box && ship.rows_at(age) == rows;
    };
    if (piece.shape->moves() && std::ranges::any_of(run_.ships(), is_the_piece)) {
      ++ships_seen;
      continue;
    }
    // Each is taken out of a copy, so that two cannot claim one cell.
    if (!arena::kInBounds.contains(box) || !arena::holds(is_copied ? copy_ : cells, box.corner(), rows)) {
      std::swap(piece, pieces_[0]);  // it will most likely be missing next time too
      return false;
    }
    if (!std::exchange(is_copied, true)) {
      dirty_ = run_.used();
      arena::copy(cells, copy_, dirty_);
    }
    arena::toggle(copy_, box.corner(), rows);
  }
  return ships_seen == run_.ships().size() && arena::is_blank(is_copied ? copy_ : cells, run_.used());
}

}  // namespace tilelife::driver
