// Which ships cannot be proved to stay alone for the next `span` generations.
#pragma once

#include <atomic>

#include "tiles/coasting/ship.hpp"
#include "tiles/store/group_store.hpp"

namespace tilelife::tiles {

// One for each ship.
using ShipFlags = std::vector<std::atomic<bool>>;

ShipFlags ships_near_each_other(ThreadPool& threads, std::span<const Ship> ships, Generation generation,
                                Coord span);
ShipFlags ships_near_tiles(ThreadPool& threads, std::span<const Ship> ships, Generation generation,
                           Coord span, const GroupStore& store);

}  // namespace tilelife::tiles
