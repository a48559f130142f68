// The selectors of program.hpp. cell(dx, dy) gives the neighbourhood, and put(slot, value) takes each.
#pragma once

#include "kernel/gate.hpp"
#include "kernel/program.hpp"

namespace tilelife::kernel {

// The binary digits of the number of neighbours, which is all that most rules ask. The sums run north to
// south, so the compiler shares them between neighbourhoods that lie side by side.
template <class Cell, class Put>
[[gnu::always_inline]] inline void count_features(const Cell& cell, const Put& put) {
  const auto ones = [&](int x) __attribute__((always_inline)) {
    return parity(cell(x, -1), cell(x, 1), cell(x, 0));
  };
  const auto twos = [&](int x) __attribute__((always_inline)) {
    return majority(cell(x, -1), cell(x, 1), cell(x, 0));
  };
  const auto middle_ones = cell(0, -1) ^ cell(0, 1);
  const auto middle_twos = cell(0, -1) & cell(0, 1);
  const auto carry = majority(ones(-1), ones(1), middle_ones);
  const auto odd_twos = parity(twos(-1), twos(1), middle_twos);
  const auto fours = majority(twos(-1), twos(1), middle_twos);
  put(kFirstCountSlot, parity(ones(-1), ones(1), middle_ones));
  put(kFirstCountSlot + 1, odd_twos ^ carry);
  put(kFirstCountSlot + 2, fours ^ (odd_twos & carry));
  put(kFirstCountSlot + 3, fours & (odd_twos & carry));
}

// More that no rotation or reflection changes. An isotropic rule is a far smaller function of these and
// the count than of the cells.
template <class Cell, class Put>
[[gnu::always_inline]] inline void shape_features(const Cell& cell, const Put& put) {
  using V = decltype(cell(0, 0));
  const V nw = cell(-1, -1), n = cell(0, -1), ne = cell(1, -1), w = cell(-1, 0), e = cell(1, 0),
          sw = cell(-1, 1), s = cell(0, 1), se = cell(1, 1);

  // The shapes of the edges and of the corners, each by itself.
  put(kFirstShapeSlot, (n ^ s) ^ (w ^ e));
  put(kFirstShapeSlot + 1, (n ^ s) | (w ^ e));
  put(kFirstShapeSlot + 2, (n & s) | (w & e));
  put(kFirstShapeSlot + 3, (nw ^ se) | (ne ^ sw));

  // How the two shapes are turned to each other: live corners between two live edges, or beside one.
  put(kFirstShapeSlot + 4, (n & ((nw & w) | (ne & e))) | (s & ((sw & w) | (se & e))));
  const V nw_beside = nw & (n ^ w), ne_beside = ne & (n ^ e);
  const V sw_beside = sw & (s ^ w), se_beside = se & (s ^ e);
  put(kFirstShapeSlot + 5, nw_beside ^ ne_beside ^ sw_beside ^ se_beside);
  put(kFirstShapeSlot + 6, nw_beside | ne_beside | sw_beside | se_beside);
}

// The neighbours themselves, in reading order.
template <class Cell, class Put>
[[gnu::always_inline]] inline void neighbour_features(const Cell& cell, const Put& put) {
#pragma GCC unroll 8
  for (int number = 0; number < 8; ++number) {
    const int place = number < 4 ? number : number + 1;
    put(kFirstNeighbourSlot + number, cell(place % 3 - 1, place / 3 - 1));
  }
}

}  // namespace tilelife::kernel
