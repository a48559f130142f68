#pragma once

#include <vector>

#include "tiles/ship.hpp"
#include "tiles/store.hpp"

namespace tilelife::tiles {

// One thread's search for groups that hold nothing but ships. It only proposes: it may cut the cells
// into patches badly, or find one ship from two groups, and the fleet stays exact.
class alignas(64) Lookout {
 public:
  Lookout(const Store& store, int plane, const Rule& rule, Generation generation)
      : store_(store), plane_(plane), rule_(rule), generation_(generation) {}

  void search(const Group& group);

  [[nodiscard]] const std::vector<Ship>& ships() const { return ships_; }
  // What the search has cost, in the cell updates that a kernel would do in the same time.
  [[nodiscard]] std::uint64_t cost() const { return cost_; }

 private:
  bool search_tile(Point tile, TileRows rows);
  [[nodiscard]] std::optional<Patch> patch_around(Point cell) const;

  const Store& store_;
  int plane_;
  const Rule& rule_;
  Generation generation_;
  std::vector<Ship> ships_;
  std::vector<Box> claimed_;  // where the present group's ships are
  std::uint64_t cost_ = 0;
};

}  // namespace tilelife::tiles
