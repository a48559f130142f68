#include "driver/commands/batch_command.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "driver/base/text.hpp"
#include "driver/batch/ledger.hpp"
#include "driver/batch/supply.hpp"
#include "driver/system/console.hpp"
#include "driver/system/signals.hpp"

namespace tilelife::driver {
namespace {

constexpr double kProgressSeconds = 0.2;
constexpr double kCommitSeconds = 1;

// The options that decide what a row says. The number of soups is not one, so a batch can be extended.
std::string row_settings(const Arguments& arguments) {
  return (arguments.has("--soups") ? "--soups N" : "batch") +
         arguments.retyped({"--soup", "--first", "--density", "--symmetry", "--seed", "--all", "--rule",
                            "--limit", "--generations", "--digest", "--format", "--kind", "--period",
                            "--min-lifespan"});
}

std::vector<std::string> own_outputs(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.all("--census");
  if (const auto rows = arguments.text("--output"))
    paths.insert(paths.end(), {*rows, Ledger::resume_path(*rows)});
  for (const std::string& path : paths) {
    if (lower(path).ends_with(".gz"))
      throw BadValue(path + ": a batch writes plain text; pipe its rows through gzip instead");
    check_writable(path);
    const auto is_same_file = [&](const std::string& other) {
      return std::filesystem::weakly_canonical(std::filesystem::absolute(other)) ==
             std::filesystem::weakly_canonical(std::filesystem::absolute(path));
    };
    if (is_plain_file(path) && std::ranges::count_if(paths, is_same_file) > 1)
      throw BadValue(path + " is named for two outputs");
    for (const std::string& input : arguments.all("FILE")) {
      if (std::error_code ignored; std::filesystem::equivalent(path, input, ignored))
        throw BadValue(path + " is both an input and an output");
    }
  }
  return paths;
}

std::string batch_summary(const Totals& totals, std::uint64_t inputs_before, double seconds) {
  std::vector<std::string> parts;
  for (const std::string_view kind : kKindNames) {
    if (const auto entry = totals.kinds.find(std::string(kind)); entry != totals.kinds.end())
      parts.push_back(fmt::format("{} {}", entry->second, kind));
  }
  if (totals.bad_inputs != 0) parts.push_back(fmt::format("{} bad", totals.bad_inputs));
  std::uint64_t objects = 0;
  for (const auto& [apgcode, total] : totals.census) objects += total.count;
  return fmt::format("tilelife: {}{}{}, {:.3f} s, {:.0f} inputs/s", counted(totals.inputs, "input"),
                     parts.empty() ? "" : " (" + join(parts, ", ") + ")",
                     objects == 0 ? "" : ", " + counted(objects, "object"), seconds,
                     static_cast<double>(totals.inputs - inputs_before) / std::max(seconds, 1e-9));
}

}  // namespace

int run_batch(const Arguments& arguments, const Farm& farm) {
  const BatchJob job = parse_batch_job(arguments);
  Console console(arguments.has("--quiet"));
  Supply supply(job, own_outputs(arguments));
  Ledger ledger(arguments.text("--output"), row_settings(arguments), arguments.has("--resume"));
  const Totals& totals = ledger.totals();
  supply.skip(totals);
  ledger.open(batch_header(job));

  const Totals before = {.numbers_used = totals.numbers_used, .inputs = totals.inputs};
  const Stopwatch stopwatch;
  Metronome progress(kProgressSeconds);
  Metronome commits(kCommitSeconds);
  const bool shares_terminal = terminal_size() && !arguments.has("--output");
  const auto take = [&](const ChunkResult& result) {
    for (const std::string& message : result.messages) console.warn(message);
    if (shares_terminal && !result.rows.empty()) console.clear_progress();
    ledger.add(result);
    const double seconds = stopwatch.seconds();
    if (commits.due(seconds)) ledger.commit();
    if (!progress.due(seconds)) return;
    ledger.flush();
    const auto to_do =
        job.count == 0 ? std::nullopt : std::optional(static_cast<double>(job.count - before.numbers_used));
    console.show_progress(counted(totals.inputs, "input"),
                          static_cast<double>(totals.numbers_used - before.numbers_used), to_do,
                          job.source == BatchJob::Source::kBox ? "subsets" : "inputs", seconds);
  };
  // Waiting for a pipe must stay open to Ctrl-C, and there is little to save there.
  if (ledger.can_resume() && std::ranges::count(job.paths, "-") == 0) catch_stop_signals();
  farm(
      job, [&] { return stop_signal() != 0 ? std::nullopt : supply.next(); }, take);
  console.clear_progress();
  ledger.commit();

  if (const int signal = stop_signal(); signal != 0) {
    throw Failure(kSignalBase + signal,
                  fmt::format("stopped after {}; carry on with the same command and --resume",
                              counted(totals.inputs, "input")));
  }
  if (const auto path = arguments.text("--census")) write_file(*path, census_csv(totals));
  console.note(batch_summary(totals, before.inputs, stopwatch.seconds()));
  return static_cast<int>(totals.status);
}

}  // namespace tilelife::driver
