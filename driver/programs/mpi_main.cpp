// Rank 0 runs the command as plain tilelife would. Once it has found the arguments good, it calls the others.
#include "driver/commands/common_options.hpp"
#include "driver/patterns/rules/rule_text.hpp"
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

class Leader {
 public:
  explicit Leader(Link& link) : link_(link) {}

  int run(int argc, char** argv) {
    std::vector<Command> commands = {run_command(), batch_command(), bench_command(/*on_ranks=*/true)};
    commands[0].run = [this](const Arguments& arguments) { return run_on_team(arguments); };
    std::ranges::find(commands[0].options, "--engine", &Option::names)->help =
        "tiles, or auto (the default), which here is the same";
    commands[0].examples =
        "mpirun -n 64 --map-by node --bind-to none tilelife-mpi run --soup 1e6x1e6 -g 1e5 -e 1000 "
        "--rows rows.csv --checkpoint big.tiles";
    commands[1].run = [this](const Arguments& arguments) {
      return run_batch(parse_batch_request(arguments, listed_rules(arguments)),
                       [this](auto&... work) { lead(work...); });
    };
    commands[1].examples =
        "mpirun -n 8 --map-by node --bind-to none tilelife-mpi batch --soups 1e9 --period 3 -o rows.csv "
        "--census census.csv";
    commands[2].run = [this](const Arguments& arguments) {
      const BenchRequest request = parse_bench_request(arguments, link_.size());
      return run_bench(request, &call_team());
    };
    commands[2].examples =
        "mpirun -n 16 --map-by node --bind-to none tilelife-mpi bench -w dense --scaling weak -t 32";
    const int status = run_program(kProgram, commands, argc, argv);
    if (has_work_out_) link_.abort(status);
    if (team_) team_->dismiss();
    if (!has_called_) call({});
    return status;
  }

 private:
  void call(const Call& call) {
    has_called_ = true;
    for (int rank = 1; rank < link_.size(); ++rank) link_.post(rank, Link::Channel::kOrders, pack(call));
    link_.flush();
  }

  Team& call_team() {
    call({Call::Work::kTeam});
    return team_.emplace(link_);
  }

  // A rank works out for itself what the user has not said.
  int run_on_team(const Arguments& arguments) {
    RunRequest request = parse_run_request(arguments, /*on_ranks=*/true);
    const tiles::EngineOptions& options = request.start.reading.engine;
    Team& team = call_team();
    team.configure({arguments.has("--threads") ? options.threads : 0,
                    options.kernel != nullptr ? options.kernel->name : "",
                    arguments.has("--max-memory") ? options.memory_limit : 0, options.coasting},
                   team.size());
    request.start.reading.backend = &team;
    return run_pattern(request);
  }

  void lead(const BatchRequest& request, const ChunkSupply& supply, const TakeResult& take) {
    std::vector<std::string> rules(request.sweep.rules.size());
    std::ranges::transform(request.sweep.rules, rules.begin(), rule_name);
    call({Call::Work::kBatch, rules});
    has_work_out_ = true;
    has_work_out_ = !lead_batch(link_, request, supply, take);
  }

  Link& link_;
  std::optional<Team> team_;
  bool has_called_ = false;
  bool has_work_out_ = false;
};

// A signal only raises the flag, which rank 0 learns of with the next answer.
void follow(Link& link, int argc, char** argv) {
  const auto call = unpack<Call>(link.receive(0, Link::Channel::kOrders));
  const LastResort nothing_to_save([](const Ending&) {});
  const StopHold hold = hold_off_stop();
  if (call.work == Call::Work::kTeam) {
    const StopWatcher watcher;
    Member(link).serve();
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
  MpiLink link(argc, argv);
  try {
    if (link.rank() == 0) return Leader(link).run(argc, argv);
    follow(link, argc, argv);
    return kDone;
  } catch (...) {
    link.abort(report_failure(kProgram));
  }
}
