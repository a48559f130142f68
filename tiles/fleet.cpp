#include "tiles/fleet.hpp"

#include "tiles/lookout.hpp"

namespace tilelife::tiles {
namespace {

constexpr std::size_t kGroupsToShareSearch = 1'024;
constexpr std::size_t kShipsToShareSummaries = 1'024;

}  // namespace

// A search has to be paid for before the next, in cell updates: from a small share of the stepping,
// and of what coasting has saved. So searching costs little where it finds nothing.
std::uint64_t Fleet::earnings() const {
  constexpr std::uint64_t kEarnedByShipLeg = 12'000;
  return stepper_.effort().cell_updates / 64 + ship_legs_ * kEarnedByShipLeg;
}

void Fleet::lift(Generation generation, std::size_t memory_limit) {
  if (stepper_.asleep() || earnings() < next_search_) return;
  const std::size_t used = store_.used_bytes();
  const auto has_room = [&] { return used + bytes() + kBytesPerShip <= memory_limit / 2; };
  if (!has_room()) return;
  std::vector<Lookout> lookouts(team_.size(), Lookout(store_, stepper_.front(), rule_, generation));
  store_.for_each_group(store_.group_count() >= kGroupsToShareSearch, [&](int member, const Group& group) {
    interrupt_.throw_if_raised();
    lookouts[member].search(group);
  });
  next_search_ = earnings();
  leg_end_ = generation;
  for (const Lookout& lookout : lookouts) {
    next_search_ += lookout.cost();
    for (const Ship& ship : lookout.ships()) {
      if (!has_room()) break;
      interrupt_.throw_if_raised();
      // Whatever can fail comes before the cells are taken.
      Ship copy = ship;
      if (ships_.size() == ships_.capacity()) ships_.reserve(2 * ships_.size() + 1);
      if (take_from_tiles(ship.at(generation, rule_))) ships_.push_back(std::move(copy));
      squadrons_.clear();
    }
  }
}

// A ship that lands for another's sake may do anything, so the second test must see it in the tiles.
void Fleet::begin_leg(Generation generation) {
  leg_end_ = generation;
  if (!empty()) {
    Traffic traffic(team_, store_);
    land(traffic.near_each_other(ships_, generation, kLeg), generation);
    land(traffic.near_tiles(ships_, generation, kLeg, stepper_.front()), generation);
    ship_legs_ += ships_.size();
  }
  leg_end_ = generation + std::min(kLeg, ~generation);
}

void Fleet::land(const std::vector<std::size_t>& numbers, Generation generation) {
  for (const std::size_t number : numbers) {
    flip_in_tiles(ships_[number].at(generation, rule_));
    std::swap(ships_[number], ships_.back());
    ships_.pop_back();
    squadrons_.clear();
  }
}

void Fleet::land_all(Generation generation) {
  squadrons_.clear();
  leg_end_ = 0;
  for (; !empty(); ships_.pop_back()) flip_in_tiles(ships_.back().at(generation, rule_));
}

void Fleet::clear() {
  ships_.clear();
  squadrons_.clear();
  leg_end_ = next_search_ = 0;
}

// Fails if another ship has taken some of the cells.
bool Fleet::take_from_tiles(const Patch& patch) {
  bool whole = true;
  patch.for_each_word([&](Point tile, int row, Word cells) {
    const Plane& plane = store_.find(group_of_tile(tile)).planes[stepper_.front()];
    whole = whole && (plane.tiles[index_in_group(tile)]->rows[row] & cells) == cells;
  });
  if (whole) flip_in_tiles(patch);
  return whole;
}

// All tiles are made before any cell is written.
void Fleet::flip_in_tiles(const Patch& patch) {
  struct Flip {
    Plane* plane;
    int index;
    Word* row;
    Word cells;
  };
  std::array<Flip, std::size_t{2} * Patch::kLargestSide> flips;
  std::size_t count = 0;
  const auto retire_emptied = [&] {
    for (const auto& [plane, index, row, cells] : std::span(flips).first(count)) {
      if (plane->tiles[index] != &empty_tile && *row == 0) store_.retire_tile_if_empty(0, *plane, index);
    }
  };
  try {
    patch.for_each_word([&](Point tile, int row, Word cells) {
      Group& group = store_.obtain(group_of_tile(tile));
      stepper_.note_edit(group);
      Plane& plane = group.planes[stepper_.front()];
      const int index = index_in_group(tile);
      TileRows& rows =
          store_.edit_tile(0, plane, index, Word{1} << row / kStripRows, occupied_eighths(cells));
      flips[count++] = {&plane, index, &rows[row], cells};
    });
  } catch (...) {
    retire_emptied();
    throw;
  }
  for (const Flip& flip : std::span(flips).first(count)) *flip.row ^= flip.cells;
  retire_emptied();
}

void Fleet::form_squadrons(Generation generation) {
  std::vector<std::vector<Squadron>> squadrons(team_.size());
  const bool parallel = ships_.size() >= kShipsToShareSummaries;
  team_.for_each_index(parallel, ships_.size(), [&](int member, std::size_t i) {
    const Course& course = ships_[i].course();
    std::vector<Squadron>& own = squadrons[member];
    auto squadron = std::ranges::find(own, course, &Squadron::course);
    if (squadron == own.end()) squadron = own.insert(squadron, {course, std::vector<Summary>(course.period)});
    for (Generation step = 0; step < course.period; ++step)
      squadron->phases[step].include(ships_[i].summary(generation + step));
  });
  squadrons_ = std::move(squadrons);
  squadrons_formed_ = generation;
}

Summary Fleet::summary(Generation generation) {
  Summary total;
  if (empty()) return total;
  if (squadrons_.empty()) form_squadrons(generation);
  const Generation age = generation - squadrons_formed_;
  for (const std::vector<Squadron>& own : squadrons_) {
    for (const auto& [course, phases] : own) total.include(course.summary_after(age, phases));
  }
  return total;
}

}  // namespace tilelife::tiles
