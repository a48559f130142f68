#include "tiles/coasting/collision_check.hpp"

namespace tilelife::tiles {
namespace {

constexpr Nanoseconds kTimeToCheckShip = 30ns;

bool any_tile_meets(const GroupStore& store, int buffer, const Box& box) {
  for (Coord y = group_of(box.top); y <= group_of(box.bottom); ++y) {
    for (Coord x = group_of(box.left); x <= group_of(box.right); ++x) {
      const Group& group = store.find({x, y});
      if (group.in_sheet) return true;
      if (group.buffers[buffer].present == 0) continue;
      const BlockMasks blocks = BlockMasks::of(group, box);
      if ((group.buffers[buffer].present & tiles_under(blocks.columns, blocks.rows)) != 0) return true;
    }
  }
  return false;
}

}  // namespace

template <class Visit>
void CollisionCheck::share(std::size_t count, const Visit& visit) {
  threads_.for_each_index(kTimeToCheckShip, count, visit);
}

std::atomic<std::size_t>& CollisionCheck::bucket(Point square) {
  return buckets_[PointHash()(square) & (buckets_.size() - 1)];
}

std::vector<std::size_t> CollisionCheck::near_each_other(std::span<const Ship> ships, Generation generation,
                                                         Coord span) {
  constexpr std::size_t kBucketsPerShip = 4;
  const std::size_t slots = std::bit_ceil(ships.size());
  if (buckets_.size() != slots * kBucketsPerShip) buckets_ = decltype(buckets_)(slots * kBucketsPerShip);
  entries_.resize(ships.size());
  square_bits_ = static_cast<int>(std::bit_width(static_cast<Generation>(span)));
  share(slots, [&](int, std::size_t slot) {
    for (auto& first : std::span(buckets_).subspan(slot * kBucketsPerShip, kBucketsPerShip))
      first.store(kNobody, std::memory_order_relaxed);
  });
  share(ships.size(), [&](int, std::size_t i) {
    const Coord age = ships[i].age_in(generation);
    const Box track = ships[i].track(age, span);
    const Path path = ships[i].path_at(age);
    entries_[i] = {
        track, path, path.in_whole_cells(),
        bucket({square_of(track.left), square_of(track.top)}).exchange(i, std::memory_order_relaxed)};
  });
  share(ships.size(), [&](int thread, std::size_t i) { find_meetings(i, span, found_[thread]); });
  return take_found();
}

// Looks far enough to find any ship whose track is no larger. A larger one will find this.
void CollisionCheck::find_meetings(std::size_t own, Coord span, std::vector<std::size_t>& found) {
  const Box reach = entries_[own].track.grown(kInteractionRange);
  const Box start_reach = entries_[own].start.grown(kInteractionRange);
  const Coord side = std::max(reach.width(), reach.height());
  for (Coord y = square_of(reach.top - side); y <= square_of(reach.bottom); ++y) {
    for (Coord x = square_of(reach.left - side); x <= square_of(reach.right); ++x) {
      std::size_t other = bucket({x, y}).load(std::memory_order_relaxed);
      for (; other != kNobody; other = entries_[other].next) {
        if (other == own || !reach.meets(entries_[other].track)) continue;
        // A stream is full of ships whose tracks overlap, and which plainly keep their distance.
        if (entries_[own].path.motion == entries_[other].path.motion &&
            !start_reach.meets(entries_[other].start))
          continue;
        if (first_meeting(entries_[own].path, entries_[other].path, 0, span + 1) <= span)
          found.insert(found.end(), {own, other});
      }
    }
  }
}

// Whatever is in the tiles may spread by a cell a generation.
std::vector<std::size_t> CollisionCheck::near_tiles(std::span<const Ship> ships, Generation generation,
                                                    Coord span, int buffer) {
  share(ships.size(), [&](int thread, std::size_t i) {
    const Box reach = ships[i].track(ships[i].age_in(generation), span).grown(span + kInteractionRange);
    if (!kWholePlane.contains(reach) || any_tile_meets(store_, buffer, reach)) found_[thread].push_back(i);
  });
  return take_found();
}

std::vector<std::size_t> CollisionCheck::take_found() {
  std::vector<std::size_t> all;
  for (std::vector<std::size_t>& found : found_) {
    all.insert(all.end(), found.begin(), found.end());
    found.clear();
  }
  std::sort(all.rbegin(), all.rend());
  all.erase(std::unique(all.begin(), all.end()), all.end());
  return all;
}

}  // namespace tilelife::tiles
