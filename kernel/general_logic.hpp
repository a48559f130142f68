// Any rule of the 3x3 neighbourhood, by running its decision diagram on several rows at a time.
#pragma once

#include "kernel/features.hpp"
#include "kernel/gate.hpp"
#include "kernel/program.hpp"

namespace tilelife::kernel {

// Enough rows to pay for decoding a gate, and few enough to keep a selector in registers.
inline constexpr int kDiagramRows = 8;

template <class V>
class DiagramRunner {
 public:
  explicit DiagramRunner(const Program& program) : program_(program) {
    for (int row = 0; row < kDiagramRows; ++row) {
      slots_[kZeroSlot][row] = V(Word{0});
      slots_[kOneSlot][row] = V(~Word{0});
    }
  }

  // The next state of from[0 .. kDiagramRows), whose northern neighbour is `above`.
  const V* run(const V& above, const V* from) {
    for (int row = 0; row < kDiagramRows + 2; ++row) {
      const V cells = row == 0 ? above : from[row - 1];
      columns_[0][row] = cells + cells;
      columns_[1][row] = cells;
      columns_[2][row] = cells >> 1;
    }
    if (program_.reads_features) compute_features();
    int first_gate = 0;
    for (int level = 0; level < program_.level_count; ++level) {
      run_level(program_.levels[level], first_gate);
      first_gate += program_.levels[level].gates;
    }
    return slots_[program_.result_slot];
  }

 private:
  [[nodiscard]] const V* rows_of(int index) const {
    return index < kNeighbourhoodCells ? columns_[index % 3] + index / 3
                                       : features_[index - kNeighbourhoodCells];
  }

  void compute_features() {
    for (int row = 0; row < kDiagramRows; ++row) {
      V neighbourhood[kNeighbourhoodCells];
      V features[kFeatures];
#pragma GCC unroll 16
      for (int cell = 0; cell < kNeighbourhoodCells; ++cell) neighbourhood[cell] = rows_of(cell)[row];
      neighbourhood_features(neighbourhood, features);
#pragma GCC unroll 16
      for (int feature = 0; feature < kFeatures; ++feature) features_[feature][row] = features[feature];
    }
  }

  void run_level(const Level level, int first_gate) {
    V selector[kDiagramRows];
    const V* source = rows_of(level.selector);
#pragma GCC unroll 8
    for (int row = 0; row < kDiagramRows; ++row) selector[row] = source[row];
    for (int gate = first_gate; gate < first_gate + level.gates; ++gate) {
      const V* low = slots_[program_.gates[gate].low];
      const V* high = slots_[program_.gates[gate].high];
      V* out = slots_[kFirstGateSlot + gate];
#pragma GCC unroll 8
      for (int row = 0; row < kDiagramRows; ++row) out[row] = select(selector[row], high[row], low[row]);
    }
  }

  const Program& program_;
  V columns_[3][kDiagramRows + 2];  // each row's west neighbours, cells and east neighbours
  V features_[kFeatures][kDiagramRows];
  V slots_[kFirstGateSlot + kMaxGates][kDiagramRows];
};

// One generation of rows [first, end), and of up to kDiagramRows - 1 more. `to` may be `from`.
template <class V>
void sweep_general(const Program& program, const V* from, V* to, long first, long end) {
  DiagramRunner<V> runner(program);
  V above = from[first - 1];
  for (long row = first; row < end; row += kDiagramRows) {
    const V* next = runner.run(above, from + row);
    above = from[row + kDiagramRows - 1];
#pragma GCC unroll 8
    for (int offset = 0; offset < kDiagramRows; ++offset) to[row + offset] = next[offset];
  }
}

}  // namespace tilelife::kernel
