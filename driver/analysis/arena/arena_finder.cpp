#include "driver/analysis/arena/arena_finder.hpp"

#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace {

// Larger patterns would too often outgrow the arena, after much work.
constexpr Coord kLongestSide = 256;
constexpr Coord kLargestArea = 4096;
// What is still awake by then most likely has a period that is not dealt with.
constexpr Coord kLongestRun = 20'000;
// So much activity is most likely an explosion, which the general search can tell.
constexpr int kMostAwakeStrips = 96;
constexpr Coord kDigestStride = 3 * arena::Run::kStride;

}  // namespace

ArenaFinder::ArenaFinder(Generation limit, const tiles::EngineOptions& options)
    : run_(options.kernel != nullptr ? *options.kernel : kernel::best_kernel(), shapes_),
      shapes_(options),
      limit_(static_cast<Coord>(std::min<Generation>(limit, 1U << 30U))),
      interrupt_(options.interrupt) {}

bool ArenaFinder::takes(tiles::Size size) {
  return std::max(size.width, size.height) <= kLongestSide && size.width * size.height <= kLargestArea;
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
  Fate fate = shapes_.fate_of(copies_);
  if (wants_settling && wants_settling(fate) && !add_settling(start, bounds, fate)) return std::nullopt;
  return fate;
} catch (const std::bad_alloc&) {
  return std::nullopt;
}

// Digests only say when to look. Each is compared with the last, and with the fifth last, as those spans hold
// all the common periods.
bool ArenaFinder::wait_for_pieces() {
  std::array<std::uint64_t, 5> recent{};
  for (bool was_asleep = false; run_.age() < std::min(limit_, kLongestRun) && !interrupt_.raised();) {
    const std::uint64_t landings = run_.landings();
    if (!run_.stride()) return false;
    if (!was_asleep || run_.landings() != landings) settled_by_ = run_.age();
    was_asleep = run_.asleep();
    if (was_asleep) {
      if (run_.ships_have_left()) return take_apart_sleeping();
    } else if (run_.age() % kDigestStride == 0) {
      const auto [strips, digest] = run_.activity();
      if (strips > kMostAwakeStrips) return false;
      if ((digest == recent.front() || digest == recent.back()) && run_.ships_have_left())
        return take_apart_waking((digest == recent.front() ? 1 : std::ssize(recent)) * kDigestStride);
      std::shift_right(recent.begin(), recent.end(), 1);
      recent[0] = digest;
    }
  }
  return false;
}

// Nearly all ash consists of islands that each do alone what they do together, which both its generations
// must show. There are far fewer kinds of island to learn than of cluster.
bool ArenaFinder::take_apart_sleeping() {
  begin_envelope();
  if (find_pieces<1>(run_.cells(), run_.age(), 2) && is_only_the_pieces(run_.cells_before(), run_.age() - 1))
    return true;
  begin_envelope();
  return find_pieces<kInteractionRange>(run_.cells(), run_.age(), 2);
}

// Clusters of the envelope that are out of each other's range ran just as they would alone, and so will
// again.
bool ArenaFinder::take_apart_waking(Coord span) {
  const Coord seen_at = run_.age();
  const auto traffic = [&] { return std::pair(run_.ships().size(), run_.landings()); };
  const auto traffic_before = traffic();
  begin_envelope();
  arena::unite(dirty_, copy_, run_.cells());
  const auto add_to_envelope = [this] {
    dirty_ = run_.used();
    arena::unite(dirty_, envelope_, envelope_, run_.cells(), run_.cells_before());
  };
  while (run_.age() < seen_at + span) {
    if (!run_.stride(add_to_envelope)) return false;
  }
  return traffic() == traffic_before && run_.ships_have_left() &&
         find_pieces<kInteractionRange>(copy_, seen_at, span);
}

void ArenaFinder::begin_envelope() {
  arena::clear(dirty_, copy_, envelope_);
  dirty_ = run_.used();
  arena::unite(dirty_, envelope_, run_.cells(), run_.cells_before());
}

// The pieces are the ships, and the cells of each cluster of the envelope, which must come back in place.
template <Coord kRange>
bool ArenaFinder::find_pieces(const arena::Plane& cells, Coord seen_at, Coord longest) {
  pieces_.assign(run_.ships().begin(), run_.ships().end());
  for (arena::Clusters<kRange> clusters(envelope_, dirty_); clusters.next(cells, cluster_);) {
    if (clusters.any_was_cut()) return false;
    if (cluster_.empty()) continue;
    const Shape* shape = shapes_.find(cluster_, longest);
    if (shape == nullptr || shape->moves()) return false;
    pieces_.push_back({shape, cluster_[0], seen_at});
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
    arena::clear(dirty_, copy_, envelope_);
    run_.begin(start, bounds);
    if (from <= 0 && !is_only_the_pieces(run_.cells(), 0)) settled = 1;
    while (run_.age() < settled_by_) {
      if (interrupt_.raised() || !(run_.age() < from ? run_.stride() : run_.stride(compare))) return false;
    }
    if (from <= 0 || settled != 0) break;
  }
  Population population = 0;
  for (const Piece& piece : pieces_) population += piece.population_at(settled);
  fate.settled_at = settled;
  fate.population = population;
  return true;
}

[[gnu::flatten]] bool ArenaFinder::is_only_the_pieces(const arena::Plane& cells, Coord age) {
  const auto lives = [&](Point cell) {
    return arena::kWholeArena.contains(cell) &&
           (cells.words[arena::index_of(cell)] & arena::bit_of(cell)) != 0;
  };
  // Each cell is crossed off in a copy, so that two pieces cannot claim one.
  const auto claim = [&](Point cell) {
    return lives(cell) &&
           ((copy_.words[arena::index_of(cell)] ^= arena::bit_of(cell)) & arena::bit_of(cell)) == 0;
  };
  const auto is_lifted = [&](const Piece& piece) {
    return piece.shape->moves() && std::ranges::any_of(run_.ships(), [&](const Piece& ship) {
             return ship == piece ||
                    (ship.box_at(age) == piece.box_at(age) && ship.cells_at(age) == piece.cells_at(age));
           });
  };
  // The piece that was missing last time is kept first, as it most likely still is.
  if (!pieces_.empty() && !is_lifted(pieces_[0]) && !pieces_[0].all_cells_at(age, lives)) return false;
  dirty_ = run_.used();
  arena::unite(dirty_, copy_, cells);
  std::size_t ships_seen = 0;
  for (Piece& piece : pieces_) {
    if (is_lifted(piece)) {
      ++ships_seen;
    } else if (!piece.all_cells_at(age, claim)) {
      std::swap(piece, pieces_[0]);
      return false;
    }
  }
  return ships_seen == run_.ships().size() && arena::is_blank(copy_, dirty_);
}

}  // namespace tilelife::driver
