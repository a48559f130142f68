#pragma once

#include "tiles/coasting/ship.hpp"
#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {

// What one thread's search has come to.
struct alignas(64) FoundShips {
  std::vector<Ship> ships;
  std::uint64_t cost = 0;  // in the cell updates that a kernel would do in the same time
};

// Adds the ships of a group, if it holds nothing else. This only proposes: it may cut the cells into patches
// badly, or find one ship from two groups, and coasting stays exact.
void find_ships(const GroupStore& store, const Group& group, const Rule& rule, Generation generation,
                FoundShips& found);

}  // namespace tilelife::tiles
