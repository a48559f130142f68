// One row of a band's vectors: its ghosts, and turning it into words and back.
#pragma once

#include "kernel/band.hpp"
#include "kernel/gate.hpp"

namespace tilelife::kernel {

// A row's first column.
template <class V>
[[gnu::always_inline]] inline V* band_row(const Band& band, long row) {
  return reinterpret_cast<V*>(band.cells) + row * band_stride(band.columns) + 1;
}

// Gives a row its *ghosts*, which are the columns at the other end moved along by one bit, and sets the two
// cells beyond the band's edges.
template <class V>
class RowCloser {
 public:
  [[gnu::always_inline]] explicit RowCloser(const Band& band)
      : columns_(band.columns),
        left_column_(band.left % band.columns),
        right_column_(band.right % band.columns),
        distance_(static_cast<int>(band.right / band.columns - band.left / band.columns)),
        left_bit_(Word{1} << band.left / band.columns),
        right_bit_(Word{1} << band.right / band.columns),
        from_left_(band.wraps ? left_bit_ : V(Word{0})),
        from_right_(band.wraps ? right_bit_ : V(Word{0})) {}

  [[gnu::always_inline]] void close(V* row) const {
    const V first = row[0];
    const V last = row[columns_ - 1];
    const V west = (row[right_column_] & from_right_) >> distance_;
    const V east = (row[left_column_] & from_left_) << distance_;
    const auto replace = [](auto old, auto mask, auto cell) { return (old & ~mask) | cell; };
    row[-1] = last + last;
    row[columns_] = first >> 1;
    row[left_column_ - 1] = gate(row[left_column_ - 1], left_bit_, west, replace);
    row[right_column_ + 1] = gate(row[right_column_ + 1], right_bit_, east, replace);
  }

 private:
  long columns_;
  long left_column_;
  long right_column_;
  int distance_;
  V left_bit_;
  V right_bit_;
  V from_left_;
  V from_right_;
};

// Exchanges the bits of `a` whose number has bit `round` set with the bits of `b` whose number has not.
template <class V>
[[gnu::always_inline]] inline void exchange_bits(V& a, V& b, int round) {
  const V mask(~Word{0} / ((Word{1} << (1 << round)) + 1));
  const V difference = gate(a >> (1 << round), b, mask, [](auto x, auto y, auto z) { return (x ^ y) & z; });
  b = b ^ difference;
  a = a ^ (difference << (1 << round));
}

// So many rounds of the next function at once, in registers.
template <int kRounds, class V>
[[gnu::always_inline]] inline void deal_out_bits(const V* from, V* words, V* spare, long columns) {
  constexpr int kVectors = 1 << kRounds;
#pragma GCC unroll 6
  for (int first = 0; first < 6; first += kRounds) {
    V* to = first / kRounds % 2 == 0 ? spare : words;
    for (long i = 0, part = columns / kVectors; i < part; ++i) {
      V some[kVectors];
#pragma GCC unroll 8
      for (int k = 0; k < kVectors; ++k) some[k] = from[kVectors * i + k];
#pragma GCC unroll 24
      for (int n = 0; n < kRounds * kVectors; ++n) {
        const int round = n / kVectors, k = n % kVectors;
        if ((k >> round & 1) == 0) exchange_bits(some[k], some[k | 1 << round], first + round);
      }
#pragma GCC unroll 8
      for (int k = 0; k < kVectors; ++k) to[i + k * part] = some[k];
    }
    from = to;
  }
}

// After n rounds, the low n bits of a cell's x are those of its bit's number. Each round takes the next one
// from its vector's number, so after six the vectors are words. `spare` is a row that is spoilt.
template <class V>
[[gnu::noinline]] void columns_to_words(const V* from, V* words, V* spare, long columns) {
  columns % 8 == 0 ? deal_out_bits<3>(from, words, spare, columns)
                   : deal_out_bits<1>(from, words, spare, columns);
}

template <class V>
[[gnu::noinline]] void words_to_columns(const V* from, V* row, V* spare, long columns) {
#pragma GCC unroll 6
  for (int round = 5; round >= 0; --round) {
    V* to = round % 2 == 0 ? row : spare;
    for (long i = 0, half = columns / 2; i < half; ++i) {
      V a = from[i];
      V b = from[i + half];
      exchange_bits(a, b, round);
      to[2 * i] = a;
      to[2 * i + 1] = b;
    }
    from = to;
  }
}

template <class Isa, class V = typename Isa::Vector>
void read_band_row(const Band& band, long row, Word* words) {
  columns_to_words(band_row<V>(band, row), reinterpret_cast<V*>(words), reinterpret_cast<V*>(band.scratch),
                   band.columns);
}

template <class Isa, class V = typename Isa::Vector>
void write_band_row(const Band& band, long row, const Word* words) {
  words_to_columns(reinterpret_cast<const V*>(words), band_row<V>(band, row),
                   reinterpret_cast<V*>(band.scratch), band.columns);
  RowCloser<V>(band).close(band_row<V>(band, row));
}

// Cuts `count` cells from `x` into runs that have the same bit, and calls visit(first column, end column,
// bit, cells before the run) for each, the last first.
template <class Visit>
[[gnu::always_inline]] inline void for_each_run_of_columns(long columns, long x, int count,
                                                           const Visit& visit) {
  for (long end = x + count; end > x;) {
    const long bit = (end - 1) / columns;
    const long first = bit * columns > x ? bit * columns : x;
    visit(first - bit * columns, end - bit * columns, static_cast<int>(bit), static_cast<int>(first - x));
    end = first;
  }
}

template <class Isa, class V = typename Isa::Vector>
void read_band_side(const Band& band, long x, int count, Word* words) {
  const long stride = band_stride(band.columns);
  const Word* last = words + band.rows * Isa::kLanes;
  for (Word* word = words; word != last; word += Isa::kLanes) Isa::store(word, Isa::opaque(V(Word{0})));
  for_each_run_of_columns(band.columns, x, count, [&](long first, long end, int bit, int /*offset*/) {
    const V* cells = band_row<V>(band, 0);
    for (Word* word = words; word != last; word += 2 * Isa::kLanes, cells += 2 * stride) {
      V upper = Isa::load(word);
      V lower = Isa::load(word + Isa::kLanes);
      for (long column = end - 1; column >= first; --column) {
        upper = (upper + upper) | ((cells[column] >> bit) & V(Word{1}));
        lower = (lower + lower) | ((cells[column + stride] >> bit) & V(Word{1}));
      }
      Isa::store(word, upper);
      Isa::store(word + Isa::kLanes, lower);
    }
  });
}

template <class Isa, class V = typename Isa::Vector>
void write_band_side(const Band& band, long x, int count, const Word* words) {
  const long stride = band_stride(band.columns);
  const Word* last = words + band.rows * Isa::kLanes;
  const RowCloser<V> closer(band);
  for_each_run_of_columns(band.columns, x, count, [&](long first, long end, int bit, int offset) {
    const V mask(Word{1} << bit);
    V* cells = band_row<V>(band, 0);
    for (const Word* word = words; word != last; word += 2 * Isa::kLanes, cells += 2 * stride) {
      V upper = Isa::load(word) >> offset;
      V lower = Isa::load(word + Isa::kLanes) >> offset;
      for (long column = first; column < end; ++column, upper = upper >> 1, lower = lower >> 1) {
        cells[column] = select(mask, upper << bit, cells[column]);
        cells[column + stride] = select(mask, lower << bit, cells[column + stride]);
      }
      closer.close(cells);
      closer.close(cells + stride);
    }
  });
}

}  // namespace tilelife::kernel
