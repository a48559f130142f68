#pragma once

#include "kernel/program.hpp"

namespace tilelife::kernel {

// Features of a 3x3 neighbourhood that no rotation or reflection changes. An isotropic rule is a far
// smaller function of these than of the cells. cell(i) gives them in reading order, and
// put(i, value) takes each feature.
template <class Cell, class Put>
[[gnu::always_inline]] inline void neighbourhood_features(const Cell& cell, const Put& put) {
  using V = decltype(cell(0));
  const V nw = cell(0), n = cell(1), ne = cell(2), w = cell(3), e = cell(5), sw = cell(6), s = cell(7),
          se = cell(8);

  // Sum opposite cells in pairs, then the edges and the corners, then all eight modulo 8.
  const V ns_odd = n ^ s, ns_both = n & s, we_odd = w ^ e, we_both = w & e;
  const V fall_odd = nw ^ se, fall_both = nw & se, rise_odd = ne ^ sw, rise_both = ne & sw;
  const V edge_ones = ns_odd ^ we_odd, edge_twos = ns_both ^ we_both ^ (ns_odd & we_odd);
  const V corner_ones = fall_odd ^ rise_odd, corner_twos = fall_both ^ rise_both ^ (fall_odd & rise_odd);
  const V carry = edge_ones & corner_ones, twos_odd = edge_twos ^ corner_twos;
  put(0, edge_ones ^ corner_ones);
  put(1, twos_odd ^ carry);
  put(2, (ns_both & we_both) ^ (fall_both & rise_both) ^ (edge_twos & corner_twos) ^ (twos_odd & carry));

  // The shapes of the edges and of the corners, each by itself.
  put(3, edge_ones);
  put(4, ns_odd | we_odd);
  put(5, ns_both | we_both);
  put(6, fall_odd | rise_odd);

  // How the two shapes are turned to each other: live corners beside one live edge, or between two.
  const V nw_beside = nw & (n ^ w), ne_beside = ne & (n ^ e);
  const V sw_beside = sw & (s ^ w), se_beside = se & (s ^ e);
  put(7, nw_beside ^ ne_beside ^ sw_beside ^ se_beside);
  put(8, nw_beside | ne_beside | sw_beside | se_beside);
  put(9, (n & ((nw & w) | (ne & e))) | (s & ((sw & w) | (se & e))));
}

}  // namespace tilelife::kernel
