// The rows that a benchmark will measure.
#include <cmath>
#include <numeric>

#include "driver/support/system/machine.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/bench/bench.hpp"

namespace tilelife::driver {
namespace {

// The largest board is three times the caches, or this if that is more, and fills at most a part of the
// memory.
constexpr double kLeastBytesOfLargestBoard = 64 << 20;
constexpr double kMemoryForByteOfBoard = 4;
constexpr Coord kMostCopiesAcross = 32;
// For each thread, in a run of a board.
constexpr double kUpdatesOfBoardRun = 3e10;

Measurement with_threads(Measurement row, int threads) {
  row.engine.threads = threads;
  row.cpus = this_hardware().places(row.pin, threads);
  row.is_oversubscribed =
      threads > default_threads(cgroup_limits()) || (!row.cpus.empty() && threads > std::ssize(row.cpus));
  return row;
}

Curve plan_scaling(const BenchRequest& request, const Workload& workload, Measurement model) {
  const bool grows = request.weak || request.size > 1 || model.team != nullptr;
  const Workload* on_torus = grows ? workload_on_torus(workload.name) : nullptr;
  model.workload = on_torus != nullptr ? *on_torus : workload;
  Curve curve;
  for (const int ranks : request.ranks) {
    for (const int threads : request.threads) {
      Measurement& row = curve.emplace_back(with_threads(model, threads));
      row.ranks = ranks;
      if (on_torus != nullptr) row.copies.height = request.size * (request.weak ? row.cores() : 1);
    }
  }
  const auto copies_on_rank = [](const Measurement& row) { return divide_up(row.size(), row.ranks); };
  const Measurement& largest = *std::ranges::max_element(curve, {}, copies_on_rank);
  if (on_torus != nullptr) require_room_for(*on_torus, copies_on_rank(largest), largest.engine);
  return curve;
}

// Each thread's share grows fourfold, from one copy on.
Curve plan_sweep(Measurement row) {
  const int threads = row.engine.threads;
  const std::vector<double> caches =
      this_hardware().cache_bytes(this_hardware().places(row.pin == "none" ? "spread" : row.pin, threads));
  const double largest =
      std::min(std::max(3 * std::reduce(caches.begin(), caches.end()), kLeastBytesOfLargestBoard),
               static_cast<double>(row.engine.memory_limit) / kMemoryForByteOfBoard);
  const auto most_each = static_cast<Coord>(std::max(1.0, largest * 8 / 256 / 256 / threads));
  std::vector<Coord> shares;
  for (Coord each = 1; 2 * each <= most_each; each *= 4) shares.push_back(each);
  shares.push_back(most_each);

  Curve curve;
  for (const Coord each : shares) {
    const Coord across =
        std::min<Coord>(std::bit_floor(static_cast<Word>(std::sqrt(each))), kMostCopiesAcross);
    row.copies = {across, each / across * threads};
    const auto generations = std::clamp<Generation>(kUpdatesOfBoardRun / 256 / 256 / each, 45, 990);
    row.workload = dense_board(Measurement::kUntimedGenerations + generations / 15 * 15);
    const auto level = std::ranges::find_if(caches, [&](double bytes) { return row.bytes() < bytes; });
    row.roof = Roof{caches.empty() ? "unknown" : level_name(level - caches.begin(), caches.size()), caches};
    curve.push_back(row);
  }
  return curve;
}

}  // namespace

std::vector<Curve> plan_curves(const BenchRequest& request, Team* team) {
  const std::uint64_t memory = default_memory_limit(cgroup_limits());
  const auto model_for = [&](const kernel::Kernel* kernel) -> Measurement {
    return {
        .engine = {kernel, 1, memory, /*coasting=*/false, stop_token()}, .pin = request.pin, .team = team};
  };
  std::vector<Curve> curves;
  for (const Workload* workload : request.workloads) {
    for (const kernel::Kernel* kernel : request.kernels)
      curves.push_back(plan_scaling(request, *workload, model_for(kernel)));
  }
  for (const kernel::Kernel* kernel : request.kernels) {
    for (const int threads : request.sweep_threads)
      curves.push_back(plan_sweep(with_threads(model_for(kernel), threads)));
  }
  return curves;
}

}  // namespace tilelife::driver
