// Results as CSV and JSON. Scripts rely on the order of the columns, so new ones go last.
#include <fmt/format.h>

#include <cmath>

#include "driver/support/record.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/bench/results.hpp"

namespace tilelife::driver {
namespace {

void add_timing_fields(const BenchResults::Row& row, const BenchResults& results, Record& record) {
  record.text("workload", row.workload.name);
  record.text("kernel", row.engine.kernel->name);
  record.number("threads", row.engine.threads);
  record.number("size", row.size());
  record.text("scaling", results.request.weak || row.roof ? "weak" : "strong");
  record.number("generations", row.generations());
  record.figure("seconds", row.seconds());
  record.figure("spread", row.samples.spread());
  record.figure("generations_per_second", row.generations_per_second());
  record.figure("cell_updates_per_second", row.updates_per_second());
  record.figure("speedup", row.speedup);
  record.figure("efficiency", row.efficiency);
  record.figure("serial_share", row.work.serial_share);
  record.digest("signature", row.workload.signature);
  record.flag("signature_matches", row.work.signature_matches);
  record.text("processor", results.machine.processor);
  if (row.team != nullptr) {
    record.number("ranks", row.ranks);
    record.figure("exchange_share", row.work.exchange_share);
    record.figure("wait_share", row.work.wait_share);
    record.literal("bytes_per_generation", fmt::format("{:.0f}", row.work.bytes_per_generation));
  }
  record.figure("margin", row.samples.margin());
  record.flag("noisy", row.samples.is_noisy());
  record.flag("oversubscribed", row.is_oversubscribed);
  // A blank keeps a list in one field of CSV, for the simplest of tools.
  std::string cpus = cpus_text(row.cpus);
  if (!record.is_json()) std::ranges::replace(cpus, ',', ' ');
  record.text("cpus", cpus);
  record.number("runs", row.runs);
  const std::string samples = join(row.samples.seconds, record.is_json() ? "," : " ",
                                   [](double time) { return fmt::format("{:.5g}", time); });
  record.literal("samples", record.is_json() ? "[" + samples + "]" : samples);
}

void add_sweep_fields(const Measurement& row, Record& record) {
  if (!row.roof) {
    for (const char* key :
         {"bytes", "level", "bandwidth", "bandwidth_limit", "circuit_limit", "logic_limit", "bound_by"})
      record.null(key);
    return;
  }
  record.number("bytes", static_cast<std::uint64_t>(row.bytes()));
  record.text("level", row.roof->level);
  record.figure("bandwidth", row.roof->byte_times.rate());
  record.figure("bandwidth_limit", row.bandwidth_limit());
  record.figure("circuit_limit", row.roof->circuit_times.rate());
  record.figure("logic_limit", row.roof->logic_times.rate());
  record.text("bound_by", row.bound_by());
}

// What is not a number is written as null.
void add_change_fields(const std::optional<Change>& change, Record& record) {
  record.figure("baseline_seconds", change ? change->seconds : NAN);
  record.figure("time_ratio", change ? change->ratio : NAN);
  record.figure("noise", change ? change->noise : NAN);
  record.text("verdict", change ? change->verdict : "");
}

}  // namespace

std::string BenchResults::data() const {
  const auto add_row = [this](const Row& row, RowFormat format, std::string& text) {
    Record record(format, text);
    add_timing_fields(row, *this, record);
    if (!request.sweep_threads.empty()) add_sweep_fields(row, record);
    if (baseline) add_change_fields(row.change, record);
    if (record.is_json()) {
      // So that a file which has lost whole lines can be told.
      record.number("rows", rows.size());
      record.literal("machine", machine.json);
    }
    record.end();
  };
  const bool is_csv = request.format == "csv";
  std::string text;
  if (is_csv && !rows.empty()) add_row(rows[0], RowFormat::kCsvHeader, text);
  for (const Row& row : rows) add_row(row, is_csv ? RowFormat::kCsv : RowFormat::kJson, text);
  return text;
}

}  // namespace tilelife::driver
