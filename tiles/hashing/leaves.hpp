// The cells of a square of kTileLevel, whose quarters are leaves.
#pragma once

#include "tiles/hashing/node_table.hpp"

namespace tilelife::tiles {

using FourLeaves = std::array<const Leaf*, 4>;

inline FourLeaves leaves_of(const NodeTable& table, const Quarters& square) {
  return {&table.leaf(square[0]), &table.leaf(square[1]), &table.leaf(square[2]), &table.leaf(square[3])};
}

inline TileRows rows_of(const FourLeaves& square) {
  TileRows rows;
  for (std::size_t south = 0; south < 2; ++south) {
    for (int y = 0; y < kernel::kLeafSide; ++y) {
      rows[south * kernel::kLeafSide + y] = row_of(*square[2 * south], y) | row_of(*square[2 * south + 1], y)
                                                                                << kernel::kLeafSide;
    }
  }
  return rows;
}

inline void copy_middle(const FourLeaves& square, Leaf& middle) {
  constexpr Word kWestHalves = 0x0000ffff0000ffff;
  constexpr std::size_t kHalf = kernel::kLeafWords / 2;
  for (std::size_t south = 0; south < 2; ++south) {
    const Word* west = square[2 * south]->data() + kHalf * (1 - south);
    const Word* east = square[2 * south + 1]->data() + kHalf * (1 - south);
    for (std::size_t i = 0; i < kHalf; ++i)
      middle[kHalf * south + i] = (west[i] >> 16 & kWestHalves) | (east[i] & kWestHalves) << 16;
  }
}

// Steps square_at(i) for each i below `count`, and writes its middle. That may write a few more.
template <class SquareAt>
void step_middles(const kernel::Kernel& kernel, const Programs& programs, int generations, std::size_t count,
                  const SquareAt& square_at, Leaf* middles) {
  kernel::LeafBundle bundle = {{programs[0], programs[1]}, generations};
  const auto lanes = static_cast<std::size_t>(kernel.lanes);
  for (std::size_t first = 0; first < count; first += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const FourLeaves square = square_at(std::min(first + lane, count - 1));
      for (int i = 0; i < 4; ++i) bundle.quarters[lane][i] = square[i]->data();
      bundle.middles[lane] = middles[first + lane].data();
    }
    kernel.step_leaves(bundle);
  }
}

// What the whole square becomes with nothing around it.
inline TileRows step_alone(const kernel::Kernel& kernel, const Programs& programs, const FourLeaves& square,
                           int generations) {
  static constexpr Leaf kBlankLeaf{};
  const auto leaf_at = [&](int x, int y) { return ((x | y) & ~1) == 0 ? square[2 * y + x] : &kBlankLeaf; };
  // Centred on the corners of its leaves.
  alignas(64) std::array<Leaf, 9> around;
  for (int i = 0; i < 9; ++i) {
    const int x = i % 3;
    const int y = i / 3;
    copy_middle({leaf_at(x - 1, y - 1), leaf_at(x, y - 1), leaf_at(x - 1, y), leaf_at(x, y)}, around[i]);
  }
  alignas(64) std::array<Leaf, kernel::kMaxLanes> after;
  const auto around_quarter = [&](std::size_t i) {
    const Leaf* first = &around[i + i / 2];
    return FourLeaves{first, first + 1, first + 3, first + 4};
  };
  step_middles(kernel, programs, generations, 4, around_quarter, after.data());
  return rows_of({after.data(), &after[1], &after[2], &after[3]});
}

}  // namespace tilelife::tiles
