// Counts, bounds and digests the generations of a band as they are made.
#pragma once

#include "kernel/band_row.hpp"
#include "kernel/digest.hpp"
#include "kernel/tally.hpp"

namespace tilelife::kernel {

template <class Isa>
class BandTallier {
  using V = typename Isa::Vector;
  static constexpr int kLanes = Isa::kLanes;
  // A generation's figures, and after them the OR of each column. The two rows are greatest distances from
  // beyond the other end, so that 0 means none yet.
  enum Figure { kPopulation, kDigest, kTop, kBottom, kColumns };

 public:
  // `room` is the part of the band's scratch that is for tallies.
  BandTallier(const Band& band, const BandPass& pass, V* room)
      : band_(band),
        pass_(pass),
        width_(band.columns + 2 * kStripRows),
        figures_(room),
        keys_(room + (pass.generations + 1) * width_),
        key_rows_(pass.generations + band_sweep_rows(band.columns)) {
    Word slots[kLanes];
    for (long lane = 0; lane < kLanes; ++lane) slots[lane] = static_cast<Word>(lane * band.rows);
    first_slots_ = Isa::load(slots);
    for (long i = 0; i < (pass.generations + 1) * width_; ++i) figures_[i] = Isa::opaque(zero());
  }

  // Takes the rows of vectors [first, end) as they are after so many generations of the pass.
  [[gnu::noinline]] void add(int generation, long first, long end) {
    V* figures = figures_ + generation * width_;
    BitCounter<V> counter;
    int strips = 0;
    long place = (band_.slip + generation + first) % (band_.rows * kLanes);
    for (long row = first; row < end; ++row, place = place + 1 == band_.rows * kLanes ? 0 : place + 1) {
      const V y = rows_at(place);
      const V wanted =
          ~is_negative(y - number(band_.first_tallied_row)) & is_negative(y - number(band_.end_tallied_row));
      const V* cells = band_row<V>(band_, row);
      V any = zero();
      for (long column = 0; column < band_.columns; column += kStripRows) {
        V counted[kStripRows];
#pragma GCC unroll 8
        for (int i = 0; i < kStripRows; ++i) {
          counted[i] = cells[column + i] & V(band_.tallied_columns[column + i].cells) & wanted;
          any = any | counted[i];
          figures[kColumns + column + i] = figures[kColumns + column + i] | counted[i];
        }
        counter.add_strip(counted);
        if (++strips < BitCounter<V>::kMostStrips) continue;
        figures[kPopulation] = figures[kPopulation] + counter.total();
        counter = {};
        strips = 0;
      }
      keep_greater(figures[kTop], Isa::where_any(any, number(band_.end_tallied_row) - y));
      keep_greater(figures[kBottom], Isa::where_any(any, y + number(1)));
      if (pass_.digested) figures[kDigest] = figures[kDigest] + (digest(cells, generation + row) & wanted);
    }
    figures[kPopulation] = figures[kPopulation] + counter.total();
  }

  void finish(int generation, BandTally& tally) const {
    const V* figures = figures_ + generation * width_;
    const auto sum = [](Word a, Word b) { return a + b; };
    const auto greater = [](Word a, Word b) { return a > b ? a : b; };
    tally = {.population = fold(figures[kPopulation], sum),
             .digest = fold(figures[kDigest], sum),
             .left = band_.right,
             .top = band_.end_tallied_row - static_cast<long>(fold(figures[kTop], greater)),
             .right = band_.left,
             .bottom = static_cast<long>(fold(figures[kBottom], greater)) - 1};
    for (long column = 0; column < band_.columns; ++column) {
      const Word cells = fold(figures[kColumns + column], [](Word a, Word b) { return a | b; });
      if (cells == 0) continue;
      const long first = __builtin_ctzll(cells) * band_.columns + column;
      const long last = (kWordBits - 1 - __builtin_clzll(cells)) * band_.columns + column;
      if (first < tally.left) tally.left = first;
      if (last > tally.right) tally.right = last;
    }
  }

 private:
  static V zero() { return V(Word{0}); }
  static V number(long value) { return V(static_cast<Word>(value)); }
  static V is_negative(const V& value) { return zero() - (value >> (kWordBits - 1)); }
  static void keep_greater(V& kept, const V& other) { kept = select(is_negative(kept - other), other, kept); }

  template <class Combine>
  static Word fold(const V& vector, const Combine& combine) {
    Word lanes[kLanes];
    Isa::store(lanes, vector);
    for (int lane = 1; lane < kLanes; ++lane) lanes[0] = combine(lanes[0], lanes[lane]);
    return lanes[0];
  }

  // The rows in a row of vectors whose first lane has this one.
  [[nodiscard, gnu::always_inline]] V rows_at(long first) const {
    const V beyond = first_slots_ + number(first - band_.rows * kLanes);
    return beyond + (is_negative(beyond) & number(band_.rows * kLanes));
  }

  // A row's keys serve for all the generations, in each of which it has the same `place`: the number of its
  // row of vectors plus the generation.
  [[gnu::always_inline]] const V* keys_at(long place) {
    while (keyed_ < place) {
      const V y = rows_at((band_.slip + ++keyed_) % (band_.rows * kLanes)) + V(band_.y_of_first_row);
      V* keys = keys_ + keyed_ % key_rows_ * width_;
      for (long i = 0; i < band_.columns; ++i) keys[i] = mix_lanes<Isa>(V(band_.tallied_columns[i].key) ^ y);
    }
    return keys_ + place % key_rows_ * width_;
  }

  [[gnu::always_inline]] V digest(const V* cells, long place) {
    const V* keys = keys_at(place);
    V* words = reinterpret_cast<V*>(band_.scratch);
    columns_to_words(cells, words, words + band_.columns, band_.columns);
    V sum = zero();
    for (long i = 0; i < band_.columns; ++i)
      sum = sum + digest_lanes<Isa>(keys[i], words[i] & V(band_.tallied_columns[i].word));
    return sum;
  }

  V first_slots_;
  const Band& band_;
  const BandPass& pass_;
  long width_;
  V* figures_;
  V* keys_;
  long key_rows_;
  long keyed_ = 0;
};

}  // namespace tilelife::kernel
