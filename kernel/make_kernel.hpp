// Turns an Isa into a Kernel. The steppers are written once, and an Isa supplies:
//   Vector, kLanes          the word type and how many 64-bit lanes it has
//   load, store             between a vector and consecutive words
//   any                     whether a vector holds a set bit
//   where_any               a second vector, in just those lanes where the first holds a set bit
//   occupied_bytes          a bit for each byte of a vector that is not zero
//   transpose               of a square of kLanes vectors
//   from_next_lane          a vector with each lane's word taken from the next, and the last from the first
//   multiply_halves         the products of the low 32 bits of each lane
//   opaque                  the same vector, hidden from the optimiser
// Each Isa is declared in an anonymous namespace, which keeps this code private to its object file.
#pragma once

#include "kernel/arena_stepper.hpp"
#include "kernel/band_stepper.hpp"
#include "kernel/kernel.hpp"
#include "kernel/leaf_stepper.hpp"
#include "kernel/load_tests.hpp"
#include "kernel/stack_stepper.hpp"
#include "kernel/window_stepper.hpp"

namespace tilelife::kernel {

template <class Isa>
TileTally tally_tile(const Word* rows, const Word* columns_by_strip) {
  using V = typename Isa::Vector;
  constexpr int kLanes = Isa::kLanes;
  Word lane_bits[kLanes];
  for (int lane = 0; lane < kLanes; ++lane) lane_bits[lane] = Word{1} << lane;
  V row_bits = Isa::load(lane_bits);
  V columns(Word{0});
  V live_rows(Word{0});
  BitCounter<V> counter;
  for (int top = 0; top < kWordBits; top += kStripRows * kLanes) {
    V vectors[kStripRows];
#pragma GCC unroll 8
    for (int i = 0; i < kStripRows; ++i) {
      const int row = top + i * kLanes;
      vectors[i] = Isa::load(rows + row) & V(columns_by_strip[row / kStripRows]);
      columns = columns | vectors[i];
      live_rows = live_rows | Isa::where_any(vectors[i], row_bits);
      row_bits = row_bits << kLanes;
    }
    counter.add_strip(vectors);
  }
  Word lanes[3][kLanes];
  Isa::store(lanes[0], columns);
  Isa::store(lanes[1], live_rows);
  Isa::store(lanes[2], counter.total());
  TileTally tally{};
  for (int lane = 0; lane < kLanes; ++lane) {
    tally.columns |= lanes[0][lane];
    tally.rows |= lanes[1][lane];
    tally.population += static_cast<int>(lanes[2][lane]);
  }
  return tally;
}

template <class Isa>
constexpr Kernel make_kernel(const char* name) {
  return {name,
          Isa::kLanes,
          Gates<typename Isa::Vector>::kOperationsForLife,
          [](WindowBundle& bundle) { WindowStepper<Isa>(bundle).step(); },
          [](WindowBundle& bundle) { WindowStepper<Isa>(bundle).store(); },
          [](Band& band, const BandPass& pass) { BandStepper<Isa>(band, pass).run(); },
          &read_band_row<Isa>,
          &write_band_row<Isa>,
          &read_band_side<Isa>,
          &write_band_side<Isa>,
          &step_leaves<Isa>,
          &step_arena<Isa>,
          StackStepper<Isa>::functions(),
          &tally_tile<Isa>,
          &probe<Isa>,
          &probe_circuit<Isa>,
          &stream<Isa>,
          &step_parity<Isa>};
}

}  // namespace tilelife::kernel
