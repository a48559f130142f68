#include "driver/tasks/burn/burn.hpp"

#include <fmt/format.h>
#include <sched.h>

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
  const double most = static_cast<double>(request.engine.memory_limit) / workers / 12;
  for (double& size : sizes) size = std::min(size, most);
  return sizes;
}

class Burn {
 public:
  explicit Burn(const BurnRequest& request)
      : request_(request),
        machine_(this_hardware().describe()),
        sizes_(board_sizes(request)),
        workers_(request.cpus.size()),
        console_(request.quiet),
        log_timer_(std::clamp(request.seconds / 10, 1.0, 60.0)) {}

  void run();
  // Once, from whichever thread comes first. Throws if any processor has erred.
  void finish();

 private:
  struct alignas(64) Worker {
    std::atomic<double> cell_updates = 0;
    std::atomic<double> seconds = 0;
    std::atomic<std::uint64_t> errors = 0;
    std::atomic<bool> was_moved = false;

    [[nodiscard]] double rate() const { return seconds == 0 ? 0 : cell_updates / seconds; }
  };

  void work(int thread, const AwaitOthers& await_others);
  void check(int thread, ParityBoard& board, std::size_t level);
  void log_progress(double seconds);
  [[nodiscard]] std::string name_of(std::size_t thread) const;
  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string data() const;

  const BurnRequest& request_;
  Machine machine_;
  std::vector<double> sizes_;
  std::vector<Worker> workers_;
  Console console_;  // used under a StopHold
  IntervalTimer log_timer_;
  bool has_finished_ = false;
};

std::string Burn::name_of(std::size_t thread) const {
  const int cpu = request_.cpus[thread];
  return fmt::format("processor {} ({})", cpu, this_hardware().whereabouts(cpu));
}

void Burn::run() {
  console_.note(fmt::format("tilelife: loading {}processors {} for {} with {}, each on boards of {}",
                            machine_.simulated ? "simulated " : "", cpus_text(request_.cpus),
                            duration_text(request_.seconds), request_.engine.kernel->name,
                            join(sizes_, ", ", bytes_text)));
  pin_threads(request_.cpus);
  run_together(static_cast<int>(workers_.size()), std::bind_front(&Burn::work, this));
  pin_threads({});
}

void Burn::work(int thread, const AwaitOthers& await_others) {
  std::vector<ParityBoard> boards;
  boards.reserve(sizes_.size());
  for (const double bytes : sizes_)
    boards.emplace_back(*request_.engine.kernel, bytes, thread * sizes_.size() + boards.size());
  await_others();
  Worker& worker = workers_[thread];
  const Stopwatch stopwatch;
  IntervalTimer turn(kSecondsOnEachBoard);
  // Workers begin on different boards, so that logic and memory are loaded at once.
  std::size_t level = thread % boards.size();
  do {
    worker.cell_updates = worker.cell_updates + static_cast<double>(boards[level].step());
    // The system moves a thread whose processor is taken away, and nothing may then be laid to that one.
    worker.was_moved = !machine_.simulated && sched_getcpu() != request_.cpus[thread];
    if (worker.was_moved) return;
    check(thread, boards[level], level);
    worker.seconds = stopwatch.seconds();
    if (turn.due(worker.seconds)) level = (level + 1) % boards.size();
    if (thread == 0 && worker.seconds < request_.seconds && log_timer_.due(worker.seconds))
      log_progress(worker.seconds);
  } while (worker.seconds < request_.seconds && !request_.engine.interrupt.raised());
  // A cell may have flipped while its board lay idle.
  for (level = 0; level < boards.size(); ++level) check(thread, boards[level], level);
}

void Burn::check(int thread, ParityBoard& board, std::size_t level) {
  const std::uint64_t wrong = board.count_wrong_cells();
  if (wrong == 0 || ++workers_[thread].errors > kErrorsLogged) return;
  const StopHold hold = hold_off_stop();
  console_.warn(fmt::format("tilelife: at {}, {} got {} wrong on its {} board{}",
                            duration_text(workers_[thread].seconds), name_of(thread), counted(wrong, "cell"),
                            level_name(level, sizes_.size() - 1),
                            workers_[thread].errors == kErrorsLogged ? "; any more are only counted" : ""));
}

void Burn::log_progress(double seconds) {
  double rate = 0;
  std::uint64_t errors = 0;
  for (const Worker& worker : workers_) rate += worker.rate(), errors += worker.errors;
  const auto slowest = std::ranges::min_element(workers_, {}, &Worker::rate);
  const StopHold hold = hold_off_stop();
  console_.note(
      fmt::format("tilelife: {} of {}, {}; {} updates/s; the slowest is processor {}, at {:.0f}% of the mean",
                  duration_text(seconds), duration_text(request_.seconds), counted(errors, "error"),
                  metric_text(rate), request_.cpus[slowest - workers_.begin()],
                  100 * slowest->rate() * static_cast<double>(workers_.size()) / rate));
}

std::string Burn::table() const {
  Table table = {{"cpu", "place", "cell updates", "updates/s", "errors"}, 2};
  for (std::size_t thread = 0; const Worker& worker : workers_) {
    const int cpu = request_.cpus[thread++];
    table.rows.push_back({std::to_string(cpu), this_hardware().whereabouts(cpu),
                          metric_text(worker.cell_updates), metric_text(worker.rate()),
                          grouped(worker.errors)});
  }
  return Table::of_facts(machine_.facts()).text() + "\n" + table.text();
}

std::string Burn::data() const {
  std::string rows;
  const auto add_row = [&](std::size_t thread, RowFormat format) {
    const Worker& worker = workers_[thread];
    Record record(format, rows);
    record.number("cpu", request_.cpus[thread]);
    record.literal("cell_updates", fmt::format("{:.0f}", worker.cell_updates.load()));
    record.number("errors", worker.errors.load());
    record.figure("seconds", worker.seconds.load());
    record.text("kernel", request_.engine.kernel->name);
    if (record.is_json()) record.literal("machine", machine_.json());
    record.end();
  };
  const bool is_csv = request_.format == "csv";
  if (is_csv) add_row(0, RowFormat::kCsvHeader);
  for (std::size_t thread = 0; thread < workers_.size(); ++thread)
    add_row(thread, is_csv ? RowFormat::kCsv : RowFormat::kJson);
  return rows;
}

void Burn::finish() {
  const StopHold hold = hold_off_stop();
  if (std::exchange(has_finished_, true)) return;
  write_result(request_.output, request_.format == "table" ? table() : data());
  std::vector<std::string> faults;
  for (std::size_t thread = 0; thread < workers_.size(); ++thread) {
    if (const std::uint64_t errors = workers_[thread].errors; errors != 0)
      faults.push_back(fmt::format("{} made {}", name_of(thread), counted(errors, "error")));
  }
  if (!faults.empty()) throw Failure(kCheckDiffers, join(faults, "; "));
  for (std::size_t thread = 0; thread < workers_.size(); ++thread) {
    if (workers_[thread].was_moved)
      throw Failure(kStoppedAtLimit,
                    name_of(thread) + " was taken away after " + duration_text(workers_[thread].seconds));
  }
  const std::optional<Ending> ending = stop_request();
  const std::string verdict = "no processor erred in " + duration_text(workers_[0].seconds);
  if (ending) throw Failure(ending->status, fmt::format("stopped {}; {}", ending->reason, verdict));
  console_.note("tilelife: " + verdict);
}

}  // namespace

int run_burn(const BurnRequest& request) {
  check_writable(request.output);
  Burn burn(request);
  const LastResort last_resort([&](const Ending&) { burn.finish(); });
  burn.run();
  burn.finish();
  return kDone;
}

}  // namespace tilelife::driver
