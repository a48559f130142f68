#pragma once

#include <vector>

#include "tiles/coasting/ship.hpp"
#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {

// One thread's search for groups that hold nothing but ships. It only proposes: it may cut the cells
// into patches badly, or find one ship from two groups, and coasting stays exact.
class alignas(64) ShipFinder {
 public:
  ShipFinder(const GroupStore& store, int buffer, const Rule& rule, Generation generation)
      : store_(store), buffer_(buffer), rule_(rule), generation_(generation) {}

  void search(const Group& group);

  [[nodiscard]] const std::vector<Ship>& ships() const { return ships_; }
  // What the search has cost, in the cell updates that a kernel would do in the same time.
  [[nodiscard]] std::uint64_t cost() const { return cost_; }

 private:
  bool search_tile(Point tile, TileRows rows);
  [[nodiscard]] std::optional<Patch> patch_around(Point cell) const;

  const GroupStore& store_;
  int buffer_;
  const Rule& rule_;
  Generation generation_;
  std::vector<Ship> ships_;
  std::vector<Box> claimed_;  // where the present group's ships are
  std::uint64_t cost_ = 0;
};

}  // namespace tilelife::tiles
