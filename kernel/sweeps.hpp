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
      use(ConwayLogic<V>(program));
      return true;
    case Logic::kHighLife:
      use(PopulationLogic<V, HighLife>(program));
      return true;
    case Logic::kDayAndNight:
      use(PopulationLogic<V, DayAndNight>(program));
      return true;
    case Logic::kTotalistic:
      use(PopulationLogic<V, AnyCounts<V>>(program));
      return true;
    case Logic::kGeneral:
      break;
  }
  return false;
}

template <long kStride, class V>
[[gnu::noinline]] void sweep_words_by_diagram(const Program& program, const V* from, V* to, long rows) {
  V columns[3][kDiagramSites + 2];  // each row's west neighbours, cells and east neighbours
  DiagramRunner<V> runner(program);
  V above = from[-kStride];
  for (; rows > 0; rows -= kDiagramSites, from += kDiagramSites * kStride, to += kDiagramSites * kStride) {
#pragma GCC unroll 10
    for (int row = 0; row < kDiagramSites + 2; ++row) {
      const V cells = row == 0 ? above : from[(row - 1) * kStride];
      columns[0][row] = cells + cells;
      columns[1][row] = cells;
      columns[2][row] = cells >> 1;
    }
    above = columns[1][kDiagramSites];
    const V* next = runner.template run<kDiagramSites + 2, 1>(columns[0]);
#pragma GCC unroll 8
    for (int row = 0; row < kDiagramSites; ++row) {
      if (row < rows) to[row * kStride] = next[row];
    }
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
        for (long row = 0; row < rows * kStride; row += 2 * kStride) {
          const V lower_cells = from[row + kStride];
          const V below_cells = from[row + 2 * kStride];
          const RowSum<V> lower = RowSum<V>::of(lower_cells);
          const auto shared = logic.add(upper, lower);
          to[row] = logic.next(shared, above, upper_cells);
          const RowSum<V> below = RowSum<V>::of(below_cells);
          to[row + kStride] = logic.next(shared, below, lower_cells);
          above = lower;
          upper = below;
          upper_cells = below_cells;
        }
      });
  if (!counted) sweep_words_by_diagram<kStride>(program, from, to, rows);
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
  static_assert(kDiagramSites == kSlabColumns);
  DiagramRunner<V> runner(program);
  for (; rows > 0; --rows, from += kStride, to += kStride) {
    const V* next = runner.template run<1, kStride>(from - kStride - 1);
#pragma GCC unroll 8
    for (int column = 0; column < kSlabColumns; ++column) to[column] = next[column];
  }
}

}  // namespace tilelife::kernel
