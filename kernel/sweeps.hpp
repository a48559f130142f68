// One generation of some rows, under any rule. Rows come in two layouts:
//   a word a row, whose bits are neighbours, so that it is shifted to meet them;
//   kSlabColumns vectors a row between two ghosts, in which neighbours are the vectors on either side.
#pragma once

#include "kernel/counting_logic.hpp"
#include "kernel/general_logic.hpp"

namespace tilelife::kernel {

// Calls use(logic) with the program's counting logic, or returns false if it has none.
template <class V, class Use>
[[gnu::always_inline]] inline bool with_counting_logic(const Program& program, const Use& use) {
  switch (program.logic) {
    case Logic::kConway:
      use(ConwayLogic<V>());
      return true;
    case Logic::kHighLife:
      use(PopulationLogic<V, HighLife>());
      return true;
    case Logic::kDayAndNight:
      use(DayAndNightLogic<V>());
      return true;
    case Logic::kTotalistic: {
      V parts[kParts];
      use(PopulationLogic<V, AnyCounts<V>>({program, parts}));
      return true;
    }
    case Logic::kGeneral:
      break;
  }
  return false;
}

template <long kStride, class V>
[[gnu::noinline]] void sweep_words_by_steps(const Program& program, const V* from, V* to, long rows) {
  V columns[3][kSites + 2];  // each row's west neighbours, cells and east neighbours
  StepRunner<V> runner(program);
  V above = from[-kStride];
  for (; rows > 0; rows -= kSites, from += kSites * kStride, to += kSites * kStride) {
#pragma GCC unroll 10
    for (int row = 0; row < kSites + 2; ++row) {
      const V cells = row == 0 ? above : from[(row - 1) * kStride];
      columns[0][row] = cells + cells;
      columns[1][row] = cells;
      columns[2][row] = cells >> 1;
    }
    above = columns[1][kSites];
    runner.template run<kSites + 2, 1>(columns[1] + 1, [&](int row, const V& next) {
      if (row < rows) to[row * kStride] = next;
    });
  }
}

// A word a row, kStride vectors apart. It may write one row too many, and read eight. `to` may be `from`.
template <long kStride, class V>
[[gnu::always_inline]] inline void sweep_words(const Program& program, const V* from, V* to, long rows) {
  const bool counted = with_counting_logic<V>(
      program, [&](const auto& logic) __attribute__((always_inline)) {
        RowSum<V> above = RowSum<V>::of(from[-kStride]);
        V upper_cells = from[0];
        RowSum<V> upper = RowSum<V>::of(upper_cells);
#pragma GCC unroll 2
        for (const V* end = from + rows * kStride; from < end; from += 2 * kStride, to += 2 * kStride) {
          const V lower_cells = from[kStride];
          const V below_cells = from[2 * kStride];
          const RowSum<V> lower = RowSum<V>::of(lower_cells);
          const auto shared = logic.add(upper, lower);
          to[0] = logic.next(shared, above, upper_cells);
          const RowSum<V> below = RowSum<V>::of(below_cells);
          to[kStride] = logic.next(shared, below, lower_cells);
          above = lower;
          upper = below;
          upper_cells = below_cells;
        }
      });
  if (!counted) sweep_words_by_steps<kStride>(program, from, to, rows);
}

// The sums around two adjacent columns, which share the work of adding the two.
template <class V>
struct PairSums {
  RowSum<V> west;
  RowSum<V> east;

  [[gnu::always_inline]] static PairSums of(const V* pair) {
    return {{parity(pair[0], pair[1], pair[-1]), majority(pair[0], pair[1], pair[-1])},
            {parity(pair[0], pair[1], pair[2]), majority(pair[0], pair[1], pair[2])}};
  }
};

template <long kStride, class V, class Counting>
[[gnu::always_inline]] inline void sweep_pair(const Counting& logic, const V* from, V* __restrict to,
                                              long rows) {
  PairSums<V> above = PairSums<V>::of(from - kStride);
  PairSums<V> upper = PairSums<V>::of(from);
#pragma GCC unroll 2
  for (const V* end = from + rows * kStride; from != end; from += 2 * kStride, to += 2 * kStride) {
    // Hidden, so that the cells are loaded again: keeping them would take more registers than AVX2 has.
    const V* cells = from;
    asm("" : "+r"(cells));
    const PairSums<V> lower = PairSums<V>::of(from + kStride);
    const auto west = logic.add(upper.west, lower.west);
    to[0] = logic.next(west, above.west, cells[0]);
    const auto east = logic.add(upper.east, lower.east);
    to[1] = logic.next(east, above.east, cells[1]);
    const PairSums<V> below = PairSums<V>::of(from + 2 * kStride);
    to[kStride] = logic.next(west, below.west, cells[kStride]);
    to[kStride + 1] = logic.next(east, below.east, cells[kStride + 1]);
    above = lower;
    upper = below;
  }
}

// An even number of rows of columns, kStride vectors apart. The ghosts are read and not written.
template <long kStride, class V>
[[gnu::noinline]] void sweep_columns(const Program& program, const V* from, V* to, long rows) {
  const bool counted = with_counting_logic<V>(
      program, [&](const auto& logic) __attribute__((always_inline)) {
#pragma GCC unroll 1
        for (int column = 0; column < kSlabColumns; column += 2)
          sweep_pair<kStride>(logic, from + column, to + column, rows);
      });
  if (counted) return;
  static_assert(kSites == kSlabColumns);
  StepRunner<V> runner(program);
  for (; rows > 0; --rows, from += kStride, to += kStride)
    runner.template run<1, kStride>(from, [to](int column, const V& next) { to[column] = next; });
}

}  // namespace tilelife::kernel
