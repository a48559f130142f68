#pragma once

#include "tiles/model/geometry.hpp"

namespace tilelife::tiles {

// Finds a cluster in a bitmap one word wide: the cells that can be reached from `seed` in steps of at most
// kRange. `read(y)` gives a row of the bitmap. The cluster is written to `rows`, whose first and last it
// returns. `rows` is written up to 2 * kRange beyond those, and need not be cleared first.
template <Coord kRange, class Read>
std::pair<Coord, Coord> flood_fill(Point seed, const Read& read, Word* rows) {
  Coord top = seed.y;
  Coord bottom = seed.y;
  std::fill_n(rows + seed.y - 2 * kRange, 4 * kRange + 1, 0);
  rows[seed.y] = Word{1} << seed.x;
  for (Word added = 1; added != 0;) {
    added = 0;
    for (Coord y = top - kRange; y <= bottom + kRange; ++y) {
      Word near = rows[y];
#pragma GCC unroll 4
      for (Coord step = 1; step <= kRange; ++step) near |= rows[y - step] | rows[y + step];
#pragma GCC unroll 4
      for (Coord step = 1; step <= kRange; ++step) near = dilate(near);
      const Word found = near & read(y);
      added |= found ^ rows[y];
      rows[y] = found;
      top = found != 0 ? std::min(top, y) : top;
      bottom = found != 0 ? std::max(bottom, y) : bottom;
      for (Coord far = kRange + 1; far <= 2 * kRange; ++far) rows[top - far] = rows[bottom + far] = 0;
    }
  }
  return {top, bottom};
}

}  // namespace tilelife::tiles
