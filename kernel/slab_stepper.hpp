// Steps a bundle of slabs. make_kernel.hpp says what `Isa` supplies.
//
// The slabs are taken a few rows at a time through all the generations, each generation lagging a row
// behind the one before, so that what is being stepped stays in the first-level cache.
#pragma once

#include "kernel/digest.hpp"
#include "kernel/slab_bundle.hpp"
#include "kernel/slab_row.hpp"
#include "kernel/sweeps.hpp"
#include "kernel/tally.hpp"

namespace tilelife::kernel {

template <class Isa>
class SlabStepper {
  using V = typename Isa::Vector;
  static constexpr int kLanes = Isa::kLanes;
  static constexpr long kStride = kSlabRowVectors;
  static constexpr int kBandRows = kLanes > 4 ? 16 : 24;
  // Generation 0 and the last three have rows of their own, so that the step can be compared with both
  // things that a sleeping cell would repeat. The others take turns in two of those.
  enum Rows { kStart, kTwoBack, kOneBack, kLatest, kDigestKeys };

 public:
  explicit SlabStepper(SlabBundle& bundle)
      : bundle_(bundle),
        halo_(halo_for(bundle.generations)),
        height_(bundle.tile_rows * kWordBits),
        span_top_(-halo_) {
    V words[kSlabColumns + 2];
    for (int i = 0; i < kSlabColumns + 2; ++i) words[i] = Isa::load(bundle.grid_columns[i]);
    grid_[kEdgeWord] = edge_word_of(words + 1);
    interleave(words + 1, grid_);
    if (bundle.clipped && bundle.walled) find_wall_columns();
  }

  void run() {
    for (int top = -halo_; top < height_ + halo_; top += kBandRows) {
      if (top == span_top_ + kSlabSpanRows) slide_to(top);
      for (int y = top; y < least(top + kBandRows, height_ + halo_); y += kStripRows) load_strip(y);
      fetched_ = 0;
      for (int generation = 1; generation <= bundle_.generations; ++generation) {
        prefetch(top + kBandRows, generation);
        advance(top, generation);
      }
      for (int y = most(top - halo_, 0); y < least(top + kBandRows - halo_, height_); y += kStripRows)
        finish_strip(y);
    }
  }

 private:
  static V zero() { return V(Word{0}); }
  static int least(int a, int b) { return a < b ? a : b; }
  static int most(int a, int b) { return a > b ? a : b; }

  // The row's first column.
  [[nodiscard]] V* row(int rows, int y) const {
    return static_cast<V*>(bundle_.scratch) + (rows * kSlabKeptRows + kMaxHalo + y - span_top_) * kStride + 1;
  }
  [[nodiscard]] int rows_of(int generation) const {
    if (generation == 0) return kStart;
    return generation == bundle_.generations ? kLatest : generation % 2 == 1 ? kTwoBack : kOneBack;
  }

  // All ones in the lanes where row y is on the grid and above `end`.
  [[nodiscard, gnu::always_inline]] V is_between(int y, const LaneWords& end) const {
    const V number(static_cast<Word>(y));
    return zero() -
           ((~(number - Isa::load(bundle_.first_grid_row)) & (number - Isa::load(end))) >> (kWordBits - 1));
  }

  // Keeps the rows that the lagging generations still need.
  [[gnu::noinline]] void slide_to(int top) {
    for (int rows = kStart; rows <= (bundle_.digested ? kDigestKeys : kLatest); ++rows) {
      const V* from = row(rows, top - halo_) - 1;
      V* to = row(rows, span_top_ - halo_) - 1;
      for (long i = 0; i < halo_ * kStride; ++i) to[i] = Isa::opaque(from[i]);
    }
    span_top_ = top;
  }

  // Reads eight rows of a tile in each lane into one column of vectors.
  template <class TileOf>
  [[gnu::always_inline]] static void gather(const TileOf& tile_of, int y, V* to) {
#pragma GCC unroll 8
    for (int offset = 0; offset < kStripRows; offset += kLanes) {
      V square[kLanes];
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i) square[i] = Isa::load(tile_of(i) + (y & (kWordBits - 1)) + offset);
      Isa::transpose(square);
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i) to[(offset + i) * kStride] = square[i];
    }
  }

  [[gnu::noinline]] void load_strip(int y) {
    V* first = row(kStart, y);
    for (int column = kWestGhost; column <= kEastGhost; ++column)
      gather([&](int lane) { return bundle_.lanes[lane].sources[(y >> 6) + 1][column + 1]; }, y,
             first + column);
    for (V* words = first; words != first + kStripRows * kStride; words += kStride) {
      words[kEdgeWord] = edge_word_of(words);
      interleave(words, words);
      make_ghosts(words);
    }
    for (int column = 0; bundle_.digested && column < kSlabColumns; ++column) {
      const V column_key = mix_lanes<Isa>(Isa::load(bundle_.tile_x) + V(static_cast<Word>(column)));
      for (int offset = 0; offset < kStripRows; ++offset) {
        row(kDigestKeys, y + offset)[column] =
            mix_lanes<Isa>(column_key ^ (Isa::load(bundle_.top) + V(static_cast<Word>(y + offset))));
      }
    }
  }

  // A share of the band from `top` before each generation, to arrive while that runs.
  [[gnu::always_inline]] void prefetch(int top, int generation) {
    for (; fetched_ * bundle_.generations < generation * kLanes * (kBandRows / kStripRows); ++fetched_) {
      const SlabLane& lane = bundle_.lanes[fetched_ % kLanes];
      const int y = top + fetched_ / kLanes * kStripRows;
      if (y < height_ + halo_) {
#pragma GCC unroll 10
        for (const Word* tile : lane.sources[(y >> 6) + 1])
          __builtin_prefetch(tile + (y & (kWordBits - 1)), 0, 2);
      }
      if (const int behind = y - halo_; behind >= 0 && behind < height_) {
#pragma GCC unroll 8
        for (const Word* tile : lane.sinks[behind >> 6])
          __builtin_prefetch(tile + (behind & (kWordBits - 1)), 0, 2);
      }
    }
  }

  // Only the rows that can still reach the slab are computed, and one more to make them even.
  [[gnu::noinline]] void advance(int top, int generation) {
    const int margin = bundle_.generations - generation + 1;
    const int first = most(top - generation, -margin);
    const int end = least(top + kBandRows - generation, height_ + margin);
    if (first >= end) return;
    const Program& program = *bundle_.programs[(generation - 1) & 1];
    const V* from = row(rows_of(generation - 1), first);
    V* to = row(rows_of(generation), first);
    const bool is_last = generation == bundle_.generations;
    if (!is_last) sweep_words<kStride>(program, from + kEdgeWord, to + kEdgeWord, end - first);
    sweep_columns<kStride>(program, from, to, end - first);
    if (bundle_.clipped && is_last) keep_grid(to, first, end);
    if (bundle_.clipped && bundle_.walled && !is_last) keep_walls(to, first, end);
    if (bundle_.tallied) tally(generation, most(first, 0), least(end, height_));
    if (is_last) return;
    for (const V* stop = to + (end - first) * kStride; to != stop; to += kStride) make_ghosts(to);
  }

  void find_wall_columns() {
    V ghosted[kStride];
    V* grid = ghosted + 1;
    for (int column = 0; column < kSlabColumns; ++column) grid[column] = grid_[column];
    grid[kEdgeWord] = grid_[kEdgeWord];
    make_ghosts(grid);
    for (int column = 0; column < kSlabColumns; ++column) {
      if (Isa::any((grid[column - 1] | grid[column + 1]) & ~grid[column])) wall_columns_ |= 1U << column;
    }
  }

  // Clears just the cells that touch the grid. Whatever lives beyond them cannot reach it, and goes at the
  // end.
  [[gnu::noinline]] void keep_walls(V* cells, int first, int end) const {
    for (unsigned columns = wall_columns_ | 1U << kEdgeWord; columns != 0; columns &= columns - 1) {
      const int column = __builtin_ctz(columns);
      const V grid = grid_[column];
      for (long at = column; at < (end - first) * kStride; at += kStride) cells[at] = cells[at] & grid;
    }
    for (int i = 0; i < 2 * kLanes; ++i) {
      const auto y =
          static_cast<int>(i < kLanes ? bundle_.first_grid_row[i] - 1 : bundle_.end_grid_row[i - kLanes]);
      if (y >= first && y < end) keep_grid(cells + (y - first) * kStride, y, y + 1);
    }
  }

  [[gnu::noinline]] void keep_grid(V* cells, int first, int end) const {
    for (int y = first; y < end; ++y, cells += kStride) {
      const V on_grid = is_between(y, bundle_.end_grid_row);
#pragma GCC unroll 8
      for (int column = 0; column < kSlabColumns; ++column)
        cells[column] = cells[column] & grid_[column] & on_grid;
      cells[kEdgeWord] = cells[kEdgeWord] & grid_[kEdgeWord] & on_grid;
    }
  }

  // Adds rows to the generation's figures, which the caller has zeroed.
  [[gnu::noinline]] void tally(int generation, int first, int end) {
    SlabTallies& tallies = bundle_.tallies[generation - 1];
    BitCounter<V> counter;
    V columns[kSlabColumns];
    for (V& column : columns) column = zero();
    V first_row = Isa::load(tallies.first_row);
    V last_row = Isa::load(tallies.last_row);
    for (int y = first; y < end; ++y) {
      V* cells = row(rows_of(generation), y);
      V counted[kSlabColumns];
      V any = zero();
      const V wanted = is_between(y, bundle_.end_tallied_row);
#pragma GCC unroll 8
      for (int column = 0; column < kSlabColumns; ++column) {
        counted[column] = cells[column] & wanted;
        if (bundle_.clipped) counted[column] = counted[column] & grid_[column];
        any = any | counted[column];
        columns[column] = columns[column] | counted[column];
      }
      counter.add_strip(counted);
      // Rows are counted from 1 here, so that 0 means none yet.
      const V number = Isa::where_any(any, V(static_cast<Word>(y + 1)));
      first_row = first_row | (number ^ Isa::where_any(first_row, number));
      last_row = number | (last_row ^ Isa::where_any(any, last_row));
      if (bundle_.digested && Isa::any(any)) add_to(tallies.digest, digest_of(counted, row(kDigestKeys, y)));
    }
    Isa::store(tallies.first_row, first_row);
    Isa::store(tallies.last_row, last_row);
    add_to(tallies.population, counter.total());
    interleave(columns, columns);
    for (int column = 0; column < kSlabColumns; ++column)
      Isa::store(tallies.columns[column], Isa::load(tallies.columns[column]) | columns[column]);
  }

  [[gnu::always_inline]] static V digest_of(const V* columns, const V* keys) {
    V words[kSlabColumns];
    interleave(columns, words);
    V sum = zero();
#pragma GCC unroll 8
    for (int i = 0; i < kSlabColumns; ++i)
      sum = sum + Isa::where_any(words[i], mix_lanes<Isa>(keys[i] ^ words[i]));
    return sum;
  }

  [[gnu::always_inline]] static void add_to(LaneWords& total, const V& more) {
    Isa::store(total, Isa::load(total) + more);
  }

  [[gnu::noinline]] void finish_strip(int y) {
    if (bundle_.generations == 1) load_earlier(y);
    const V* start = row(kStart, y);
    const V* two_back = row(kTwoBack, y);
    const V* one_back = bundle_.generations == 1 ? start : row(kOneBack, y);
    V* latest = row(kLatest, y);
    V changed = zero();
    for (long offset = 0, at = 0; offset < kStripRows; ++offset, at += kStride) {
      const auto change = [&](long i) { return (latest[i] ^ two_back[i]) | (one_back[i] ^ start[i]); };
      if (bundle_.clipped) {
        const V on_grid = is_between(y + static_cast<int>(offset), bundle_.end_grid_row);
        for (int column = 0; column < kSlabColumns; ++column)
          changed = changed | (change(at + column) & grid_[column] & on_grid);
      } else {
#pragma GCC unroll 8
        for (int column = 0; column < kSlabColumns; ++column) changed = changed | change(at + column);
      }
      interleave(latest + at, latest + at);
    }
    Isa::store(bundle_.changed[y / kStripRows], blocks_in_order(changed));
    store_strip(latest, y);
  }

  void load_earlier(int y) {
    V* first = row(kTwoBack, y);
    for (int column = 0; column < kSlabColumns; ++column)
      gather([&](int lane) { return bundle_.lanes[lane].sinks[y >> 6][column]; }, y, first + column);
    for (V* words = first; words != first + kStripRows * kStride; words += kStride) interleave(words, words);
  }

  [[gnu::always_inline]] void store_strip(const V* words, int y) {
    V live_tiles = y % kWordBits == 0 ? zero() : Isa::load(bundle_.live_tiles[y >> 6]);
    V tile_bit(Word{1});
    for (int column = 0; column < kSlabColumns; ++column, tile_bit = tile_bit + tile_bit) {
      V live = zero();
#pragma GCC unroll 8
      for (int offset = 0; offset < kStripRows; offset += kLanes) {
        V square[kLanes];
#pragma GCC unroll 8
        for (int i = 0; i < kLanes; ++i) live = live | (square[i] = words[(offset + i) * kStride + column]);
        Isa::transpose(square);
#pragma GCC unroll 8
        for (int i = 0; i < kLanes; ++i)
          Isa::store(bundle_.lanes[i].sinks[y >> 6][column] + y % kWordBits + offset, square[i]);
      }
      live_tiles = live_tiles | Isa::where_any(live, tile_bit);
    }
    Isa::store(bundle_.live_tiles[y >> 6], live_tiles);
  }

  SlabBundle& bundle_;
  int halo_;
  int height_;
  int span_top_;  // the first row that the kept rows were begun or last slid for
  int fetched_ = 0;
  unsigned wall_columns_ = 0;  // those in which some lane has a cell beside the grid
  V grid_[kEdgeWord + 1];      // laid out as a row is
};

}  // namespace tilelife::kernel
