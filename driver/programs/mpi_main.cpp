// Rank 0 runs the command as plain tilelife would. Once it has found the arguments good, it calls the others.
#include "driver/commands/common_options.hpp"
#include "driver/programs/mpi_link.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/batch/batch.hpp"
#include "driver/tasks/bench/bench.hpp"
#include "driver/tasks/ranks/batch_ranks.hpp"
#include "driver/tasks/ranks/team.hpp"
#include "driver/tasks/run/run.hpp"

namespace tilelife::driver {
namespace {

constexpr const char* kProgram = "tilelife-mpi";

struct Call {
  enum class Work { kNone, kBatch, kTeam };

  Work work = Work::kNone;
  std::vector<std::string> rules;  // of a batch, as they may be from a file that only rank 0 can read

  static auto fields(auto& self) { return std::tie(self.work, self.rules); }
};

int lead(Link& link, int argc, char** argv) {
  Team team(link);
  Call::Work work = Call::Work::kNone;
  bool has_work_out = false;
  const auto call = [&](const Call& message) {
    work = message.work;
    link.send_to_each(1, link.size(), pack(message));
  };

  Command run = run_command();
  std::ranges::find(run.options, "--engine", &Option::names)->help =
      "tiles, or auto (the default), which here is the same";
  run.examples =
      "mpirun -n 64 --map-by node --bind-to none tilelife-mpi run --soup 1e6x1e6 -g 1e5 -e 1000 "
      "--rows rows.csv --checkpoint big.tiles";
  run.run = [&](const Arguments& arguments) {
    RunRequest request = parse_run_request(arguments, /*on_ranks=*/true);
    const tiles::EngineOptions& options = request.start.reading.engine;
    call({Call::Work::kTeam});
    // A rank works out for itself what the user has not said.
    team.configure({arguments.has("--threads") ? options.threads : 0,
                    options.kernel != nullptr ? options.kernel->name : "",
                    arguments.has("--max-memory") ? options.memory_limit : 0},
                   team.size());
    request.start.reading.backend = &team;
    return run_pattern(request);
  };

  Command batch = batch_command();
  batch.examples =
      "mpirun -n 8 --map-by node --bind-to none tilelife-mpi batch --soups 1e9 --period 3 -o rows.csv "
      "--census census.csv";
  batch.run = [&](const Arguments& arguments) {
    const std::vector<std::string> rules = listed_rules(arguments);
    return run_batch(parse_batch_request(arguments, rules), [&](const auto&... chunk_work) {
      call({Call::Work::kBatch, rules});
      has_work_out = true;
      has_work_out = !lead_batch(link, chunk_work...);
    });
  };

  Command bench = bench_command(/*on_ranks=*/true);
  bench.examples =
      "mpirun -n 16 --map-by node --bind-to none tilelife-mpi bench -w dense --scaling weak -t 32";
  bench.run = [&](const Arguments& arguments) {
    const BenchRequest request = parse_bench_request(arguments, link.size());
    call({Call::Work::kTeam});
    return run_bench(request, &team);
  };

  const int status = run_program(kProgram, {run, batch, bench}, argc, argv);
  if (has_work_out) link.abort(status);
  if (work == Call::Work::kTeam) team.dismiss();
  if (work == Call::Work::kNone) call({});
  return status;
}

// A signal only raises the flag, which rank 0 learns of with the next answer.
void follow(Link& link, int argc, char** argv) {
  const auto call = unpack<Call>(link.receive(0, Link::Channel::kOrders));
  const LastResort nothing_to_save([](const Ending&) {});
  const StopHold hold = hold_off_stop();
  if (call.work == Call::Work::kTeam) {
    const StopWatcher watcher;
    Team(link).serve();
  }
  if (call.work != Call::Work::kBatch) return;
  Command batch = batch_command();
  batch.run = [&](Arguments arguments) -> int {
    arguments.erase("--max-time");  // rank 0 says when to stop
    serve_batch(link, parse_batch_request(arguments, call.rules));
    return kDone;
  };
  if (const int status = run_program(kProgram, {batch}, argc, argv); status != kDone) link.abort(status);
}

}  // namespace
}  // namespace tilelife::driver

int main(int argc, char** argv) {
  using namespace tilelife::driver;
  const std::unique_ptr<Link> link = start_mpi(argc, argv);
  try {
    if (link->rank() == 0) return lead(*link, argc, argv);
    follow(*link, argc, argv);
    return kDone;
  } catch (...) {
    link->abort(report_failure(kProgram));
  }
}
