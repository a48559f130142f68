// Each kernel alone, on full-height windows and slabs of random cells that stay in cache.
#include <benchmark/benchmark.h>

#include <memory>
#include <vector>

#include "kernel/registry.hpp"
#include "tiles/model/rule.hpp"
#include "tiles/store/group.hpp"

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

void step_slabs(benchmark::State& state, const char* kernel_name) {
  const kernel::Kernel* kernel = kernel::find_kernel(kernel_name);
  if (kernel == nullptr) return state.SkipWithError("this processor does not run it");
  const tiles::Rule rule;
  const tiles::Tile source = noise_tile();
  tiles::Tile sink;
  std::vector<tiles::Tile> scratch(kernel::slab_scratch_bytes(kernel->lanes) / sizeof(tiles::Tile) + 1);
  const auto bundle = std::make_unique<kernel::SlabBundle>();
  bundle->programs[0] = bundle->programs[1] = &rule.program_from(0);
  bundle->generations = static_cast<int>(state.range(0));
  bundle->tile_rows = kernel::kMaxSlabTileRows;
  bundle->tallied = bundle->digested = state.range(1) != 0;
  bundle->scratch = scratch.data();
  std::ranges::fill(bundle->end_tallied_row, tiles::kGroupSide);
  for (kernel::SlabLane& lane : bundle->lanes) {
    for (auto& row : lane.sources) std::ranges::fill(row, source.rows.data());
    for (auto& row : lane.sinks) std::ranges::fill(row, sink.rows.data());
  }
  for ([[maybe_unused]] const auto iteration : state) kernel->step_slabs(*bundle);
  const auto updates = tiles::kGroupSide * tiles::kGroupSide * kernel->lanes * bundle->generations;
  state.counters["updates"] = {static_cast<double>(updates), benchmark::Counter::kIsIterationInvariantRate};
}

void slab_passes(benchmark::internal::Benchmark* benchmark) {
  benchmark->ArgNames({"generations", "digests"})->Args({7, 0})->Args({15, 0})->Args({15, 1});
}

BENCHMARK_CAPTURE(step_windows, scalar, "scalar");
BENCHMARK_CAPTURE(step_windows, sse2, "sse2");
BENCHMARK_CAPTURE(step_windows, avx2, "avx2");
BENCHMARK_CAPTURE(step_windows, avx512, "avx512");
BENCHMARK_CAPTURE(step_windows, neon, "neon");
BENCHMARK_CAPTURE(step_slabs, scalar, "scalar")->Apply(slab_passes);
BENCHMARK_CAPTURE(step_slabs, sse2, "sse2")->Apply(slab_passes);
BENCHMARK_CAPTURE(step_slabs, avx2, "avx2")->Apply(slab_passes);
BENCHMARK_CAPTURE(step_slabs, avx512, "avx512")->Apply(slab_passes);
BENCHMARK_CAPTURE(step_slabs, neon, "neon")->Apply(slab_passes);

}  // namespace
}  // namespace tilelife::bench
