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
constexpr Coord kGlance = 3 * Run::kStride;

// Compares a digest with those of one glance ago, and of five, which covers kCommonPeriod.
class Glances {
 public:
  // The generations since it was seen, or 0. A digest of 0 is like none.
  Coord span_since(std::uint64_t digest) {
    const Coord glances = digest == digests_.front()  ? 1
                          : digest == digests_.back() ? std::ssize(digests_)
                                                      : 0;
    std::shift_right(digests_.begin(), digests_.end(), 1);
    digests_[0] = digest;
    return digest == 0 ? 0 : glances * kGlance;
  }

 private:
  std::array<std::uint64_t, 5> digests_{};
};

}  // namespace
}  // namespace arena

ArenaFinder::ArenaFinder(Generation limit, const tiles::EngineOptions& options)
    : run_(options.kernel != nullptr ? *options.kernel : kernel::best_kernel(), book_),
      book_(options),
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
  book_.begin_pattern(start.rule());
  run_.begin(start, bounds);
  if (!wait_for_pieces() || !is_plain_by_the_limit()) return std::nullopt;
  Fate fate = verdict();
  if (wants_settling && wants_settling(fate) && !add_settling(start, bounds, fate)) return std::nullopt;
  return fate;
} catch (const tiles::MemoryLimitError&) {
  return std::nullopt;
} catch (const std::bad_alloc&) {
  return std::nullopt;
}

// Digests only say when to look. That of the cells is dearer, so it waits for the strips to repeat.
bool ArenaFinder::wait_for_pieces() {
  arena::Glances strips;
  arena::Glances cells;
  for (bool was_asleep = false; run_.age() < std::min(limit_, arena::kLongestRun) && !interrupt_.raised();) {
    const std::uint64_t landings = run_.landings();
    if (!run_.stride()) return false;
    if (!was_asleep || run_.landings() != landings) settled_by_ = run_.age();
    was_asleep = run_.asleep();
    if (was_asleep) {
      if (run_.ships_have_left()) return take_apart_sleeping();
    } else if (run_.age() % arena::kGlance == 0) {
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
    expose();
    return find_pieces(run_.cells(), run_.age(), range, 2);
  };
  return by_range(1) || by_range(kInteractionRange);
}

bool ArenaFinder::take_apart_waking(Coord span) {
  const Coord seen_at = run_.age();
  const auto traffic = [&] { return std::pair(run_.ships().size(), run_.landings()); };
  const auto traffic_before = traffic();
  clear_planes();
  expose();
  arena::copy(run_.cells(), copy_, dirty_);
  while (run_.age() < seen_at + span) {
    if (!run_.stride([this] { expose(); })) return false;
  }
  return traffic() == traffic_before && run_.ships_have_left() &&
         find_pieces(copy_, seen_at, kInteractionRange, std::min(span, arena::kCommonPeriod));
}

void ArenaFinder::clear_planes() { arena::clear(dirty_, copy_, envelope_); }

void ArenaFinder::expose() {
  dirty_ = run_.used();
  arena::add(run_.cells(), run_.cells_before(), envelope_, dirty_);
}

// Clusters of the envelope that are out of each other's range ran just as they would alone, and so will
// again. Of mere islands, that has to be seen.
bool ArenaFinder::find_pieces(const arena::Plane& cells, Coord seen_at, Coord range, Coord longest) {
  pieces_ = run_.ships();
  for (arena::Clusters clusters(envelope_, dirty_, range); clusters.next();) {
    if (clusters.is_cut()) return false;
    const Point corner = clusters.cells_in(cells, shape_);
    if (shape_.empty()) continue;
    const arena::Piece* piece = book_.learn(shape_, longest);
    if (piece == nullptr || piece->moves()) return false;
    pieces_.push_back({piece, corner, seen_at});
    if (range == kInteractionRange) continue;
    const arena::Phase& alone = piece->phases.back();
    if (clusters.cells_in(run_.cells_before(), shape_) != corner + alone.box.corner() ||
        shape_ != alone.shape)
      return false;
  }
  return true;
}

// FateFinder may see less than has been proved here. At the limit it judges by the boxes that pieces cover in
// kCommonPeriod generations, and may take those that move alike as one.
bool ArenaFinder::is_plain_by_the_limit() const {
  if (settled_by_ > limit_) return false;
  std::vector<arena::Course> fleets;
  for (const arena::Placed& placed : pieces_) {
    arena::Course course = placed.course();
    const Coord speed = std::max(std::abs(course.speed.x), std::abs(course.speed.y));
    course.box = course.box.grown(2 * arena::kCommonPeriod * speed);
    const auto fleet = std::ranges::find(fleets, course.speed, &arena::Course::speed);
    if (fleet == fleets.end()) {
      fleets.push_back(course);
    } else {
      fleet->box.include(course.box);
    }
  }
  for (auto fleet = fleets.begin(); fleet != fleets.end(); ++fleet) {
    if (std::any_of(fleets.begin(), fleet, [&](const auto& other) { return fleet->meets(other, limit_); }))
      return false;
  }
  return true;
}

Fate ArenaFinder::verdict() {
  JointMotion motion;
  for (const arena::Placed& placed : pieces_)
    motion.add({static_cast<Generation>(placed.piece->period()), placed.piece->shift});
  Fate fate = motion.verdict();
  if (book_.names_objects() || fate.kind == Kind::kDies) fate.census = census();
  return fate;
}

std::vector<CensusEntry> ArenaFinder::census() {
  counts_.clear();
  for (const arena::Placed& placed : pieces_) {
    for (const arena::Object object : placed.piece->objects) {
      const auto known = std::ranges::find(counts_, object, [](const auto& count) { return count.first; });
      ++(known != counts_.end() ? *known : counts_.emplace_back(object, 0)).second;
    }
  }
  std::ranges::sort(counts_, [](const auto& a, const auto& b) {
    return a.second != b.second ? a.second > b.second : a.first->apgcode < b.first->apgcode;
  });
  std::vector<CensusEntry> entries;
  entries.reserve(counts_.size());
  for (const auto& [object, count] : counts_) entries.emplace_back(*object).count = count;
  return entries;
}

}  // namespace tilelife::driver
