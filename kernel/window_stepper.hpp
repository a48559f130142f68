// Steps a bundle of windows. make_kernel.hpp says what `Isa` supplies.
#pragma once

#include "kernel/digest.hpp"
#include "kernel/row_writer.hpp"
#include "kernel/sweeps.hpp"
#include "kernel/tally.hpp"
#include "kernel/window_bundle.hpp"

namespace tilelife::kernel {

template <class Isa>
class WindowStepper {
  using V = typename Isa::Vector;
  static constexpr int kLanes = Isa::kLanes;

 public:
  explicit WindowStepper(WindowBundle& bundle)
      : bundle_(bundle),
        target_end_(kHalo + bundle.strips * kStripRows),
        window_end_(target_end_ + kHalo),
        end_live_(window_end_) {}

  // Generation 0 stays in `start`, and the last three in buffers of their own, so that the
  // step can be compared with both things that a sleeping cell would repeat.
  void step() {
    const int last = bundle_.generations;
    gather(&WindowLane::sources, 0, window_end_ / kStripRows, start());
    if (!bundle_.programs[0]->fills_empty_space) find_live_rows();
    if (bundle_.clipped) fill_area_rows(grid_mask(), &WindowLane::grid);
    if (bundle_.tallied) fill_area_rows(target_mask(), &WindowLane::target);
    if (bundle_.half == Half::kEast) make_keys();
    if (last == 1) gather(&WindowLane::earlier, 1, bundle_.strips + 1, two_back());

    const V* from = start();
    for (int generation = 1; generation <= last; ++generation) {
      V* to = generation == last ? latest() : generation == last - 1 ? one_back() : two_back();
      prefetch();
      advance(from, to, generation);
      if (bundle_.tallied) tally(to, bundle_.tallies[generation - 1]);
      if (bundle_.half != Half::kNeither) take_halves(to, generation);
      from = to;
    }
    const V* previous = last == 1 ? start() : one_back();
    if (bundle_.clipped) {
      keep_grid(latest());
      note_blocks(previous, [grid = grid_mask()](long row, const V& changes) { return changes & grid[row]; });
    } else {
      note_blocks(previous, [](long /*row*/, const V& changes) { return changes; });
    }
  }

  void store() {
    RowWriter<Isa> writers[kLanes];
#pragma GCC unroll 8
    for (int i = 0; i < kLanes; ++i) writers[i].aim(bundle_.lanes[i]);
    const V* from = latest() + kHalo;
    for (int strip = 1, last = bundle_.strips; strip <= last; ++strip, from += kStripRows) {
      V rows[kStripRows / kLanes][kLanes];
#pragma GCC unroll 8
      for (int row = 0; row < kStripRows; ++row) rows[row / kLanes][row % kLanes] = from[row];
#pragma GCC unroll 8
      for (auto& square : rows) Isa::transpose(square);
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i) {
        const WindowLane& lane = bundle_.lanes[i];
        if (strip > lane.strips) continue;
        const auto [west, east] = strip_of(lane.sinks, lane.first_strip + strip);
#pragma GCC unroll 8
        for (int row = 0; row < kStripRows; row += kLanes)
          writers[i].write(lane, west + row, east + row, rows[row / kLanes][i]);
      }
    }
  }

 private:
  static V zero() { return V(Word{0}); }

  V* buffer(int index) { return reinterpret_cast<V*>(bundle_.scratch[index]); }
  V* start() { return buffer(0); }
  V* two_back() { return buffer(1); }
  V* one_back() { return buffer(2); }
  V* latest() { return buffer(3); }
  V* grid_mask() { return buffer(4); }
  V* target_mask() { return buffer(5); }

  template <class Pointer>
  [[gnu::always_inline]] static TilePair<Pointer> strip_of(const TilePair<Pointer>* tiles, unsigned strip) {
    const TilePair<Pointer> pair = tiles[strip / kTileStrips];
    const unsigned row = strip % kTileStrips * kStripRows;
    return {pair.west + row, pair.east + row};
  }

  // Turns the strips [first, end) of each lane's window into rows of vectors.
  template <class Sources>
  [[gnu::always_inline]] void gather(Sources WindowLane::*sources, int first, int end, V* to) {
    const WindowLane* lanes = bundle_.lanes;
    for (long strip = first; strip < end; ++strip) {
      V rows[kStripRows / kLanes][kLanes];
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i) {
        const WindowLane& lane = lanes[i];
        const auto [west, east] = strip_of(lane.*sources, lane.first_strip + strip);
#pragma GCC unroll 8
        for (int row = 0; row < kStripRows; row += kLanes)
          rows[row / kLanes][i] =
              (Isa::load(west + row) >> lane.shift) | (Isa::load(east + row) << east_shift(lane));
      }
#pragma GCC unroll 8
      for (auto& square : rows) Isa::transpose(square);
#pragma GCC unroll 8
      for (int row = 0; row < kStripRows; ++row)
        to[strip * kStripRows + row] = rows[row / kLanes][row % kLanes];
    }
  }

  // A few tiles before each sweep, to arrive while it runs. At this rate they keep pace with the stepping.
  [[gnu::always_inline]] void prefetch() {
    constexpr int kStripsPerTileFetched = 32;
    for (int strips = bundle_.strips * kLanes; bundle_.upcoming_count > 0 && strips > 0;
         strips -= kStripsPerTileFetched) {
      const Word* tile = bundle_.upcoming[--bundle_.upcoming_count];
#pragma GCC unroll 8
      for (int row = 0; row < kWordBits; row += kStripRows) __builtin_prefetch(tile + row, 0, 2);
    }
  }

  void find_live_rows() {
    const V* rows = start();
    while (first_live_ < end_live_ && !Isa::any(rows[first_live_] | rows[first_live_ + 1])) first_live_ += 2;
    while (first_live_ < end_live_ && !Isa::any(rows[end_live_ - 1] | rows[end_live_ - 2])) end_live_ -= 2;
  }

  // Computes only the rows that life can spread to and that can still reach the target.
  [[gnu::always_inline]] void advance(const V* from, V* to, int generation) {
    const int margin = bundle_.generations - generation;
    const int first_needed = kHalo - margin;
    const int end_needed = target_end_ + margin;
    first_live_ = first_live_ > first_needed ? first_live_ - 1 : first_needed;
    end_live_ = end_live_ < end_needed ? end_live_ + 1 : end_needed;
    if (to != from && (first_live_ != first_needed || end_live_ != end_needed)) clear(to);
    if (first_live_ < end_live_)
      sweep_words<1>(*bundle_.programs[(generation - 1) & 1], from + first_live_, to + first_live_,
                     end_live_ - first_live_);
    if (bundle_.clipped && bundle_.walled) keep_grid(to);
  }

  void clear(V* rows) const {
    const V blank = Isa::opaque(zero());  // hidden, or the compiler calls memset
    for (const V* end = rows + window_end_; rows != end; rows += kStripRows) {
#pragma GCC unroll 8
      for (int row = 0; row < kStripRows; ++row) rows[row] = blank;
    }
  }

  // For each row of the window, the columns of each lane that lie in its area.
  void fill_area_rows(V* masks, Area WindowLane::*which) {
    Word columns[kLanes];
    Word before_first[kLanes];
    Word end[kLanes];
    for (int i = 0; i < kLanes; ++i) {
      const Area area = bundle_.lanes[i].*which;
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

  template <class Clip>
  [[gnu::always_inline]] void note_blocks(const V* previous, Clip clip) {
    Word masks[2][kLanes];
    for (int i = 0; i < kLanes; ++i) {
      masks[0][i] = bundle_.lanes[i].target.columns;
      masks[1][i] = ~Word{0} >> bundle_.lanes[i].shift;
    }
    const V target = Isa::load(masks[0]);
    const V west = target & Isa::load(masks[1]);
    const V east = target ^ west;
    V strip_bit(Word{1});
    V changed_strips = zero();
    V west_strips = zero();
    V east_strips = zero();
    for (long strip = 0, strips = bundle_.strips; strip < strips;
         ++strip, strip_bit = strip_bit + strip_bit) {
      V live = zero();
      V changed = zero();
#pragma GCC unroll 8
      for (int offset = 0; offset < kStripRows; ++offset) {
        const long row = kHalo + strip * kStripRows + offset;
        live = live | latest()[row];
        changed = changed | clip(row, (latest()[row] ^ two_back()[row]) | (previous[row] ^ start()[row]));
      }
      changed = changed & target;
      bundle_.changed[strip] = Isa::occupied_bytes(changed);
      changed_strips = changed_strips | Isa::where_any(changed, strip_bit);
      west_strips = west_strips | Isa::where_any(live & west, strip_bit);
      east_strips = east_strips | Isa::where_any(live & east, strip_bit);
    }
    Isa::store(bundle_.findings.changed_strips, changed_strips);
    Isa::store(bundle_.findings.west_live_strips, west_strips);
    Isa::store(bundle_.findings.east_live_strips, east_strips);
  }

  void tally(const V* rows, LaneTallies& tallies) {
    BitCounter<V> counter;
    V columns = zero();
    const V* masks = target_mask();
    for (int top = kHalo; auto& word : tallies.rows) {
      V live_rows = zero();
      for (int bit = 0; bit < kWordBits && top < target_end_; bit += kStripRows, top += kStripRows) {
        V strip[kStripRows];
        V live_in_strip = zero();
#pragma GCC unroll 8
        for (int row = 0; row < kStripRows; ++row) {
          strip[row] = rows[top + row] & masks[top + row];
          columns = columns | strip[row];
          live_in_strip = live_in_strip | Isa::where_any(strip[row], V(Word{1} << row));
        }
        live_rows = live_rows | (live_in_strip << bit);
        counter.add_strip(strip);
      }
      Isa::store(word, live_rows);
    }
    Isa::store(tallies.population, counter.total());
    Isa::store(tallies.columns, columns);
  }

  // The keys stand in the place of generation 0.
  Word* halves(int generation, int row) {
    return bundle_.halves + (generation * (target_end_ - kHalo) + row - kHalo) * kLanes;
  }

  [[gnu::noinline]] void make_keys() {
    Word keys[kLanes];
    Word tops[kLanes];
    for (int i = 0; i < kLanes; ++i) keys[i] = bundle_.lanes[i].key, tops[i] = bundle_.lanes[i].top;
    for (int row = kHalo; row < target_end_; ++row) {
      const V y = Isa::load(tops) + V(static_cast<Word>(row));
      Isa::store(halves(0, row), mix_lanes<Isa>(Isa::load(keys) ^ y));
    }
  }

  [[gnu::noinline]] void take_halves(const V* rows, int generation) {
    const Word* keys = halves(0, kHalo);
    Word* west = halves(generation, kHalo);
    const bool is_west = bundle_.half == Half::kWest;
    V digest = zero();
    for (int row = kHalo, end = target_end_; row < end; ++row, keys += kLanes, west += kLanes) {
      const V half = (rows[row] & target_mask()[row]) >> kHalo;
      if (is_west) {
        Isa::store(west, half);
      } else if (const V word = Isa::load(west) | (half << kWordBits / 2); Isa::any(word)) {
        digest = digest + digest_lanes<Isa>(Isa::load(keys), word);
      }
    }
    Isa::store(bundle_.tallies[generation - 1].digest, digest);
  }

  WindowBundle& bundle_;
  int target_end_;
  int window_end_;
  // No row outside these is both alive and near enough to matter.
  int first_live_ = 0;
  int end_live_;
};

}  // namespace tilelife::kernel
