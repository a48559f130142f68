#include "tiles/coasting/coasting_ships.hpp"

#include "tiles/coasting/ship_finder.hpp"

namespace tilelife::tiles {
namespace {

constexpr Nanoseconds kTimeToSearchGroup = 300ns;
constexpr Nanoseconds kTimeToSummariseShip = 50ns;
constexpr Generation kLongProof = 4 * CoastingShips::kInterval;
constexpr std::uint64_t kMostIntervalsBetweenLongProofs = 256;

}  // namespace

// How many cell updates all searches for ships may have cost: a small share of the stepping, and of what
// coasting has saved. So searching costs little where it finds nothing.
std::uint64_t CoastingShips::search_budget() const {
  constexpr std::uint64_t kSavedByShipInterval = 12'000;
  return stepper_.work_done().cell_updates / 64 + ship_intervals_ * kSavedByShipInterval;
}

void CoastingShips::lift(Generation generation, std::size_t memory_limit) {
  if (stepper_.asleep() || search_budget() < next_search_) return;
  const std::size_t used = store_.used_bytes();
  const auto has_room = [&] { return used + bytes() + kBytesPerShip <= memory_limit / 2; };
  if (!has_room()) return;
  std::vector<FoundShips> by_thread(threads_.size());
  store_.share_groups(store_.group_count() * kTimeToSearchGroup, [&](int thread, const Group& group) {
    interrupt_.throw_if_raised();
    find_ships(store_, group, rule_, generation, by_thread[thread]);
  });
  next_search_ = search_budget();
  interval_end_ = generation;
  for (FoundShips& found : by_thread) {
    next_search_ += found.cost;
    for (Ship& ship : found.ships) {
      if (!has_room()) break;
      interrupt_.throw_if_raised();
      // Whatever can fail comes before the cells are taken.
      if (ships_.size() == ships_.capacity()) ships_.reserve(2 * ships_.size() + 1);
      alone_until_ = 0;
      if (take_from_tiles(ship.first())) ships_.push_back(std::move(ship));
      fleets_.clear();
    }
  }
}

// Where ships are far from everything, one proof serves for several intervals. Each failure doubles the wait
// before the next attempt.
bool CoastingShips::stay_alone_for_long(Generation generation) {
  if (ship_intervals_ < next_long_proof_) return false;
  const auto none = [](const ShipFlags& flags) { return std::count(flags.begin(), flags.end(), true) == 0; };
  const bool alone = none(ships_near_tiles(threads_, ships_, generation, kLongProof, store_)) &&
                     none(ships_near_each_other(threads_, ships_, generation, kLongProof));
  intervals_between_long_proofs_ =
      alone ? 1 : std::min(2 * intervals_between_long_proofs_, kMostIntervalsBetweenLongProofs);
  if (!alone) next_long_proof_ = ship_intervals_ + intervals_between_long_proofs_ * ships_.size();
  return alone;
}

// A ship that lands for another's sake may do anything, so the second test must see it in the tiles.
void CoastingShips::begin_interval(Generation generation) {
  const Generation end = generation + std::min(kInterval, ~generation);
  interval_end_ = generation;
  if (!empty() && alone_until_ < end) {
    if (stay_alone_for_long(generation)) {
      alone_until_ = generation + std::min(kLongProof, ~generation);
    } else {
      land(ships_near_each_other(threads_, ships_, generation, kInterval), generation);
      land(ships_near_tiles(threads_, ships_, generation, kInterval, store_), generation);
    }
  }
  ship_intervals_ += ships_.size();
  interval_end_ = end;
}

void CoastingShips::land(const ShipFlags& flags, Generation generation) {
  for (std::size_t number = flags.size(); number-- > 0;) {
    if (!flags[number]) continue;
    flip_in_tiles(ships_[number].at(generation, rule_));
    std::swap(ships_[number], ships_.back());
    ships_.pop_back();
    fleets_.clear();
  }
}

void CoastingShips::land_all(Generation generation) {
  fleets_.clear();
  interval_end_ = alone_until_ = 0;
  for (; !empty(); ships_.pop_back()) flip_in_tiles(ships_.back().at(generation, rule_));
}

void CoastingShips::clear() {
  ships_.clear();
  fleets_.clear();
  interval_end_ = alone_until_ = next_search_ = next_long_proof_ = 0;
  intervals_between_long_proofs_ = 1;
}

// Fails if another ship has taken some of the cells.
bool CoastingShips::take_from_tiles(const Patch& patch) {
  bool whole = true;
  patch.for_each_word([&](Point tile, int row, Word cells) {
    const Buffer& buffer = store_.find(group_of_tile(tile)).buffers[store_.front()];
    whole = whole && (buffer.tiles[index_in_group(tile)]->rows[row] & cells) == cells;
  });
  if (whole) flip_in_tiles(patch);
  return whole;
}

// All tiles are made before any cell is written.
void CoastingShips::flip_in_tiles(const Patch& patch) {
  struct Flip {
    Buffer* buffer;
    int index;
    Word* row;
    Word cells;
  };
  std::array<Flip, std::size_t{2} * Patch::kLargestSide> flips;
  std::size_t count = 0;
  const auto retire_emptied = [&] {
    for (const auto& [buffer, index, row, cells] : std::span(flips).first(count)) {
      if (buffer->tiles[index] != &empty_tile && *row == 0) store_.retire_tile_if_empty(0, *buffer, index);
    }
  };
  try {
    patch.for_each_word([&](Point tile, int row, Word cells) {
      Group& group = store_.obtain(group_of_tile(tile));
      store_.note_edit(group);
      Buffer& buffer = group.buffers[store_.front()];
      const int index = index_in_group(tile);
      TileRows& rows =
          store_.edit_tile(0, buffer, index, Word{1} << row / kStripRows, occupied_eighths(cells));
      flips[count++] = {&buffer, index, &rows[row], cells};
    });
  } catch (...) {
    retire_emptied();
    throw;
  }
  for (const Flip& flip : std::span(flips).first(count)) *flip.row ^= flip.cells;
  retire_emptied();
}

void CoastingShips::summarise_by_motion(Generation generation) {
  using Fleet = std::pair<Motion, std::vector<Summary>>;
  std::vector<std::vector<Fleet>> by_thread(threads_.size());
  threads_.for_each_index(kTimeToSummariseShip, ships_.size(), [&](int thread, std::size_t i) {
    const Ship& ship = ships_[i];
    std::vector<Fleet>& own = by_thread[thread];
    auto fleet = std::ranges::find(own, ship.motion(), &Fleet::first);
    if (fleet == own.end()) fleet = own.emplace(fleet, ship.motion(), ship.period());
    for (Coord step = 0; step < ship.period(); ++step)
      fleet->second[step].include(ship.summary_at(ship.age_in(generation) + step));
  });
  std::vector<Cycle> fleets;
  for (std::vector<Fleet>& own : by_thread) {
    for (auto& [motion, phases] : own) fleets.emplace_back(std::move(phases), motion.shift);
  }
  fleets_ = std::move(fleets);
  summarised_at_ = generation;
}

Summary CoastingShips::summary(Generation generation) {
  Summary total;
  if (empty()) return total;
  if (fleets_.empty()) summarise_by_motion(generation);
  for (const Cycle& fleet : fleets_)
    total.include(fleet.summary_at(static_cast<Coord>(generation - summarised_at_)));
  return total;
}

}  // namespace tilelife::tiles
