// Steps a band. make_kernel.hpp says what `Isa` supplies.
//
// A few rows at a time go through all the generations, each generation two rows behind the one before, so
// that they are fetched only once. A row needs only rows below it, since the picture slips upward; and the
// last need the next lane's first, which are put by for each generation before they are overwritten.
#pragma once

#include "kernel/band_tallier.hpp"
#include "kernel/sweeps.hpp"

namespace tilelife::kernel {

template <class Isa>
class BandStepper {
  using V = typename Isa::Vector;
  static constexpr int kLanes = Isa::kLanes;

 public:
  BandStepper(Band& band, const BandPass& pass)
      : closer_(band),
        band_(band),
        pass_(pass),
        stride_(band_stride(band.columns)),
        first_rows_(reinterpret_cast<V*>(band.scratch) + band_scratch_vectors(band.columns, 0, false)) {}

  void run() {
    if (pass_.tallies == nullptr) {
      sweep_all([](int, long, long) {});
    } else {
      BandTallier<Isa> tallier(band_, pass_,
                               reinterpret_cast<V*>(band_.scratch) +
                                   band_scratch_vectors(band_.columns, pass_.generations, false));
      sweep_all([&](int generation, long first, long end) { tallier.add(generation, first, end); });
      for (int i = 0; i < pass_.generations; ++i) tallier.finish(i + 1, pass_.tallies[i]);
      if (pass_.generations == 0) {
        tallier.add(0, 0, band_.rows);
        tallier.finish(0, pass_.tallies[0]);
      }
    }
    band_.slip = (band_.slip + pass_.generations) % (band_.rows * kLanes);
  }

 private:
  template <class OnRows>
  [[gnu::always_inline]] void sweep_all(const OnRows& on_rows) {
    find_dead_rows();
    // A short band would be in use from end to end at any rate. Digests have keys for only a few rows at a
    // time.
    const bool is_swept_whole = band_.rows <= 4 * pass_.generations + 8 && !pass_.digested;
    const long rows = is_swept_whole ? band_.rows + 2 * pass_.generations : band_sweep_rows(band_.columns);
    for (long front = 0; front - 2 * (pass_.generations - 1) < band_.rows; front += rows) {
      for (int step = 0; step < pass_.generations; ++step) {
        const long first = front > 2 * step ? front - 2 * step : 0;
        const long end = front + rows - 2 * step < band_.rows ? front + rows - 2 * step : band_.rows;
        if (first >= end) continue;
        advance(step, first, end);
        on_rows(step + 1, first, end);
      }
    }
  }

  [[gnu::noinline]] void advance(int step, long first, long end) {
    V* cells = band_row<V>(band_, 0) - 1;
    const long stride = stride_;
    V* beyond = cells + band_.rows * stride;
    V* first_rows = end - first == band_.rows ? beyond : first_rows_ + 2 * step * stride;
    for (long i = 0; first == 0 && i < 2 * stride; ++i) first_rows[i] = Isa::from_next_lane(cells[i]);
    for (long i = 0, count = end == band_.rows && first != 0 ? 2 * stride : 0; i < count; ++i)
      beyond[i] = Isa::opaque(first_rows[i]);

    V* row = cells + 1 + first * stride;
    sweep_rows(*pass_.programs[step & 1], row, stride, band_.columns, end - first);
    const RowCloser<V> closer = closer_;
    for (const V* stop = row + (end - first) * stride; row != stop; row += stride) closer.close(row);

    for (const DeadRow& dead : dead_[step]) {
      if (dead.row < first || dead.row >= end) continue;
      Word* words = band_.cells + dead.row * stride * kLanes + dead.lane;
      for (long i = 0; i < stride; ++i) words[i * kLanes] = 0;
    }
  }

  void find_dead_rows() {
    for (int i = 0; i < 2; ++i) {
      const long slot = band_.dead_rows[i] - band_.slip + band_.rows * kLanes;
      DeadRow dead = {-1, 0};
      if (band_.dead_rows[i] >= 0) dead = {slot % band_.rows, slot / band_.rows % kLanes};
      for (int step = 0; step < pass_.generations; ++step) {
        if (dead.row == 0) dead = {band_.rows, (dead.lane + kLanes - 1) % kLanes};
        --dead.row;
        dead_[step][i] = dead;
      }
    }
  }

  struct DeadRow {
    long row;
    long lane;
  };

  RowCloser<V> closer_;
  Band& band_;
  const BandPass& pass_;
  long stride_;
  V* first_rows_;
  DeadRow dead_[kMaxBandGenerations][2];  // after each generation
};

}  // namespace tilelife::kernel
