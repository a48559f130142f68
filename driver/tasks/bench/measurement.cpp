#include "driver/tasks/bench/measurement.hpp"

#include "driver/support/errors.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/bench/probes.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "driver/tasks/ranks/shared_engine.hpp"
#include "tiles/engines/hash_engine.hpp"
#include "tiles/engines/tile_engine.hpp"

namespace tilelife::driver {
namespace {

// However fast the machine, a sample is runs that come to so long, unless making them has taken twice that.
constexpr double kSecondsOfSample = 0.2;

struct TimedRun {
  double seconds;
  Measurement::Work work;
};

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

template <class Runner>
TimedRun finish_run(const Measurement& row, Runner& runner) {
  const auto before = runner.work_done();
  const double seconds = time_to_reach(row.workload.generations, runner);
  const auto after = runner.work_done();
  const std::uint64_t digest = row.workload.is_on_torus()
                                   ? folded_digest(row.workload, runner.tiles(), runner.threads())
                                   : runner.digest();
  return {
      seconds,
      {.cell_updates = static_cast<double>(after.cell_updates - before.cell_updates),
       .serial_share = 1 - (after.shared_time - before.shared_time) / std::chrono::duration<double>(seconds),
       .signature_matches = is_signed(row, digest)}};
}

template <class Runner>
TimedRun run_workload(const Measurement& row) {
  Runner runner(row.engine);
  runner.load(make_copies(row.workload, row.copies, row.engine));
  start_threads(runner.threads());
  return finish_run(row, runner);
}

TimedRun run_board(const Measurement& row) {
  tiles::TileEngine runner(row.engine);
  runner.use_sheets(tiles::SheetUse::kEverywhere);
  runner.load(make_copies(row.workload, row.copies, row.engine));
  start_threads(runner.threads());
  time_to_reach(kUntimedGenerations, runner);
  if (!runner.has_sheets()) throw Failure(kStoppedAtLimit, "a board of the sweep does not fit in memory");
  const std::uint64_t visits = runner.work_done().sheet_cell_visits;
  TimedRun run = finish_run(row, runner);
  // Each visit reads a bit and writes it.
  run.work.bytes_moved = static_cast<double>(runner.work_done().sheet_cell_visits - visits) / 4;
  return run;
}

TimedRun run_on_team(const Measurement& row) {
  row.team->configure({row.engine.threads, row.engine.kernel->name, 0, row.engine.coasting, row.pin},
                      row.ranks);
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
  return {seconds,
          {.cell_updates = static_cast<double>(total.cell_updates),
           .serial_share = 1 - total.stepping_on_all_threads / total.stepping,
           .exchange_share = total.exchanging / on_all_ranks,
           .wait_share = 1 - (total.exchanging + total.stepping) / on_all_ranks,
           .bytes_per_generation =
               static_cast<double>(total.bytes_sent) / static_cast<double>(row.workload.generations),
           .signature_matches = is_signed(row, runner.cells().folded_digest(order))}};
}

TimedRun run_once(const Measurement& row) {
  if (row.team != nullptr) return run_on_team(row);
  if (row.roof) return run_board(row);
  return row.workload.hashes ? run_workload<tiles::HashEngine>(row) : run_workload<tiles::TileEngine>(row);
}

}  // namespace

void Measurement::take_sample() {
  pin_threads(cpus);
  const Stopwatch stopwatch;
  double total = 0;
  int count = 0;
  for (; total < kSecondsOfSample && stopwatch.seconds() < 2 * kSecondsOfSample; ++count) {
    TimedRun run = run_once(*this);
    total += run.seconds;
    run.work.serial_share = std::min(run.work.serial_share, work.serial_share);
    run.work.signature_matches = run.work.signature_matches && work.signature_matches;
    const StopHold hold = hold_off_stop();
    work = run.work;
  }
  const int probing = std::min(engine.threads, tiles::platform->processors());
  const double byte_time = roof ? time_of_byte(*engine.kernel, probing, bytes()) : 0;
  const double circuit_time = roof ? time_of_circuit(*engine.kernel, probing) : 0;
  const double logic_time = roof ? time_of_logic(*engine.kernel, probing) : 0;

  const StopHold hold = hold_off_stop();
  samples.seconds.push_back(total / count);
  runs += count;
  if (!roof) return;
  roof->byte_times.seconds.push_back(byte_time);
  roof->circuit_times.seconds.push_back(circuit_time);
  roof->logic_times.seconds.push_back(logic_time);
}

Generation Measurement::timed_generations() const {
  return workload.generations - (roof ? kUntimedGenerations : 0);
}

double Measurement::bytes() const {
  const auto [width, height] = workload.size_of(copies);
  return static_cast<double>(width) * static_cast<double>(height) / 8;
}

std::string Measurement::bound_by() const {
  if (updates_per_second() < limit() * 0.6) return "overheads";
  return bandwidth_limit() < roof->circuit_limit() ? roof->level : "core";
}

}  // namespace tilelife::driver
