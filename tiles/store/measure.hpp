// Population, bounds and digest, remembered per tile and per buffer so that sleepers cost nothing.
#pragma once

#include "kernel/kernel.hpp"
#include "tiles/store/group.hpp"
#include "tiles/threads/platform.hpp"

namespace tilelife::tiles {

// Roughly, for each tile of both buffers.
inline constexpr Nanoseconds kTimeToTallyTile = 10ns;

const Summary& summarise(const kernel::Kernel& kernel, const Group& group, int buffer);

// Adds the cells of each buffer that are not in the blocks marked in `skipped`.
void add_summaries_except(const kernel::Kernel& kernel, const Group& group, const ChangeBoard& skipped,
                          std::array<Tally, 2>& by_buffer);

Summary summarise_rows(const kernel::Kernel& kernel, Point tile, const TileRows& rows);

// The wrapping sum of mix(mix(mix(x / 64) ^ y) ^ word) over the row words that are not zero. Users
// store digests, so this must never change.
std::uint64_t digest_square(Point corner, const TileRows& rows);
std::uint64_t digest(const Group& group, int buffer, Word tiles = ~Word{0});

}  // namespace tilelife::tiles
