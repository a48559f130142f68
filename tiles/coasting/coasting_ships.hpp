#pragma once

#include "tiles/coasting/collision_check.hpp"
#include "tiles/stepping/stepper.hpp"

namespace tilelife::tiles {

// The ships that are *coasting*: lifted out of the tiles, and not stepped. Only for the open plane.
//
// Until interval_end(), no coasting ship comes within two cells of another, or of any cell that the tiles
// could give rise to. So the pattern is just the tiles and the ships, each run alone. Whatever throws, each
// ship is left either whole in the tiles or whole here.
class CoastingShips {
 public:
  // A run goes in intervals of this many generations, and ships are lifted only between them.
  static constexpr Generation kInterval = 126;
  // A shorter run would not repay the lifting and landing.
  static constexpr Generation kShortestCoast = 6 * kInterval;

  // The map's rule must not change while any ship is coasting.
  CoastingShips(TileMap& map, const Stepper& stepper, Interrupt interrupt)
      : threads_(map.threads()),
        store_(map.store()),
        stepper_(stepper),
        rule_(map.rule()),
        interrupt_(interrupt) {}

  [[nodiscard]] bool empty() const { return ships_.empty(); }
  // What the ships would take if they landed.
  [[nodiscard]] std::size_t bytes() const { return ships_.size() * kBytesPerShip; }
  // How many intervals have been coasted, by all ships together.
  [[nodiscard]] std::uint64_t ship_intervals() const { return ship_intervals_; }

  // Lifts the ships that a search finds, if one is due, while half the memory would hold them landed.
  void lift(Generation generation, std::size_t memory_limit);
  // Lands the ships that might meet anything in the interval from `generation`.
  void begin_interval(Generation generation);
  void land_all(Generation generation);
  // The generation up to which the ships are known to stay alone.
  [[nodiscard]] Generation interval_end() const { return interval_end_; }
  // Drops the ships and makes a search due, to go with Stepper::clear.
  void clear();

  // The cells of all ships in a generation of the present interval.
  Summary summary(Generation generation);

 private:
  static constexpr std::size_t kBytesPerShip = GroupStore::kGroupBytes + 4 * sizeof(Tile);

  [[nodiscard]] std::uint64_t search_budget() const;
  bool stay_alone_for_long(Generation generation);
  bool take_from_tiles(const Patch& patch);
  void flip_in_tiles(const Patch& patch);
  void land(const ShipFlags& flags, Generation generation);
  void summarise_by_motion(Generation generation);

  ThreadPool& threads_;
  GroupStore& store_;
  const Stepper& stepper_;
  const Rule& rule_;
  Interrupt interrupt_;
  Generation interval_end_ = 0;
  Generation alone_until_ = 0;         // by a long proof
  std::uint64_t next_long_proof_ = 0;  // in ship intervals
  std::uint64_t intervals_between_long_proofs_ = 1;
  std::vector<Ship> ships_;
  std::uint64_t ship_intervals_ = 0;
  std::uint64_t next_search_ = 0;  // in the units of search_budget()
  std::vector<Cycle> fleets_;      // each sums up ships with one motion; empty when out of date
  Generation summarised_at_ = 0;
};

}  // namespace tilelife::tiles
