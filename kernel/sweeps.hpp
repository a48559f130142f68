// One generation of some rows, under any rule. Rows come in two layouts:
//   a word a row, whose bits are neighbours, so that it is shifted to meet them;
//   many vectors a row, in which a cell's neighbours are the same bit of the vectors around it.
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
      V cells = row == 0 ? above : from[(row - 1) * kStride];
      columns[0][row] = cells + cells;
      columns[1][row] = cells;
      columns[2][row] = cells >> 1;
    }
    above = columns[1][kSites];
    runner.run(columns[1] + 1, kSites + 2, 1, [&](int row, const V& next) {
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
          V lower_cells = from[kStride];
          V below_cells = from[2 * kStride];
          RowSum<V> lower = RowSum<V>::of(lower_cells);
          auto shared = logic.add(upper, lower);
          to[0] = logic.next(shared, above, upper_cells);
          RowSum<V> below = RowSum<V>::of(below_cells);
          to[kStride] = logic.next(shared, below, lower_cells);
          above = lower;
          upper = below;
          upper_cells = below_cells;
        }
      });
  if (!counted) sweep_words_by_steps<kStride>(program, from, to, rows);
}

// Each column is summed around two adjacent rows, which share the work of adding the two.
template <class V, class Counting>
[[gnu::always_inline]] inline void sweep_two_rows(const Counting& logic, V* cells, long stride,
                                                  long columns) {
  const auto sum = [&](long column, long outer_row) __attribute__((always_inline)) {
    return RowSum<V>::of(cells[column + outer_row * stride], cells[column + stride],
                         cells[column + 2 * stride]);
  };
  RowSum<V> west_upper = sum(-1, 0), west_lower = sum(-1, 3);
  RowSum<V> first_upper = sum(0, 0), first_lower = sum(0, 3);
#pragma GCC unroll 2
  for (const V* end = cells + columns; cells != end; cells += 2) {
    // Hidden, so that the cells are loaded again: keeping them would take more registers than AVX2 has.
    const V* middle = cells + stride;
    asm("" : "+r"(middle));
    RowSum<V> second_upper = sum(1, 0), second_lower = sum(1, 3);
    auto upper = logic.add(first_upper, second_upper);
    cells[0] = logic.next(upper, west_upper, middle[0]);
    auto lower = logic.add(first_lower, second_lower);
    cells[stride] = logic.next(lower, west_lower, middle[stride]);
    first_upper = sum(2, 0), first_lower = sum(2, 3);
    cells[1] = logic.next(upper, first_upper, middle[1]);
    cells[stride + 1] = logic.next(lower, first_lower, middle[stride + 1]);
    west_upper = second_upper, west_lower = second_lower;
  }
}

// The sites run on from one row into the next, ghosts and all, so that no width wastes many.
template <class V>
[[gnu::noinline]] void sweep_rows_by_steps(const Program& program, V* cells, long stride, long columns,
                                           long rows) {
  StepRunner<V> runner(program);
  const V* end = cells + (rows - 1) * stride + columns;
  // The last site's result waits, since the next sites still read the cell that it replaces.
  V unwanted;
  V* waiting_place = &unwanted;
  V waiting(Word{0});
  for (long column = 0; cells < end;) {
    runner.run(cells + stride, 1, stride, [&](int site, const V& next) {
      if (site == 0) *waiting_place = waiting;
      if (site == kSites - 1) waiting = next;
      if (site < kSites - 1 && cells + site < end) cells[site] = next;
    });
    waiting_place = cells + kSites <= end ? cells + kSites - 1 : &unwanted;
    cells += kSites;
    for (column += kSites; column >= stride;) column -= stride;
    if (column >= columns) cells += stride - column, column = 0;
  }
  *waiting_place = waiting;
}

// Many vectors a row, with a *ghost* at either end of each row. Reads the rows [0, rows + 2), and writes the
// next state of each inner one over the row above it, so that the picture slips up a row. `columns` and
// `rows` are even. It spoils the ghosts of what it writes, and may read eight vectors too many.
template <class V>
[[gnu::noinline]] void sweep_rows(const Program& program, V* cells, long stride, long columns, long rows) {
  const bool counted = with_counting_logic<V>(
      program, [&](const auto& logic) __attribute__((always_inline)) {
        for (long row = 0; row < rows; row += 2) sweep_two_rows(logic, cells + row * stride, stride, columns);
      });
  if (!counted) sweep_rows_by_steps(program, cells, stride, columns, rows);
}

}  // namespace tilelife::kernel
