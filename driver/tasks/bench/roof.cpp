// Probes of what the processors can do at best.
#include <cstring>

#include "driver/support/system/console.hpp"
#include "driver/tasks/bench/measurement.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "tiles/store/piece_pool.hpp"

namespace tilelife::driver {
namespace {

// Each thread has so many zeroed vectors of its own, and all repeat work(vectors) until one time. Returns the
// seconds for one call on any thread.
double time_together(const kernel::Kernel& kernel, int threads, long vectors,
                     const std::function<void(Word*)>& work) {
  constexpr double kSecondsOfProbe = 0.04;
  const Stopwatch stopwatch;
  std::vector<double> starts(threads);
  std::vector<double> ends(threads);
  std::atomic<long> all_calls = 0;
  run_together(threads, [&](int thread, const AwaitOthers& await_others) {
    const tiles::Pages pages(vectors * kernel.lanes * sizeof(Word));
    auto* words = static_cast<Word*>(std::memset(pages.data(), 0, pages.bytes()));
    work(words);
    await_others();
    starts[thread] = stopwatch.seconds();
    long calls = 0;
    for (; calls == 0 || stopwatch.seconds() < starts[thread] + kSecondsOfProbe; ++calls) work(words);
    ends[thread] = stopwatch.seconds();
    all_calls += calls;
  });
  return (std::ranges::max(ends) - std::ranges::min(starts)) / static_cast<double>(all_calls);
}

double time_of_circuit(const kernel::Kernel& kernel, int threads) {
  constexpr long kPasses = 500;
  const auto work = [&](Word* band) { kernel.probe_circuit(band, kPasses); };
  return time_together(kernel, threads, kernel::band_vectors(kernel::kProbeColumns, 4), work) /
         (2.0 * kPasses * kernel::kProbeColumns * kernel.lanes * kernel::kWordBits);
}

double time_of_byte(const kernel::Kernel& kernel, int threads, double bytes) {
  constexpr long kLeastBytesOfCall = 4 << 20;
  const long vector_bytes = kernel.lanes * static_cast<long>(sizeof(Word));
  const long vectors = static_cast<long>(bytes) / threads / vector_bytes;
  const long passes = kLeastBytesOfCall / (vectors * vector_bytes) + 1;
  return time_together(kernel, threads, vectors,
                       [&](Word* words) { kernel.stream(words, vectors, passes); }) /
         static_cast<double>(2 * passes * vectors * vector_bytes);
}

}  // namespace

double time_of_logic(const kernel::Kernel& kernel, int threads) {
  constexpr long kRounds = 20'000;
  const double vectors = double{kRounds} * kernel::kProbeOperations / kernel.operations_for_life;
  return time_together(kernel, threads, 1, [&](Word*) { kernel.probe(kRounds); }) /
         (vectors * kernel.lanes * kernel::kWordBits);
}

void Roof::take_sample(const kernel::Kernel& kernel, int threads, double bytes) {
  byte_times.add(time_of_byte(kernel, threads, bytes));
  circuit_times.add(time_of_circuit(kernel, threads));
  logic_times.add(time_of_logic(kernel, threads));
}

}  // namespace tilelife::driver
