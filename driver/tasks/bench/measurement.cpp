#include "driver/tasks/bench/measurement.hpp"

#include "driver/support/errors.hpp"
#include "driver/support/system/console.hpp"
#include "tiles/engines/hash_engine.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::driver {
namespace {

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

}  // namespace

void Measurement::run_once() { workload->hashes ? run_on<tiles::HashEngine>() : run_on<tiles::TileEngine>(); }

template <class Runner>
void Measurement::run_on() {
  Runner runner(engine);
  runner.load(make_copies(*workload, size, engine));
  const Stopwatch stopwatch;
  if (runner.advance(workload->generations) != tiles::Stop::kArrived) {
    throw Failure(kStoppedAtLimit, "the workload has reached the memory limit; use a smaller --size");
  }
  times.push_back(stopwatch.seconds());
  cell_updates = runner.work_done().cell_updates;
  serial_share = std::min(
      serial_share, 1 - std::chrono::duration<double>(runner.work_done().shared_time).count() / times.back());
  signature_matches = signature_matches && has_signature(*workload, size, runner);
}

double Measurement::seconds() const { return median_of(times); }

double Measurement::spread() const { return (std::ranges::max(times) - std::ranges::min(times)) / seconds(); }

void Measurement::compare_with(const Measurement& base) {
  speedup = base.seconds() / seconds() * static_cast<double>(size) / static_cast<double>(base.size);
  efficiency = speedup * base.engine.threads / engine.threads;
}

double cell_operations_per_second(const kernel::Kernel& kernel) {
  constexpr long kRounds = 2'000'000;
  std::vector<double> times(9);
  for (double& time : times) {
    const Stopwatch stopwatch;
    kernel.probe(kRounds);
    time = stopwatch.seconds();
  }
  return double{kRounds} * kernel::kProbeOperations / median_of(times) * kernel.lanes * kernel::kWordBits;
}

}  // namespace tilelife::driver
