// The engine's vocabulary, as the driver uses it.
#pragma once

#include "tiles/geometry.hpp"

namespace tilelife::tiles {
class Universe;
}

namespace tilelife::driver {

using tiles::Box;
using tiles::Coord;
using tiles::for_each_bit;
using tiles::Generation;
using tiles::kTileSide;
using tiles::Point;
using tiles::Universe;
using tiles::Word;

}  // namespace tilelife::driver
