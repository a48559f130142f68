// What surrounds the engine: making, reading and writing patterns, pages, and the census of soups.
#include <benchmark/benchmark.h>

#include "driver/batch/farm.hpp"
#include "driver/batch/supply.hpp"
#include "driver/formats/load.hpp"
#include "driver/formats/save.hpp"
#include "driver/formats/snapshot.hpp"

namespace tilelife::bench {
namespace {

using driver::Universe;

class CountingOutput final : public driver::Output {
 public:
  std::int64_t total() {
    flush();
    return total_;
  }

 private:
  void deliver(std::string_view bytes) override { total_ += std::ssize(bytes); }

  std::int64_t total_ = 0;
};

// The benchmark's argument is the side of the soup.
void add_square_soup(const benchmark::State& state, Universe& universe) {
  driver::add_soup({.size = {state.range(0), state.range(0)}}, {}, universe);
}

void make_soup(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state) {
    Universe universe;
    add_square_soup(state, universe);
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(state.iterations()) * state.range(0) * state.range(0));
}

void write_page(const Universe& universe, const driver::PatternInfo& /*info*/, driver::Output& output) {
  driver::PagePrinter({.size = {100'000, 100'000}}, output).print(universe, std::nullopt, nullptr);
}

void write_soup(benchmark::State& state, driver::PatternWriter write) {
  Universe universe;
  add_square_soup(state, universe);
  CountingOutput output;
  for ([[maybe_unused]] const auto iteration : state) write(universe, {}, output);
  state.SetBytesProcessed(output.total());
}

void read_soup(benchmark::State& state, driver::PatternWriter write) {
  Universe universe;
  add_square_soup(state, universe);
  const std::uint64_t digest = universe.digest();
  driver::StringOutput output;
  write(universe, {}, output);
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    auto source = driver::open_memory("soup", output.text());
    state.ResumeTiming();
    driver::read_pattern(std::move(source), {}, universe);
  }
  if (universe.digest() != digest) state.SkipWithError("the cells are wrong");
  state.SetBytesProcessed(static_cast<std::int64_t>(state.iterations() * output.text().size()));
}

// The benchmark's argument is the number of threads.
void census_of_soups(benchmark::State& state) {
  const driver::BatchJob job = {.source = driver::BatchJob::Source::kSoups,
                                .count = 10'000,
                                .engine = {.threads = static_cast<int>(state.range(0))}};
  driver::Totals totals;
  for ([[maybe_unused]] const auto iteration : state) {
    driver::Supply supply(job, {});
    driver::LocalFarm(job).run([&] { return supply.next(); },
                               [&](const driver::ChunkResult& result) { totals.append(result.totals); });
  }
  state.SetItemsProcessed(static_cast<std::int64_t>(totals.inputs));
}

// The larger soup has ten times the cells.
constexpr auto kAtTwoSizes = [](auto* benchmark) {
  benchmark->Arg(4096)->Arg(12'953)->Unit(benchmark::kMillisecond);
};

BENCHMARK(make_soup)->Apply(kAtTwoSizes);
BENCHMARK_CAPTURE(read_soup, rle, driver::write_rle)->Apply(kAtTwoSizes);
BENCHMARK_CAPTURE(read_soup, snapshot, driver::write_snapshot)->Apply(kAtTwoSizes);
BENCHMARK_CAPTURE(read_soup, life_106, driver::write_life_106)->Arg(4096)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, life_106, driver::write_life_106)->Arg(4096)->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, rle, driver::write_rle)->Apply(kAtTwoSizes);
BENCHMARK_CAPTURE(write_soup, snapshot, driver::write_snapshot)->Apply(kAtTwoSizes);
BENCHMARK_CAPTURE(write_soup, page, write_page)->Apply(kAtTwoSizes);
BENCHMARK(census_of_soups)->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tilelife::bench
