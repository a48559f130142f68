// Results in words and tables, for a terminal and for the report alike.
#include <fmt/format.h>

#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/bench/results.hpp"

namespace tilelife::driver {
namespace {

std::string percent(double share, int decimals = 0) { return fmt::format("{:.{}f}%", 100 * share, decimals); }

std::string margin_text(std::optional<double> margin) {
  return !margin ? "?" : *margin > 1 ? ">100%" : "±" + percent(*margin, *margin < 0.1 ? 1 : 0);
}

std::string notes_on(const Measurement& row) {
  std::vector<std::string_view> notes;
  if (!row.work.signature_matches) notes.emplace_back("WRONG");
  if (row.samples.is_noisy()) notes.emplace_back("noisy");
  if (row.is_oversubscribed) notes.emplace_back("oversubscribed");
  return join(notes, ", ");
}

std::string board_text(const Measurement& row) {
  const auto [width, height] = row.workload.size_of(row.copies);
  return fmt::format("{}x{}", width, height);
}

}  // namespace

std::string BenchResults::Row::name() const {
  return fmt::format("'{}'{} with {} on {}{}", workload.name, roof ? " at " + board_text(*this) : "",
                     engine.kernel->name, counted(engine.threads, "thread"),
                     team != nullptr ? " of " + counted(ranks, "rank") : "");
}

Table BenchResults::scaling_table() const {
  Table table = {.first_words = 2, .last_words = 1};
  table.heads = {"workload", "kernel",    "threads",  "time",   "margin",
                 "gen/s",    "updates/s", "speed-up", "effic.", "serial"};
  if (!rows.empty() && rows[0].team != nullptr)
    table.heads.insert(table.heads.end(), {"ranks", "exchange", "wait", "sent/gen"});
  table.heads.emplace_back("notes");
  for (const Row& row : rows) {
    if (row.roof) continue;
    Table::Row& cells = table.rows.emplace_back(Table::Row{
        std::string(row.workload.name), row.engine.kernel->name, std::to_string(row.engine.threads),
        duration_text(row.seconds()), margin_text(row.samples.margin()),
        metric_text(row.generations_per_second()), metric_text(row.updates_per_second()),
        fmt::format("{:.2f}", *row.speedup), percent(*row.efficiency),
        row.engine.threads == 1 ? "-" : percent(row.work.serial_share, 1)});
    if (row.team != nullptr) {
      cells.insert(cells.end(), {std::to_string(row.ranks), percent(row.work.exchange_share, 1),
                                 percent(row.work.wait_share, 1), bytes_text(row.work.bytes_per_generation)});
    }
    cells.push_back(notes_on(row));
  }
  return table;
}

Table BenchResults::sweep_table() const {
  Table table = {.first_words = 3, .last_words = 2};
  table.heads = {"board",     "in",        "kernel",  "threads", "bytes",   "updates/s", "margin",
                 "bandwidth", "its limit", "circuit", "logic",   "reached", "bound by",  "notes"};
  for (const Row& row : rows) {
    if (!row.roof) continue;
    table.rows.push_back(
        {board_text(row), row.roof->level, row.engine.kernel->name, std::to_string(row.engine.threads),
         bytes_text(row.bytes()), metric_text(row.updates_per_second()), margin_text(row.samples.margin()),
         metric_text(row.roof->byte_times.rate()) + "B/s", metric_text(row.bandwidth_limit()),
         metric_text(row.roof->circuit_times.rate()), metric_text(row.roof->logic_times.rate()),
         percent(row.share_of_limit()), row.bound_by(), notes_on(row)});
  }
  return table;
}

Table BenchResults::comparison_table() const {
  Table table = {
      {"workload", "kernel", "threads", "best before", "best now", "change", "noise", "verdict"}, 2, 1};
  for (const Row& row : rows) {
    if (!row.change) continue;
    const Change& change = *row.change;
    const std::string kernel = row.engine.kernel->name;
    table.rows.push_back(
        {row.roof ? board_text(row) : std::string(row.workload.name),
         change.kernel == kernel ? kernel : fmt::format("{}, was {}", kernel, change.kernel),
         fmt::format(fmt::runtime(row.team != nullptr ? "{1} x {0}" : "{0}"), row.engine.threads, row.ranks),
         duration_text(change.seconds), duration_text(row.samples.best()),
         fmt::format("{:+.1f}%", 100 * (change.ratio - 1)), margin_text(change.noise),
         std::string(change.verdict)});
  }
  return table;
}

std::vector<std::string> BenchResults::cautions() const {
  std::vector<std::string> all;
  const auto about_rows = [&](const auto& is_so, std::string_view what) {
    if (const auto count = std::ranges::count_if(rows, is_so); count != 0)
      all.push_back(fmt::format("in {} of {}, {}", count, counted(rows.size(), "row"), what));
  };
  if (machine.simulated) all.emplace_back("the machine is simulated, and no thread was pinned");
  if (rows.size() < rows_planned)
    all.push_back(fmt::format("the run ended early, with {} of its {} rows", rows.size(), rows_planned));
  about_rows(&Row::is_oversubscribed, "more threads were asked for than there are processors, and fewer ran");
  about_rows([](const Row& row) { return row.samples.is_noisy(); },
             fmt::format("the time is noisy, and not known to {}; quieten the machine, or raise {}",
                         percent(kTightMargin), request.repeats ? "--repeats" : "--time"));
  if (!baseline) return all;
  about_rows([](const Row& row) { return !row.change; }, "the baseline has nothing to compare with");
  about_rows([](const Row& row) { return row.has_verdict(Change::kUnsure); },
             "the change is beyond the tolerance, but could be noise");
  return all;
}

std::vector<std::string> BenchResults::faults() const {
  std::vector<std::string> all;
  for (const Row& row : rows) {
    if (!row.work.signature_matches) {
      all.push_back("the result of " + row.name() +
                    " differs from its signature; this machine or build computes wrongly");
    } else if (row.has_verdict(Change::kSlower)) {
      all.push_back(
          fmt::format("{} takes {} longer than in the baseline", row.name(), percent(row.change->ratio - 1)));
    }
  }
  return all;
}

std::string BenchResults::clean_bill() const {
  return std::string("every result matches its signature") +
         (baseline ? ", and no row is slower than in the baseline" : "");
}

std::vector<std::string> BenchResults::limit_lines() const {
  std::vector<std::string> lines;
  for (std::size_t i = 0; i < logic_times.size() && !logic_times[i].seconds.empty(); ++i) {
    lines.push_back(fmt::format("One core's limit with {}, at {} operations a vector: {} updates/s",
                                request.kernels[i]->name, request.kernels[i]->operations_for_life,
                                metric_text(logic_times[i].rate())));
  }
  return lines;
}

std::string BenchResults::text() const {
  Facts facts = machine.facts;
  facts.emplace_back("Threads", (request.pin == "none" ? "not pinned" : "pinned: " + request.pin) +
                                    (request.weak ? "; weak scaling" : "; strong scaling"));
  std::string text = Table::of_facts(facts).text() + "\n";
  for (const Table& table : {scaling_table(), sweep_table(), comparison_table()}) {
    if (!table.rows.empty()) text += table.text() + "\n";
  }
  for (const std::string& line : limit_lines()) text += line + "\n";
  return text;
}

}  // namespace tilelife::driver
