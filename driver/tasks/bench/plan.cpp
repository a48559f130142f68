#include "driver/tasks/bench/plan.hpp"

#include <cmath>
#include <numeric>

#include "driver/support/system/machine.hpp"
#include "driver/support/system/stopping.hpp"

namespace tilelife::driver {
namespace {

// The largest board is three times the caches, or this if that is more, and fills at most a part of the
// memory.
constexpr double kLeastBytesOfLargestBoard = 64 << 20;
constexpr double kMemoryForByteOfBoard = 4;
constexpr Coord kMostCopiesAcross = 32;
// For each thread, in a run of a board.
constexpr double kUpdatesOfBoardRun = 3e10;

class Planning {
 public:
  Planning(const BenchRequest& request, Team* team)
      : request_(request),
        team_(team),
        memory_(default_memory_limit(cgroup_limits())),
        processors_(default_threads(cgroup_limits())) {}

  [[nodiscard]] Curve scaling(const Workload& workload, const kernel::Kernel* kernel) const;
  [[nodiscard]] Curve sweep(int threads, const kernel::Kernel* kernel) const;

 private:
  [[nodiscard]] Measurement row_for(const kernel::Kernel* kernel, int threads) const;

  const BenchRequest& request_;
  Team* team_;
  std::uint64_t memory_;
  int processors_;
};

Measurement Planning::row_for(const kernel::Kernel* kernel, int threads) const {
  Cpus cpus = this_hardware().places(request_.pin, threads);
  const bool is_oversubscribed = threads > processors_ || (!cpus.empty() && threads > std::ssize(cpus));
  return {.engine = {kernel, threads, memory_, /*coasting=*/false, stop_token()},
          .pin = request_.pin,
          .cpus = std::move(cpus),
          .is_oversubscribed = is_oversubscribed,
          .team = team_};
}

Curve Planning::scaling(const Workload& workload, const kernel::Kernel* kernel) const {
  const bool grows = request_.weak || request_.size > 1 || team_ != nullptr;
  const Workload* on_torus = grows ? workload_on_torus(workload.name) : nullptr;
  Curve curve;
  for (const int ranks : request_.ranks) {
    for (const int threads : request_.threads) {
      Measurement& row = curve.emplace_back(row_for(kernel, threads));
      row.workload = on_torus != nullptr ? *on_torus : workload;
      row.ranks = ranks;
      row.is_weak = request_.weak;
      if (on_torus != nullptr) row.copies.height = request_.size * (request_.weak ? row.cores() : 1);
    }
  }
  const auto copies_on_rank = [](const Measurement& row) { return divide_up(row.size(), row.ranks); };
  const Measurement& largest = *std::ranges::max_element(curve, {}, copies_on_rank);
  if (on_torus != nullptr) require_room_for(*on_torus, {1, copies_on_rank(largest)}, largest.engine);
  return curve;
}

// Each thread's share grows fourfold, from one copy on.
Curve Planning::sweep(int threads, const kernel::Kernel* kernel) const {
  const Hardware& hardware = this_hardware();
  const std::vector<double> caches =
      hardware.cache_bytes(hardware.places(request_.pin == "none" ? "spread" : request_.pin, threads));
  const double bytes_of_copies = static_cast<double>(threads) * 256 * 256 / 8;
  const double largest =
      std::min(std::max(3 * std::reduce(caches.begin(), caches.end()), kLeastBytesOfLargestBoard),
               static_cast<double>(memory_) / kMemoryForByteOfBoard);
  const auto most_each = static_cast<Coord>(std::max(1.0, largest / bytes_of_copies));
  std::vector<Coord> shares;
  for (Coord each = 1; 2 * each <= most_each; each *= 4) shares.push_back(each);
  shares.push_back(most_each);

  Curve curve;
  for (const Coord each : shares) {
    Measurement& row = curve.emplace_back(row_for(kernel, threads));
    const Coord across =
        std::min<Coord>(std::bit_floor(static_cast<Word>(std::sqrt(each))), kMostCopiesAcross);
    row.copies = {across, each / across * threads};
    const double generations =
        std::clamp(kUpdatesOfBoardRun / static_cast<double>(each) / 256 / 256, 45.0, 990.0);
    row.workload = dense_board(kUntimedGenerations + static_cast<Generation>(generations / 15) * 15);
    row.is_weak = true;
    const auto level = std::ranges::find_if(caches, [&](double bytes) { return row.bytes() < bytes; });
    row.roof = Roof{caches.empty() ? "unknown" : level_name(level - caches.begin(), caches.size()), caches};
  }
  return curve;
}

}  // namespace

std::vector<Curve> plan_curves(const BenchRequest& request, Team* team) {
  const Planning planning(request, team);
  std::vector<Curve> curves;
  for (const Workload* workload : request.workloads) {
    for (const kernel::Kernel* kernel : request.kernels)
      curves.push_back(planning.scaling(*workload, kernel));
  }
  for (const kernel::Kernel* kernel : request.kernels) {
    for (const int threads : request.sweep_threads) curves.push_back(planning.sweep(threads, kernel));
  }
  return curves;
}

}  // namespace tilelife::driver
