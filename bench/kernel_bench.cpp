// Each kernel alone, on full-height windows of random cells that stay in the first-level cache.
#include <benchmark/benchmark.h>

#include <memory>

#include "kernel/registry.hpp"
#include "tiles/model/rule.hpp"
#include "tiles/store/group.hpp"

namespace tilelife::bench {
namespace {

void step_windows(benchmark::State& state, const char* kernel_name) {
  const kernel::Kernel* kernel = kernel::find_kernel(kernel_name);
  if (kernel == nullptr) return state.SkipWithError("this processor does not run it");
  const tiles::Rule rule;
  tiles::Tile source;
  std::ranges::generate(source.rows, [word = kernel::Word{1}]() mutable { return word = tiles::mix(word); });
  std::array<tiles::Tile, 2> sinks;
  const auto bundle = std::make_unique<kernel::WindowBundle>();
  bundle->programs[0] = bundle->programs[1] = &rule.program_from(0);
  bundle->generations = kernel::kStripRows - 1;
  bundle->strips = kernel::kMaxTargetStrips;
  for (kernel::WindowLane& lane : bundle->lanes) {
    lane = {.shift = 24, .strips = bundle->strips, .target = {.columns = 0x00ffffffffffff00}};
    std::ranges::fill(lane.sources,
                      kernel::TilePair<const kernel::Word*>{source.rows.data(), source.rows.data()});
    std::ranges::fill(lane.sinks,
                      kernel::TilePair<kernel::Word*>{sinks[0].rows.data(), sinks[1].rows.data()});
  }
  for ([[maybe_unused]] const auto iteration : state) {
    kernel->step(*bundle);
    kernel->store(*bundle);
  }
  const int updates = kernel->lanes * 48 * bundle->strips * kernel::kStripRows * bundle->generations;
  state.counters["updates"] = {static_cast<double>(updates), benchmark::Counter::kIsIterationInvariantRate};
}

BENCHMARK_CAPTURE(step_windows, scalar, "scalar");
BENCHMARK_CAPTURE(step_windows, sse2, "sse2");
BENCHMARK_CAPTURE(step_windows, avx2, "avx2");
BENCHMARK_CAPTURE(step_windows, avx512, "avx512");
BENCHMARK_CAPTURE(step_windows, neon, "neon");

}  // namespace
}  // namespace tilelife::bench
