// Steps a batch of windows. This is the whole kernel, written once. `Isa` supplies:
//   Vector, kLanes          the word type and how many 64-bit lanes it has
//   load, store             between a vector and consecutive words
//   any                     whether a vector holds a set bit
//   is_zero                 all ones in each lane that is zero
//   transpose               of a square of kLanes vectors
// Each Isa is declared in an anonymous namespace, which keeps this code private to its object file.
#pragma once

#include "kernel/batch.hpp"
#include "kernel/counting_logic.hpp"
#include "kernel/general_logic.hpp"
#include "kernel/tally.hpp"

namespace tilelife::kernel {

template <class Isa>
class BatchStepper {
  using V = typename Isa::Vector;
  static constexpr int kLanes = Isa::kLanes;

 public:
  explicit BatchStepper(Batch& batch)
      : batch_(batch), target_end_(kHalo + batch.strips * kStripRows), window_end_(target_end_ + kHalo) {}

  // Generation 0 stays in `start`, and the last three meet in `two_back` and `latest`, so that the
  // step can be compared with both things that a sleeping cell would repeat.
  void step() {
    const int last = batch_.generations;
    gather(&Lane::sources, batch_.strips + 2, start());
    find_live_rows();
    if (batch_.clipped) fill_area_rows(grid_mask(), [](const Lane& lane) { return lane.grid; });
    if (batch_.tallied) fill_area_rows(target_mask(), [](const Lane& lane) { return lane.target; });
    for (int strip = 0; strip < batch_.strips; ++strip) Isa::store(batch_.changed[strip], zero());

    if (last == 1) gather(&Lane::earlier, batch_.strips, two_back() + kHalo);
    const V* from = start();
    for (int generation = 1; generation <= last; ++generation) {
      V* to = generation < last - 1 ? two_back() : latest();
      if (to != from) clear_rows_not_reached(to, generation);
      sweep(from, to, generation);
      if (generation == last - 1) note_changes(to, start());
      if (batch_.tallied) tally(to, batch_.tallies[generation - 1]);
      from = to;
    }
    if (batch_.clipped) keep_grid(latest());
    note_changes(latest(), two_back());
    note_live_strips();
  }

  void store() {
    V rows[kLanes];
    for (int strip = 0; strip < batch_.strips; ++strip) {
#pragma GCC unroll 8
      for (int row = 0; row < kStripRows; row += kLanes) {
#pragma GCC unroll 8
        for (int i = 0; i < kLanes; ++i) rows[i] = latest()[kHalo + strip * kStripRows + row + i];
        Isa::transpose(rows);
#pragma GCC unroll 8
        for (int i = 0; i < kLanes; ++i) store_rows(batch_.lanes[i], strip, row, rows[i]);
      }
    }
  }

 private:
  static V zero() { return V(Word{0}); }
  static int east_shift(const Lane& lane) { return -lane.shift & (kWordBits - 1); }

  V* buffer(int index) { return reinterpret_cast<V*>(batch_.scratch[index]); }
  V* start() { return buffer(0); }
  V* two_back() { return buffer(1); }
  V* latest() { return buffer(2); }
  V* grid_mask() { return buffer(3); }
  V* target_mask() { return buffer(4); }

  template <class Sources>
  void gather(Sources Lane::*sources, int strips, V* to) {
    V rows[kLanes];
    for (int strip = 0; strip < strips; ++strip) {
#pragma GCC unroll 8
      for (int row = 0; row < kStripRows; row += kLanes) {
#pragma GCC unroll 8
        for (int i = 0; i < kLanes; ++i) {
          const Lane& lane = batch_.lanes[i];
          const StripSource& source = (lane.*sources)[strip];
          rows[i] = (Isa::load(source.west + row) >> lane.shift) | (Isa::load(source.east + row) << east_shift(lane));
        }
        Isa::transpose(rows);
#pragma GCC unroll 8
        for (int i = 0; i < kLanes; ++i) to[strip * kStripRows + row + i] = rows[i];
      }
    }
  }

  [[gnu::always_inline]] static void store_rows(const Lane& lane, int strip, int row, const V& rows) {
    const V columns(lane.target.columns);
    const V cells = rows & columns;
    Word* west = lane.sinks[strip].west + row;
    Word* east = lane.sinks[strip].east + row;
    Isa::store(west, (Isa::load(west) & ~(columns << lane.shift)) | (cells << lane.shift));
    Isa::store(east, (Isa::load(east) & ~(columns >> east_shift(lane))) | (cells >> east_shift(lane)));
  }

  void find_live_rows() {
    first_live_ = 0;
    end_live_ = window_end_;
    const V* rows = start();
    while (first_live_ < end_live_ && !Isa::any(rows[first_live_] | rows[first_live_ + 1])) first_live_ += 2;
    while (first_live_ < end_live_ && !Isa::any(rows[end_live_ - 1] | rows[end_live_ - 2])) end_live_ -= 2;
  }

  // A generation computes only the rows that life can have spread to and that can still reach the target.
  [[nodiscard]] int first_row(int generation) const {
    const int needed = kHalo - (batch_.generations - generation);
    return first_live_ - generation > needed ? first_live_ - generation : needed;
  }
  [[nodiscard]] int end_row(int generation) const {
    const int needed = target_end_ + (batch_.generations - generation);
    return end_live_ + generation < needed ? end_live_ + generation : needed;
  }

  void clear_rows_not_reached(V* rows, int generation) {
    const int margin = batch_.generations - generation;
    for (int row = kHalo - margin, end = first_row(generation); row < end && row < window_end_; ++row) rows[row] = zero();
    for (int row = end_row(generation); row < target_end_ + margin; ++row) rows[row] = zero();
  }

  void sweep(const V* from, V* to, int generation) {
    const Program& program = *batch_.programs[(generation - 1) & 1];
    const int first = first_row(generation);
    const int end = end_row(generation);
    if (first >= end) return;
    switch (program.logic) {
      case Logic::kConway:
        sweep_counting<ConwayLogic<V>>(program, from, to, first, end);
        break;
      case Logic::kTotalistic:
        sweep_counting<TotalisticLogic<V>>(program, from, to, first, end);
        break;
      case Logic::kGeneral:
        sweep_general(program, from, to, first, end);
        break;
    }
    if (batch_.clipped && batch_.walled) keep_grid(to);
  }

  // For each row of the window, the columns of each lane that lie in its area.
  template <class AreaOf>
  void fill_area_rows(V* masks, AreaOf area_of) {
    Word columns[kLanes];
    Word before_first[kLanes];
    Word end[kLanes];
    for (int i = 0; i < kLanes; ++i) {
      const Area area = area_of(batch_.lanes[i]);
      columns[i] = area.columns;
      before_first[i] = static_cast<Word>(area.first_row - 1);
      end[i] = static_cast<Word>(area.end_row);
    }
    V row_number = zero();
    for (int row = 0; row < window_end_; ++row, row_number = row_number + V(Word{1})) {
      const V both_negative = (Isa::load(before_first) - row_number) & (row_number - Isa::load(end));
      masks[row] = Isa::load(columns) & (zero() - (both_negative >> (kWordBits - 1)));
    }
  }

  void keep_grid(V* rows) {
    for (int row = 0; row < window_end_; ++row) rows[row] = rows[row] & grid_mask()[row];
  }

  // For each target strip, passes `use` the OR of `value` over its rows.
  template <class Value, class Use>
  [[gnu::always_inline]] void or_strips(Value value, Use use) {
    for (int strip = 0, strips = batch_.strips; strip < strips; ++strip) {
      const long top = kHalo + strip * kStripRows;
      V sum = value(top);
#pragma GCC unroll 8
      for (int row = 1; row < kStripRows; ++row) sum = sum | value(top + row);
      use(strip, sum);
    }
  }

  void note_changes(const V* now, const V* before) {
    const auto add = [this](int strip, const V& changes) {
      Isa::store(batch_.changed[strip], Isa::load(batch_.changed[strip]) | changes);
    };
    if (batch_.clipped) {
      or_strips([=, grid = grid_mask()](long row) { return (now[row] ^ before[row]) & grid[row]; }, add);
    } else {
      or_strips([=](long row) { return now[row] ^ before[row]; }, add);
    }
  }

  void note_live_strips() {
    or_strips([rows = latest()](long row) { return rows[row]; },
              [this](int strip, const V& live) { Isa::store(batch_.live[strip], live); });
  }

  void tally(const V* rows, LaneTallies& tallies) {
    BitCounter<V> counter;
    V columns = zero();
    V first = V(Word{kHalo});
    V empty_at_end = zero();
    const V* masks = target_mask();
    for (int top = kHalo; top < target_end_; top += kStripRows) {
      V strip[kStripRows];
#pragma GCC unroll 8
      for (int row = 0; row < kStripRows; ++row) {
        strip[row] = rows[top + row] & masks[top + row];
        columns = columns | strip[row];
        first = first - Isa::is_zero(columns);
        empty_at_end = (empty_at_end + V(Word{1})) & Isa::is_zero(strip[row]);
      }
      counter.add_strip(strip);
    }
    Isa::store(tallies.population, counter.total());
    Isa::store(tallies.columns, columns);
    Isa::store(tallies.first_row, first);
    Isa::store(tallies.end_row, V(static_cast<Word>(target_end_)) - empty_at_end);
  }

  Batch& batch_;
  int target_end_;
  int window_end_;
  int first_live_ = 0;
  int end_live_ = 0;
};

}  // namespace tilelife::kernel
