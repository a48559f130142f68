#include "driver/tasks/bench/measurement.hpp"

#include "driver/support/errors.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "driver/tasks/ranks/shared_engine.hpp"
#include "tiles/engines/hash_engine.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::driver {
namespace {

// However fast the machine, a sample is runs that come to so long, unless making them has taken twice that.
constexpr double kSecondsOfSample = 0.2;

double time_to_reach(Generation goal, Engine& engine) {
  const Stopwatch stopwatch;
  const tiles::Stop stop = engine.advance_to(goal, {});
  if (stop == tiles::Stop::kAsked) throw tiles::Interrupt::Raised();
  if (stop != tiles::Stop::kArrived)
    throw Failure(kStoppedAtLimit, "the workload has reached the memory limit; use a smaller --size");
  return stopwatch.seconds();
}

bool is_signed(const Measurement& row, std::uint64_t folded_digest) {
  return folded_digest == row.workload.signature * static_cast<std::uint64_t>(row.size());
}

void load_workload(const Measurement& row, Engine& runner) {
  runner.load(make_copies(row.workload, row.copies, row.engine));
  start_threads(runner.threads());
}

Measurement::Work finish_run(const Measurement& row, auto& runner) {
  const auto before = runner.work_done();
  const std::chrono::duration<double> time(time_to_reach(row.workload.generations, runner));
  const auto after = runner.work_done();
  const std::uint64_t digest = row.workload.is_on_torus()
                                   ? folded_digest(row.workload, runner.tiles(), runner.threads())
                                   : runner.digest();
  return {.seconds = time.count(),
          .cell_updates = static_cast<double>(after.cell_updates - before.cell_updates),
          .serial_share = 1 - (after.shared_time - before.shared_time) / time,
          .signature_matches = is_signed(row, digest)};
}

Measurement::Work run_here(const Measurement& row) {
  if (row.workload.hashes) {
    tiles::HashEngine runner(row.engine);
    load_workload(row, runner);
    return finish_run(row, runner);
  }
  tiles::TileEngine runner(row.engine);
  if (row.roof) runner.use_sheets(tiles::SheetUse::kEverywhere);
  load_workload(row, runner);
  if (row.roof) time_to_reach(Measurement::kUntimedGenerations, runner);
  if (row.roof && !runner.has_sheets())
    throw Failure(kStoppedAtLimit, "a board of the sweep does not fit in memory");
  const std::uint64_t visits = runner.work_done().sheet_cell_visits;
  Measurement::Work work = finish_run(row, runner);
  // Each visit reads a bit and writes it.
  work.bytes_moved = static_cast<double>(runner.work_done().sheet_cell_visits - visits) / 4;
  return work;
}

Measurement::Work run_on_team(const Measurement& row) {
  row.team->configure({row.engine.threads, row.engine.kernel->name, 0, row.pin}, row.ranks);
  SharedEngine runner(*row.team, row.engine);
  const CopiesOrder order = {std::string(row.workload.name), row.copies};
  runner.load(row.team->make_copies(order));
  const std::vector<Load> before = runner.cells().loads();
  const double seconds = time_to_reach(row.workload.generations, runner);
  Load total;
  for (int rank = 0; rank < row.ranks; ++rank) {
    const Load& load = runner.cells().loads()[rank];
    total.stepping += load.stepping;
    total.stepping_on_all_threads += load.stepping_on_all_threads;
    total.exchanging += load.exchanging - before[rank].exchanging;
    total.bytes_sent += load.bytes_sent - before[rank].bytes_sent;
    total.cell_updates += load.cell_updates;
  }
  const std::chrono::duration<double> on_all_ranks(seconds * row.ranks);
  return {
      .seconds = seconds,
      .cell_updates = static_cast<double>(total.cell_updates),
      .serial_share = 1 - total.stepping_on_all_threads / total.stepping,
      .exchange_share = total.exchanging / on_all_ranks,
      .wait_share = 1 - (total.exchanging + total.stepping) / on_all_ranks,
      .bytes_per_generation = static_cast<double>(total.bytes_sent) / static_cast<double>(row.generations()),
      .signature_matches = is_signed(row, runner.cells().folded_digest(order))};
}

}  // namespace

void Measurement::take_sample() {
  pin_threads(cpus);
  const Stopwatch stopwatch;
  double total = 0;
  int count = 0;
  for (; total < kSecondsOfSample && stopwatch.seconds() < 2 * kSecondsOfSample; ++count) {
    Work run = team != nullptr ? run_on_team(*this) : run_here(*this);
    total += run.seconds;
    run.serial_share = std::min(run.serial_share, work.serial_share);
    run.signature_matches = run.signature_matches && work.signature_matches;
    const StopHold hold = hold_off_stop();
    work = run;
  }
  if (roof)
    roof->take_sample(*engine.kernel, std::min(engine.threads, tiles::platform->processors()), bytes());
  const StopHold hold = hold_off_stop();
  samples.add(total / count);
  runs += count;
}

}  // namespace tilelife::driver
