#include "tiles/coasting/collision_check.hpp"

namespace tilelife::tiles {
namespace {

constexpr Nanoseconds kTimeToCheckShip = 30ns;

// Where a ship goes during the span.
struct Voyage {
  Box track;
  Path path;
  Box start;           // of the path
  const Voyage* next;  // in the same bucket

  [[nodiscard]] bool meets(const Voyage& other, Coord span) const {
    if (this == &other || !track.grown(kInteractionRange).meets(other.track)) return false;
    // A stream is full of ships whose tracks overlap, and which plainly keep their distance.
    if (path.motion == other.path.motion && !start.grown(kInteractionRange).meets(other.start)) return false;
    return first_meeting(path, other.path, 0, span + 1) <= span;
  }
};

bool any_tile_meets(const GroupStore& store, const Box& box) {
  for (Coord y = group_of(box.top); y <= group_of(box.bottom); ++y) {
    for (Coord x = group_of(box.left); x <= group_of(box.right); ++x) {
      const Group& group = store.find({x, y});
      if (group.in_sheet) return true;
      const Word present = group.buffers[store.front()].present;
      if (present == 0) continue;
      const BlockMasks blocks = BlockMasks::of(group, box);
      if ((present & tiles_under(blocks.columns, blocks.rows)) != 0) return true;
    }
  }
  return false;
}

}  // namespace

// Voyages are hashed by the square that holds their track's corner. A square's side is just over the span.
ShipFlags ships_near_each_other(ThreadPool& threads, std::span<const Ship> ships, Generation generation,
                                Coord span) {
  std::vector<Voyage> voyages(ships.size());
  std::vector<std::atomic<const Voyage*>> buckets(4 * std::bit_ceil(ships.size()));
  const auto bucket = [&](Point square) -> auto& {
    return buckets[PointHash()(square) & (buckets.size() - 1)];
  };
  const auto square_bits = std::bit_width(static_cast<Generation>(span));
  threads.for_each_index(kTimeToCheckShip, ships.size(), [&](int, std::size_t i) {
    const Coord age = ships[i].age_in(generation);
    const Box track = ships[i].track(age, span);
    const Path path = ships[i].path_at(age);
    auto& first = bucket({track.left >> square_bits, track.top >> square_bits});
    voyages[i] = {track, path, path.in_whole_cells(), first.exchange(&voyages[i], std::memory_order_relaxed)};
  });
  ShipFlags near(ships.size());
  threads.for_each_index(kTimeToCheckShip, ships.size(), [&](int, std::size_t i) {
    // This looks far enough to find any ship whose track is no larger. A larger one will find this.
    const Box reach = voyages[i].track.grown(kInteractionRange);
    const Coord side = std::max(reach.width(), reach.height());
    for (Coord y = (reach.top - side) >> square_bits; y <= reach.bottom >> square_bits; ++y) {
      for (Coord x = (reach.left - side) >> square_bits; x <= reach.right >> square_bits; ++x) {
        for (const Voyage* other = bucket({x, y}); other != nullptr; other = other->next) {
          if (voyages[i].meets(*other, span)) near[i] = near[other - voyages.data()] = true;
        }
      }
    }
  });
  return near;
}

// Whatever is in the tiles may spread by a cell a generation.
ShipFlags ships_near_tiles(ThreadPool& threads, std::span<const Ship> ships, Generation generation,
                           Coord span, const GroupStore& store) {
  ShipFlags near(ships.size());
  threads.for_each_index(kTimeToCheckShip, ships.size(), [&](int, std::size_t i) {
    const Box reach = ships[i].track(ships[i].age_in(generation), span).grown(span + kInteractionRange);
    if (!kWholePlane.contains(reach) || any_tile_meets(store, reach)) near[i] = true;
  });
  return near;
}

}  // namespace tilelife::tiles
