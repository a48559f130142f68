// Any rule of the 3x3 neighbourhood, by running its decision diagram on several vectors at a time.
#pragma once

#include "kernel/features.hpp"
#include "kernel/gate.hpp"
#include "kernel/program.hpp"

namespace tilelife::kernel {

// Enough vectors to pay for decoding a gate, and few enough to keep a selector in registers.
inline constexpr int kDiagramSites = 8;

template <class V>
class DiagramRunner {
 public:
  [[gnu::always_inline]] explicit DiagramRunner(const Program& program) : program_(program) {
#pragma GCC unroll 8
    for (int site = 0; site < kDiagramSites; ++site) {
      slots_[kZeroSlot][site] = V(Word{0});
      slots_[kOneSlot][site] = V(~Word{0});
    }
  }

  // The next state of consecutive vectors. `corner` is the north-western neighbour of the first, and
  // the others lie so many vectors further for each step east and south.
  template <long kEast, long kSouth>
  [[gnu::always_inline]] const V* run(const V* corner) {
    const auto cells_of = [corner](int cell) { return corner + cell % 3 * kEast + cell / 3 * kSouth; };
    const int sites_with_features = program_.reads_features ? kDiagramSites : 0;
#pragma GCC unroll 1
    for (int site = 0; site < sites_with_features; ++site) {
      neighbourhood_features([&](int cell) { return cells_of(cell)[site]; },
                             [&](int feature, const V& value) { features_[feature][site] = value; });
    }
    int first_gate = 0;
    for (int level = 0; level < program_.level_count; ++level) {
      const auto [selector, gates] = program_.levels[level];
      run_level(
          selector < kNeighbourhoodCells ? cells_of(selector) : features_[selector - kNeighbourhoodCells],
          first_gate, gates);
      first_gate += gates;
    }
    return slots_[program_.result_slot];
  }

 private:
  [[gnu::always_inline]] void run_level(const V* source, int first_gate, int gates) {
    V selector[kDiagramSites];
#pragma GCC unroll 8
    for (int site = 0; site < kDiagramSites; ++site) selector[site] = source[site];
    for (int gate = first_gate; gate < first_gate + gates; ++gate) {
      const V* low = slots_[program_.gates[gate].low];
      const V* high = slots_[program_.gates[gate].high];
      V* out = slots_[kFirstGateSlot + gate];
#pragma GCC unroll 8
      for (int site = 0; site < kDiagramSites; ++site)
        out[site] = select(selector[site], high[site], low[site]);
    }
  }

  const Program& program_;
  V features_[kFeatures][kDiagramSites];
  V slots_[kFirstGateSlot + kMaxGates][kDiagramSites];
};

}  // namespace tilelife::kernel
