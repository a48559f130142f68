#pragma once

#include "kernel/gate.hpp"
#include "kernel/program.hpp"

namespace tilelife::kernel {

// Facts about the eight neighbours that no rotation or reflection changes. An isotropic rule is a far
// smaller function of these than of the cells. cell(dx, dy) gives those, and put(slot, value) takes these.
// `turns` has a bit for each of the last three that is wanted.
template <class Cell, class Put>
[[gnu::always_inline]] inline void find_features(const Cell& cell, unsigned turns, const Put& put) {
  using V = decltype(cell(0, 0));
  const V nw = cell(-1, -1), n = cell(0, -1), ne = cell(1, -1), w = cell(-1, 0), e = cell(1, 0),
          sw = cell(-1, 1), s = cell(0, 1), se = cell(1, 1);

  // How the edges and the corners are turned to each other: a live corner between two live edges, an odd
  // number of full sides, and a live corner beside just one live edge.
  if ((turns & 1U) != 0) put(kFirstTurnSlot, (n & ((nw & w) | (ne & e))) | (s & ((sw & w) | (se & e))));
  if ((turns & 2U) != 0) put(kFirstTurnSlot + 1, (nw & ((n & ne) ^ (w & sw))) ^ (se & ((s & sw) ^ (e & ne))));
  if ((turns & 4U) != 0)
    put(kFirstTurnSlot + 2, (nw & (n ^ w)) | (ne & (n ^ e)) | (sw & (s ^ w)) | (se & (s ^ e)));

  // The shapes of the edges and of the corners, each by itself.
  const V edges_odd = (n ^ s) ^ (w ^ e);
  put(kFirstFeatureSlot + 3, edges_odd);
  put(kFirstFeatureSlot + 4, (n ^ s) | (w ^ e));
  put(kFirstFeatureSlot + 5, (n & s) | (w & e));
  const V edge_twos = ((n ^ s) & (w ^ e)) ^ (n & s) ^ (w & e);
  const V edge_fours = (n & s) & (w & e);
  put(kFirstFeatureSlot + 6, (nw ^ se) | (ne ^ sw));
  const V corners_odd = (nw ^ se) ^ (ne ^ sw);
  const V corner_twos = ((nw ^ se) & (ne ^ sw)) ^ (nw & se) ^ (ne & sw);
  const V corner_fours = (nw & se) & (ne & sw);

  // The ones, twos and fours of their number. The shapes tell eight from none.
  const V carry = edges_odd & corners_odd;
  put(kFirstFeatureSlot, edges_odd ^ corners_odd);
  put(kFirstFeatureSlot + 1, parity(edge_twos, corner_twos, carry));
  put(kFirstFeatureSlot + 2, parity(edge_fours, corner_fours, majority(edge_twos, corner_twos, carry)));
}

}  // namespace tilelife::kernel
