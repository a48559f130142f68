#pragma once

#include "driver/support/types.hpp"

namespace tilelife::driver {

// A run that falls short, for want of memory or coordinates, must not be taken for a result.
inline void advance_or_throw(Engine& engine, Generation generations, const tiles::Observer& observer = {}) {
  if (engine.advance(generations, observer) != tiles::Stop::kArrived) throw tiles::MemoryLimitError();
}

// Brings the engine from a snapshot to a later generation.
inline void replay(const Pattern& earlier, Engine& engine, Generation generation) {
  engine.load(earlier);
  advance_or_throw(engine, generation - earlier->generation());
}

// Whether `now` holds just the cells of `earlier`, moved by `shift`.
inline bool is_moved_copy(const CellSource& now, const CellSource& earlier, Point shift) {
  const auto is_within = [](Word cells, Word live) { return (cells & ~live) == 0; };
  const auto lives_on = [&](const TileView& view) {
    return std::ranges::all_of(
        tiles::split_among_tiles(tiles::tile_box(view.tile).corner() + shift, *view.rows),
        [&](const auto& part) { return std::ranges::equal(part.second, now.tile(part.first), is_within); });
  };
  return now.summary().population == earlier.summary().population &&
         std::ranges::all_of(earlier.tiles(), lives_on);
}

}  // namespace tilelife::driver
