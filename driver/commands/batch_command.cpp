#include "driver/commands/batch_command.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "driver/commands/common_options.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/detect.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/io/checksum.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/batch_inputs.hpp"
#include "driver/tasks/batch/census_table.hpp"
#include "driver/tasks/batch/resumable_output.hpp"
#include "driver/tasks/batch/summary.hpp"

namespace tilelife::driver {
namespace {

constexpr double kProgressSeconds = 0.2;
constexpr double kCommitSeconds = 1;

// The options that decide what a row says. The number of soups is not one, so a batch can be extended.
std::string row_settings(const Arguments& arguments, const BatchPlan& plan) {
  std::uint32_t rules = 0;
  for (const tiles::Rule& rule : plan.sweep.rules) rules = checksum_of(rule_name(rule) + "\n", rules);
  return (arguments.has("--soups") ? "--soups N" : "batch") +
         arguments.retyped(
             {"--soup",  "--first",       "--density", "--symmetry", "--seed",  "--all",    "--rule",
              "--limit", "--generations", "--digest",  "--format",   "--kind",  "--period", "--min-lifespan",
              "--root",  "--object",      "--samples", "--every",    "--board", "--from",   "--invert"}) +
         (arguments.has("--rules")
              ? fmt::format(" --rules <{}, {:08x}>", counted(plan.sweep.rules.size(), "rule"), rules)
              : "");
}

// As when `-o` has lost its value and taken the first input, or names a file in an input folder. Any
// table of numbers could be coordinates, so that alone is no sign.
bool holds_pattern(const std::string& path) {
  if (std::error_code ignored; !is_plain_file(path) || !std::filesystem::exists(path, ignored)) return false;
  try {
    std::unique_ptr<ByteSource> source = open_file(path);
    for (const std::string_view ours :
         {"input,name,", "{\"input\":", "apgcode,name,", "tilelife batch resume"}) {
      if (source->peek(ours.size()) == ours) return false;
    }
    if (is_binary_pattern(*source) || (PatternFormat::of_path(path) && !source->peek(1).empty())) return true;
    TextReader reader(std::move(source));
    return detect_layout(reader).format != TextFormat::kCoordinates;
  } catch (const Failure&) {
    return false;
  }
}

std::vector<std::string> own_outputs(const Arguments& arguments, const BatchPlan& plan) {
  std::vector<std::string> paths = {arguments.text("--output").value_or("-")};
  if (paths[0] != "-") paths.push_back(ResumableOutput::resume_path(paths[0]));
  if (const auto census = arguments.text("--census")) paths.push_back(*census);
  refuse_shared_outputs({paths.begin() + (plan.format || paths[0] != "-" ? 0 : 1), paths.end()});
  for (const std::string& path : paths) {
    if (path == "-") continue;
    if (lower(path).ends_with(".gz"))
      throw BadValue(path + ": a batch writes plain text; pipe its rows through gzip instead");
    const auto is_it = [&](const std::string& input) {
      return is_same_file(path, input == "-" ? "/dev/stdin" : input);
    };
    if (std::ranges::any_of(plan.paths, is_it) || std::ranges::any_of(arguments.all("--rules"), is_it))
      throw BadValue(path + " is both an input and an output");
    if (path != ResumableOutput::resume_path(paths[0])) check_writable(path);
    if (holds_pattern(path)) throw BadValue(path + " holds a pattern, so a batch will not write over it");
  }
  std::ranges::replace(paths, std::string("-"), std::string("/dev/stdout"));
  return paths;
}

void tell_finds(const BatchPlan& plan, const Totals& totals, Console& console) {
  for (const std::string& line : best_finds(plan, totals)) console.note(line);
}

void explain_partial_census(const Arguments& arguments, const Totals& totals) {
  if (arguments.has("--census"))
    Console(false).warn("tilelife: the census covers " + counted(totals.inputs, "input"));
}

void explain_batch_stop(const Ending& ending, const Arguments& arguments, const ResumableOutput& output) {
  Console(false).warn(fmt::format(
      "tilelife: stopped {} after {}{}{}", ending.reason, counted(output.totals().inputs, "input"),
      arguments.has("--census") ? ", which the census covers" : "",
      output.can_resume() ? "; carry on with the same command and --resume" : ""));
}

}  // namespace

int run_batch(const Arguments& arguments, const ExecuteChunks& executor) {
  BatchPlan plan = parse_batch_plan(arguments, listed_rules(arguments));
  plan.engine = interruptible(plan.engine);
  Console console(arguments.has("--quiet"));
  for (const tiles::Rule& rule : plan.sweep.rules) {
    if (!rule_caveat(rule).empty()) console.warn(caveat("tilelife", rule_caveat(rule)));
  }
  BatchInputs inputs(plan, own_outputs(arguments, plan));
  ResumableOutput output(arguments.text("--output").value_or("-"), row_settings(arguments, plan),
                         arguments.has("--resume"));
  const Totals& totals = output.totals();
  inputs.skip(totals);
  output.open(batch_header(plan));

  const Totals before = {.numbers_used = totals.numbers_used, .inputs = totals.inputs};
  const Stopwatch stopwatch;
  IntervalTimer progress(kProgressSeconds);
  IntervalTimer commits(kCommitSeconds);
  const bool shares_terminal = terminal_size() && !arguments.has("--output");
  const auto take = [&](const ChunkResult& result) {
    // From the request on, results may be those of interrupted runs.
    if (stop_flag()) return;
    for (const std::string& message : result.messages) console.warn(message);
    if (shares_terminal && !result.rows.empty()) console.clear_progress();
    output.add(result, plan.samples);
    const double seconds = stopwatch.seconds();
    if (commits.due(seconds)) output.commit();
    if (!progress.due(seconds)) return;
    output.flush();
    const auto to_do = plan.count == 0
                           ? std::nullopt
                           : std::optional(static_cast<double>(plan.numbers() - before.numbers_used));
    console.show_progress(counted(totals.inputs, "input"),
                          static_cast<double>(totals.numbers_used - before.numbers_used), to_do,
                          plan.source == BatchPlan::Source::kBox ? "subsets" : "inputs", seconds);
  };
  const auto write_census = [&] {
    if (const auto path = arguments.text("--census"))
      write_result(*path, census_csv(totals, {plan.samples, plan.sweep.has_columns}));
  };
  const LastResort last_resort([&](const Ending& ending) {
    output.commit();
    if (is_plain_file(arguments.text("--census").value_or("-"))) write_census();
    tell_finds(plan, totals, console);
    explain_batch_stop(ending, arguments, output);
  });
  bool supply_ended = false;
  const auto next = [&]() -> std::optional<Chunk> {
    if (stop_flag()) return std::nullopt;
    std::optional<Chunk> chunk = inputs.next();
    supply_ended = !chunk;
    return chunk;
  };
  std::optional<Overdraft> overdraft;
  try {
    executor(plan, next, take);
    console.clear_progress();
    overdraft.emplace();
    output.finish();
  } catch (const Failure&) {
    // The rows could not be written.
    overdraft.emplace();
    write_census();
    explain_partial_census(arguments, totals);
    throw;
  }
  write_census();
  tell_finds(plan, totals, console);
  if (const auto ending = stop_request();
      ending && (!supply_ended || totals.numbers_used != inputs.numbers_used())) {
    explain_batch_stop(*ending, arguments, output);
    return ending->status;
  }
  console.note(batch_summary(totals, before.inputs, stopwatch.seconds()));
  return static_cast<int>(totals.status);
}

}  // namespace tilelife::driver
