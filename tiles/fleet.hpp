#pragma once

#include "tiles/stepper.hpp"
#include "tiles/traffic.hpp"

namespace tilelife::tiles {

// The ships that are *coasting*: lifted out of the tiles, and not stepped, for as long as nothing
// can reach them. docs/internals.md says why that is exact. Only for the open plane. Whatever
// throws, each ship is left either whole in the tiles or whole in the fleet.
class Fleet {
 public:
  // A run goes in legs of this many generations, and the fleet changes only between them.
  static constexpr Generation kLeg = 126;
  // A shorter run would not repay the lifting and landing.
  static constexpr Generation kShortestVoyage = 6 * kLeg;

  // `rule` must not change while any ship is coasting.
  Fleet(Team& team, Store& store, Stepper& stepper, const Rule& rule, Interrupt interrupt)
      : team_(team), store_(store), stepper_(stepper), rule_(rule), interrupt_(interrupt) {}

  [[nodiscard]] bool empty() const { return ships_.empty(); }
  // What the ships would take if they landed.
  [[nodiscard]] std::size_t bytes() const { return ships_.size() * kBytesPerShip; }
  // How many legs have been coasted, by all ships together.
  [[nodiscard]] std::uint64_t ship_legs() const { return ship_legs_; }

  // Lifts the ships that a search finds, if one is due, while half the memory would hold them landed.
  void lift(Generation generation, std::size_t memory_limit);
  // Lands the ships that might meet anything in the leg from `generation`.
  void begin_leg(Generation generation);
  void land_all(Generation generation);
  // The generation up to which the ships are known to stay alone.
  [[nodiscard]] Generation leg_end() const { return leg_end_; }
  // Drops the ships and makes a search due, to go with Stepper::clear.
  void clear();

  // The cells of all ships in a generation of the present leg.
  Summary summary(Generation generation);

 private:
  static constexpr std::size_t kBytesPerShip = Store::kGroupBytes + 4 * sizeof(Tile);

  // Ships on one course, summarised together for each generation of one period.
  struct Squadron {
    Course course;
    std::vector<Summary> phases;
  };

  [[nodiscard]] std::uint64_t earnings() const;
  bool take_from_tiles(const Patch& patch);
  void flip_in_tiles(const Patch& patch);
  void land(const std::vector<std::size_t>& numbers, Generation generation);
  void form_squadrons(Generation generation);

  Team& team_;
  Store& store_;
  Stepper& stepper_;
  const Rule& rule_;
  Interrupt interrupt_;
  Generation leg_end_ = 0;
  std::vector<Ship> ships_;
  std::uint64_t ship_legs_ = 0;
  std::uint64_t next_search_ = 0;                 // in the units of earnings()
  std::vector<std::vector<Squadron>> squadrons_;  // by member; empty when out of date
  Generation squadrons_formed_ = 0;
};

}  // namespace tilelife::tiles
