#include "driver/tasks/burn/burn.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <deque>

#include "driver/support/errors.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/record.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/burn/parity_board.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "driver/views/table.hpp"

namespace tilelife::driver {
namespace {

constexpr double kSecondsOnEachBoard = 0.05;
constexpr double kLeastBytesInMemory = 16 << 20;
// A broken core would fill a disk.
constexpr std::uint64_t kErrorsLogged = 10;

// Half of a worker's share of each cache, and then four times its share of them all.
std::vector<double> board_sizes(const BurnRequest& request) {
  const auto workers = static_cast<double>(request.cpus.size());
  std::vector<double> sizes = this_hardware().cache_bytes(request.cpus);
  double in_memory = 0;
  for (double& size : sizes) in_memory += 8 * (size /= 2 * workers);
  sizes.push_back(std::max(in_memory, kLeastBytesInMemory));
  for (double& size : sizes)
    size = std::min(size, static_cast<double>(request.engine.memory_limit) / workers / 12);
  return sizes;
}

struct alignas(64) Burner {
  const int cpu;
  std::atomic<double> cell_updates = 0;
  std::atomic<double> seconds = 0;
  std::atomic<std::uint64_t> errors = 0;
  std::atomic<bool> was_moved = false;

  explicit Burner(int processor) : cpu(processor) {}
  [[nodiscard]] double rate() const { return seconds == 0 ? 0 : cell_updates / seconds; }
  [[nodiscard]] std::string name() const {
    return fmt::format("processor {} ({})", cpu, this_hardware().whereabouts(cpu));
  }
};

struct Burn {
  const BurnRequest& request;
  Machine machine = this_hardware().describe();
  std::vector<double> sizes = board_sizes(request);
  std::deque<Burner> workers{request.cpus.begin(), request.cpus.end()};
  Console console{request.quiet};  // used under a StopHold
  bool has_finished = false;

  void work(int thread, const AwaitOthers& await_others) {
    std::deque<ParityBoard> boards;
    for (const double bytes : sizes)
      boards.emplace_back(*request.engine.kernel, bytes, thread * sizes.size() + boards.size());
    await_others();
    Burner& worker = workers[thread];
    const Stopwatch stopwatch;
    IntervalTimer turn(kSecondsOnEachBoard);
    IntervalTimer log(std::clamp(request.seconds / 10, 1.0, 60.0));
    // Workers begin on different boards, so that logic and memory are loaded at once.
    std::size_t level = thread % boards.size();
    do {
      worker.cell_updates += static_cast<double>(boards[level].step());
      // The system moves a thread whose processor is taken away, and nothing may then be laid to that one.
      worker.was_moved = !machine.simulated && sched_getcpu() != worker.cpu;
      if (worker.was_moved) return;
      check(worker, boards[level], level);
      worker.seconds = stopwatch.seconds();
      if (turn.due(worker.seconds)) level = (level + 1) % boards.size();
      if (thread == 0 && worker.seconds < request.seconds && log.due(worker.seconds)) log_progress();
    } while (worker.seconds < request.seconds && !request.engine.interrupt.raised());
    // A cell may have flipped while its board lay idle.
    for (level = 0; level < boards.size(); ++level) check(worker, boards[level], level);
  }

  void check(Burner& worker, ParityBoard& board, std::size_t level) {
    const std::uint64_t wrong = board.count_wrong_cells();
    if (wrong == 0 || ++worker.errors > kErrorsLogged) return;
    const StopHold hold = hold_off_stop();
    console.warn(fmt::format("tilelife: at {}, {} got {} wrong on its {} board{}",
                             duration_text(worker.seconds), worker.name(), counted(wrong, "cell"),
                             level_name(level, sizes.size() - 1),
                             worker.errors == kErrorsLogged ? "; any more are only counted" : ""));
  }

  void log_progress() {
    double rate = 0;
    std::uint64_t errors = 0;
    for (const Burner& worker : workers) rate += worker.rate(), errors += worker.errors;
    const Burner& slowest = *std::ranges::min_element(workers, {}, &Burner::rate);
    const StopHold hold = hold_off_stop();
    console.note(fmt::format(
        "tilelife: {} of {}, {}; {} updates/s; the slowest is processor {}, at {:.0f}% of the mean",
        duration_text(workers[0].seconds), duration_text(request.seconds), counted(errors, "error"),
        metric_text(rate), slowest.cpu, 100 * slowest.rate() * static_cast<double>(workers.size()) / rate));
  }

  [[nodiscard]] std::string table() const {
    Table table = {{"cpu", "place", "cell updates", "updates/s", "errors"}, 2};
    for (const Burner& worker : workers) {
      table.rows.push_back({std::to_string(worker.cpu), this_hardware().whereabouts(worker.cpu),
                            metric_text(worker.cell_updates), metric_text(worker.rate()),
                            grouped(worker.errors)});
    }
    return Table::of_facts(machine.facts).text() + "\n" + table.text();
  }

  [[nodiscard]] std::string data() const {
    std::string rows;
    const auto add_row = [&](const Burner& worker, RowFormat format) {
      Record record(format, rows);
      record.number("cpu", worker.cpu);
      record.literal("cell_updates", fmt::format("{:.0f}", worker.cell_updates.load()));
      record.number("errors", worker.errors.load());
      record.figure("seconds", worker.seconds.load());
      record.text("kernel", request.engine.kernel->name);
      if (record.is_json()) record.literal("machine", machine.json);
      record.end();
    };
    if (request.format == "csv") add_row(workers[0], RowFormat::kCsvHeader);
    for (const Burner& worker : workers)
      add_row(worker, request.format == "csv" ? RowFormat::kCsv : RowFormat::kJson);
    return rows;
  }

  // Once, from whichever thread comes first. Throws if any processor has erred.
  void finish() {
    const StopHold hold = hold_off_stop();
    if (std::exchange(has_finished, true)) return;
    write_result(request.output, request.format == "table" ? table() : data());
    std::vector<std::string> faults;
    for (const Burner& worker : workers) {
      if (worker.errors != 0) faults.push_back(worker.name() + " made " + counted(worker.errors, "error"));
    }
    if (!faults.empty()) throw Failure(kCheckDiffers, join(faults, "; "));
    if (const auto moved = std::ranges::find_if(workers, &Burner::was_moved); moved != workers.end())
      throw Failure(kStoppedAtLimit,
                    moved->name() + " was taken away after " + duration_text(moved->seconds));
    const std::string verdict = "no processor erred in " + duration_text(workers[0].seconds);
    if (const std::optional<Ending> ending = stop_request())
      throw Failure(ending->status, fmt::format("stopped {}; {}", ending->reason, verdict));
    console.note("tilelife: " + verdict);
  }
};

}  // namespace

int run_burn(const BurnRequest& request) {
  check_writable(request.output);
  Burn burn = {request};
  burn.console.note(fmt::format("tilelife: loading {}processors {} for {} with {}, each on boards of {}",
                                burn.machine.simulated ? "simulated " : "", cpus_text(request.cpus),
                                duration_text(request.seconds), request.engine.kernel->name,
                                join(burn.sizes, ", ", bytes_text)));
  const LastResort last_resort([&](const Ending&) { burn.finish(); });
  pin_threads(request.cpus);
  run_together(static_cast<int>(request.cpus.size()), std::bind_front(&Burn::work, &burn));
  pin_threads({});
  burn.finish();
  return kDone;
}

}  // namespace tilelife::driver
