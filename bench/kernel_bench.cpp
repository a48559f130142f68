// Each kernel alone, on full-height windows and bands that stay in cache.
#include <benchmark/benchmark.h>

#include <memory>

#include "kernel/registry.hpp"
#include "tiles/model/rule.hpp"
#include "tiles/sheets/band.hpp"

namespace tilelife::bench {
namespace {

tiles::Tile noise_tile() {
  tiles::Tile tile;
  std::ranges::generate(tile.rows, [word = kernel::Word{1}]() mutable { return word = tiles::mix(word); });
  return tile;
}

void step_windows(benchmark::State& state, const char* kernel_name) {
  const kernel::Kernel* kernel = kernel::find_kernel(kernel_name);
  if (kernel == nullptr) return state.SkipWithError("this processor does not run it");
  const tiles::Rule rule;
  const tiles::Tile source = noise_tile();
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

void step_band(benchmark::State& state, const char* kernel_name) {
  const kernel::Kernel* kernel = kernel::find_kernel(kernel_name);
  if (kernel == nullptr) return state.SkipWithError("this processor does not run it");
  const tiles::Rule rule;
  const tiles::Box cells = tiles::Box::at({}, state.range(0), 1024);
  tiles::Band band(*kernel, {cells, cells}, cells.top, cells.bottom, kernel::kMaxBandGenerations);
  band.allocate();
  std::array<tiles::Tally, kernel::kMaxBandGenerations> tallies;
  const bool digested = state.range(1) != 0;
  // A band takes as long whatever its cells are.
  for ([[maybe_unused]] const auto iteration : state)
    band.step(rule, 0, band.depth(), std::span(tallies).first(digested ? tallies.size() : 0), digested);
  const auto updates = cells.width() * cells.height() * band.depth();
  state.counters["updates"] = {static_cast<double>(updates), benchmark::Counter::kIsIterationInvariantRate};
}

void band_shapes(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"width", "digests"})->ArgsProduct({{256, 1024, 4096}, {0, 1}});
}

BENCHMARK_CAPTURE(step_windows, scalar, "scalar");
BENCHMARK_CAPTURE(step_windows, sse2, "sse2");
BENCHMARK_CAPTURE(step_windows, avx2, "avx2");
BENCHMARK_CAPTURE(step_windows, avx512, "avx512");
BENCHMARK_CAPTURE(step_windows, neon, "neon");
BENCHMARK_CAPTURE(step_band, scalar, "scalar")->Apply(band_shapes);
BENCHMARK_CAPTURE(step_band, sse2, "sse2")->Apply(band_shapes);
BENCHMARK_CAPTURE(step_band, avx2, "avx2")->Apply(band_shapes);
BENCHMARK_CAPTURE(step_band, avx512, "avx512")->Apply(band_shapes);
BENCHMARK_CAPTURE(step_band, neon, "neon")->Apply(band_shapes);

}  // namespace
}  // namespace tilelife::bench
