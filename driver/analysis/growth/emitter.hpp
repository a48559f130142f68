// A gun, puffer or rake in a pattern at one generation, with what it has emitted so far.
#pragma once

#include "driver/analysis/census/shape_cache.hpp"

namespace tilelife::driver {

// The copies of an object that a source makes, one in each period.
struct Stream {
  Piece next;  // the copy that is to be number 0 a period from now, as it will then be
  Motion source;
  Coord length = 0;

  // As it is now. Older copies have higher numbers.
  [[nodiscard]] Piece copy(Coord number) const {
    return {next.shape, next.origin - source.shift * (number + 1), -number * source.period};
  }
  [[nodiscard]] CellList cells_of(Coord number) const { return copy(number).cells_at(0); }
};

// A source, as the cycle of its first period when run alone, and its streams.
struct Emitter : tiles::Cycle {
  std::vector<Stream> streams;

  [[nodiscard]] GrowthSource describe(ShapeCache& shapes) const;
};

// Whether the emitters, all that they ever emit, and the other pieces are sure to leave one another alone.
// All were seen to do so for `seen_for` generations. Those pieces are not held against each other.
bool have_clear_paths(std::span<const Emitter> emitters, std::span<const Piece> others, Coord seen_for);

}  // namespace tilelife::driver
