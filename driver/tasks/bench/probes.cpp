#include "driver/tasks/bench/probes.hpp"

#include <algorithm>
#include <cstring>

#include "driver/support/system/console.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "tiles/store/piece_pool.hpp"

namespace tilelife::driver {
namespace {

constexpr double kSecondsOfProbe = 0.04;

// Each thread gets its work from prepare(), and then all repeat theirs until one time. Returns the seconds
// for one call on any thread.
template <class Prepare>
double time_together(int threads, const Prepare& prepare) {
  const Stopwatch stopwatch;
  std::vector<double> starts(threads);
  std::vector<double> ends(threads);
  std::atomic<long> all_calls = 0;
  run_together(threads, [&](int thread, const AwaitOthers& await_others) {
    const auto work = prepare();
    work();
    await_others();
    starts[thread] = stopwatch.seconds();
    long calls = 0;
    for (; calls == 0 || stopwatch.seconds() < starts[thread] + kSecondsOfProbe; ++calls) work();
    ends[thread] = stopwatch.seconds();
    all_calls += calls;
  });
  return (std::ranges::max(ends) - std::ranges::min(starts)) / static_cast<double>(all_calls);
}

tiles::Pages zeroed_pages(std::size_t bytes) {
  tiles::Pages pages(bytes);
  std::memset(pages.data(), 0, bytes);
  return pages;
}

}  // namespace

double time_of_logic(const kernel::Kernel& kernel, int threads) {
  constexpr long kRounds = 20'000;
  const double updates = double{kRounds} * kernel::kProbeOperations / kernel.operations_for_life *
                         kernel.lanes * kernel::kWordBits;
  return time_together(threads, [&] { return [&] { kernel.probe(kRounds); }; }) / updates;
}

double time_of_circuit(const kernel::Kernel& kernel, int threads) {
  constexpr long kPasses = 500;
  const auto prepare = [&] {
    const long words = kernel::band_vectors(kernel::kProbeColumns, 4) * kernel.lanes;
    return [&, pages = zeroed_pages(words * sizeof(kernel::Word))] {
      kernel.probe_circuit(reinterpret_cast<kernel::Word*>(pages.data()), kPasses);
    };
  };
  return time_together(threads, prepare) /
         (2.0 * kPasses * kernel::kProbeColumns * kernel.lanes * kernel::kWordBits);
}

double time_of_byte(const kernel::Kernel& kernel, int threads, double bytes) {
  constexpr long kLeastBytesOfCall = 4 << 20;
  const long vector_bytes = kernel.lanes * static_cast<long>(sizeof(kernel::Word));
  const long vectors = static_cast<long>(bytes) / threads / vector_bytes;
  const long passes = kLeastBytesOfCall / (vectors * vector_bytes) + 1;
  const auto prepare = [&] {
    return [&, pages = zeroed_pages(vectors * vector_bytes)] {
      kernel.stream(reinterpret_cast<kernel::Word*>(pages.data()), vectors, passes);
    };
  };
  return time_together(threads, prepare) / static_cast<double>(2 * passes * vectors * vector_bytes);
}

}  // namespace tilelife::driver
