// The engine on whole workloads. Each result is checked against the population that bgolly gives.
#include <benchmark/benchmark.h>

#include <filesystem>

#include "driver/commands/common_options.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::bench {
namespace {

using Settings = std::vector<std::pair<std::string, std::string>>;

Settings golly_pattern(const std::string& name) {
  return {{"PATTERN", "/usr/share/golly/Patterns/Life/" + name}};
}
Settings gliders(const std::string& count) {
  return {{"--scatter", "glider"}, {"--count", count}, {"--area", "1e6x1e6"}};
}
Settings soup_of(const std::string& size, const std::string& rule = "Life") {
  return {{"--soup", size}, {"--rule", rule}};
}

// The benchmark's argument is the number of threads.
void advance(benchmark::State& state, const Settings& settings, tiles::Generation generations,
             std::uint64_t population) {
  if (settings[0].first == "PATTERN" && !std::filesystem::exists(settings[0].second))
    return state.SkipWithError("needs the golly package");
  driver::Arguments arguments;
  for (const auto& [key, value] : settings) arguments.set(key, {value});

  std::uint64_t updates = 0;
  for ([[maybe_unused]] const auto iteration : state) {
    tiles::TileEngine engine({.threads = static_cast<int>(state.range(0))});
    engine.load(driver::make_start(driver::parse_start(arguments, engine.options())).pattern);
    const driver::Stopwatch stopwatch;
    engine.advance(generations);
    state.SetIterationTime(stopwatch.seconds());
    updates += engine.work_done().cell_updates;
    if (engine.summary().population != population) return state.SkipWithError("the population is wrong");
  }
  state.counters["updates"] = {static_cast<double>(updates), benchmark::Counter::kIsRate};
}

constexpr auto kOnOneAndTwoThreads = [](auto* benchmark) {
  benchmark->ArgName("threads")->Arg(1)->Arg(2)->UseManualTime()->Unit(benchmark::kMillisecond);
};

BENCHMARK_CAPTURE(advance, soup, soup_of("4096x4096"), 1'000, 743'216)->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, ash, soup_of("1024x1024"), 20'000, 34'262)->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, lidka, golly_pattern("Methuselahs/lidka-predecessor.rle"), 30'000, 1'623)
    ->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, scatter, gliders("200"), 50'000, 1'000)->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, breeder, golly_pattern("Breeders/breeder.lif"), 10'000, 142'528)
    ->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, circuit, golly_pattern("Signal-Circuitry/Turing-Machine-3-state.rle"), 20'000,
                  36'346)
    ->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, day_and_night, soup_of("2048x2048", "B3678/S34678"), 1'000, 1'900'469)
    ->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, hensel, soup_of("2048x2048", "B34eq6c/S23-a4it5"), 1'000, 1'896'331)
    ->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, plane, soup_of("2048x2048"), 1'000, 192'840)->Apply(kOnOneAndTwoThreads);
BENCHMARK_CAPTURE(advance, torus, soup_of("2048x2048", "B3/S23:T2048,2048"), 1'000, 180'123)
    ->Apply(kOnOneAndTwoThreads);

}  // namespace
}  // namespace tilelife::bench
