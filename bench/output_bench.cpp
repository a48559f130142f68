// What surrounds the engine: making, reading and writing patterns, pages, and the census of soups.
#include <benchmark/benchmark.h>

#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/tasks/batch/batch_inputs.hpp"
#include "driver/tasks/batch/chunk_executor.hpp"
#include "driver/views/pages/page_printer.hpp"

namespace tilelife::bench {
namespace {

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
driver::Pattern square_soup(const benchmark::State& state) {
  return driver::make_soup({.size = {state.range(0), state.range(0)}});
}

void make_soup(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state) square_soup(state);
  state.SetItemsProcessed(static_cast<std::int64_t>(state.iterations()) * state.range(0) * state.range(0));
}

void write_page(const driver::CellSource& pattern, const driver::PatternInfo& /*info*/,
                driver::Output& output) {
  driver::PagePrinter({.size = {100'000, 100'000}}, output).print(pattern, std::nullopt, nullptr);
}

template <driver::ArrayWriter kWrite>
void write_array(const driver::CellSource& pattern, const driver::PatternInfo& /*info*/,
                 driver::Output& output) {
  kWrite(pattern, pattern.summary().bounds, output);
}

void write_soup(benchmark::State& state, driver::PatternWriter write) {
  driver::Pattern soup = square_soup(state);
  CountingOutput output;
  for ([[maybe_unused]] const auto iteration : state) write(*soup, {}, output);
  state.SetBytesProcessed(output.total());
}

void read_soup(benchmark::State& state, driver::PatternWriter write) {
  driver::Pattern soup = square_soup(state);
  const std::uint64_t digest = soup->digest();
  driver::StringOutput output;
  write(*soup, {}, output);
  for ([[maybe_unused]] const auto iteration : state) {
    state.PauseTiming();
    auto source = driver::open_memory("soup", output.text());
    state.ResumeTiming();
    soup = driver::read_pattern(std::move(source), {}).pattern;
  }
  if (soup->digest() != digest) state.SkipWithError("the cells are wrong");
  state.SetBytesProcessed(static_cast<std::int64_t>(state.iterations() * output.text().size()));
}

// The benchmark's argument is the number of threads.
void census_of_soups(benchmark::State& state) {
  driver::BatchRequest job;
  job.source = driver::BatchRequest::Source::kSoups;
  job.count = 10'000;
  job.engine.threads = static_cast<int>(state.range(0));
  driver::Totals totals;
  for ([[maybe_unused]] const auto iteration : state) {
    driver::BatchInputs supply(job, {});
    driver::ChunkExecutor(job).run({[&] { return supply.next(); }},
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
BENCHMARK_CAPTURE(write_soup, pgm, write_array<driver::write_pgm>)
    ->Arg(16'384)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, npy, write_array<driver::write_npy>)
    ->Arg(16'384)
    ->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(write_soup, matrix, write_array<driver::write_matrix>)
    ->Arg(4096)
    ->Unit(benchmark::kMillisecond);
BENCHMARK(census_of_soups)->ArgName("threads")->Arg(1)->Arg(2)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tilelife::bench
