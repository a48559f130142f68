#include "driver/tasks/batch/batch.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/batch_inputs.hpp"
#include "driver/tasks/batch/census_table.hpp"
#include "driver/tasks/batch/result_array.hpp"
#include "driver/tasks/batch/resumable_output.hpp"

namespace tilelife::driver {
namespace {

constexpr double kProgressSeconds = 0.2;
constexpr double kCommitSeconds = 1;

std::string batch_summary(const Totals& totals, std::uint64_t inputs_before, double seconds) {
  std::vector<std::string> parts;
  for (const std::string_view kind : kKindNames) {
    if (const auto entry = totals.kinds.find(std::string(kind)); entry != totals.kinds.end())
      parts.push_back(fmt::format("{} {}", entry->second, kind));
  }
  if (totals.bad_inputs != 0) parts.push_back(fmt::format("{} bad", totals.bad_inputs));
  std::uint64_t objects = 0;
  for (const auto& [key, total] : totals.census)
    objects += is_object_label(CensusKey::of(key).apgcode) ? total.count : 0;
  return fmt::format("tilelife: {}{}{}, {:.3f} s, {:.0f} inputs/s", counted(totals.inputs, "input"),
                     parts.empty() ? "" : " (" + join(parts, ", ") + ")",
                     objects == 0 ? "" : ", " + counted(objects, "object"), seconds,
                     static_cast<double>(totals.inputs - inputs_before) / std::max(seconds, 1e-9));
}

// For a search of soups: the rarest objects and the longest life, each with a command that shows it.
void tell_finds(const BatchRequest& request, const Totals& totals, Console& console) {
  constexpr std::size_t kRarestShown = 5;
  if (request.source != BatchRequest::Source::kSoups) return;
  const auto as_fate = [&](std::string_view command) {
    take_prefix(command, "tilelife run");
    return fmt::format("tilelife fate{}{}", command,
                       request.limit == kDefaultFateLimit ? "" : fmt::format(" --limit {}", request.limit));
  };
  std::vector<std::pair<std::string_view, const CensusTotal*>> finds;
  finds.reserve(totals.census.size());
  for (const auto& [key, total] : totals.census) {
    const std::string_view apgcode = CensusKey::of(key).apgcode;
    if (apgcode != "zz_UNNAMED" && apgcode != "zz_ERROR") finds.emplace_back(apgcode, &total);
  }
  // Among those seen equally seldom, still lifes are the least news, and small ones less than large.
  std::ranges::stable_sort(finds, {}, [](const auto& find) {
    return std::tuple(find.second->count, find.first.starts_with("xs"), ~find.first.size());
  });
  finds.resize(std::min(finds.size(), kRarestShown));

  for (const auto& [apgcode, total] : finds) {
    console.note(fmt::format("tilelife: rarest: {} of {}{}: {}", grouped(total->count), apgcode,
                             total->name.empty() ? "" : " (" + total->name + ")", as_fate(total->sample)));
  }
  if (!totals.longest.command.empty()) {
    console.note(fmt::format("tilelife: longest-lived{}: {}: {}",
                             totals.inputs_without_lifespans == 0
                                 ? ""
                                 : " after the first " + counted(totals.inputs_without_lifespans, "input"),
                             counted(totals.longest.lifespan, "generation"),
                             as_fate(totals.longest.command)));
  }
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
    const std::optional<PatternFormat> format = PatternFormat::of_path(path);
    if (format && format->write != write_cell_list) return !source->peek(1).empty();
    return is_surely_a_pattern(std::move(source));
  } catch (const std::exception&) {
    return false;
  }
}

std::vector<std::string> own_outputs(const BatchRequest& request) {
  std::vector<std::string> paths = {request.rows_path};
  const std::string resume = ResumableOutput::resume_path(paths[0], request.census_path.value_or("-"));
  if (!resume.empty()) paths.push_back(resume);
  if (request.census_path) paths.push_back(*request.census_path);
  refuse_shared_outputs({paths.begin() + (request.format || paths[0] != "-" ? 0 : 1), paths.end()});
  for (const std::string& path : paths) {
    if (path == "-") continue;
    if (lower(path).ends_with(".gz"))
      throw BadValue(path + ": a batch writes plain text; pipe its rows through gzip instead");
    const auto is_it = [&](const std::string& input) {
      return is_same_file(path, input == "-" ? "/dev/stdin" : input);
    };
    if (std::ranges::any_of(request.paths, is_it) || (request.rules_path && is_it(*request.rules_path)))
      throw BadValue(path + " is both an input and an output");
    if (path != resume) check_writable(path);
    if (path + ".resume" != resume) refuse_to_replace_saved_work(path);
    const bool is_own_array = request.writes_boards && has_content(path + ".resume");
    if (!is_own_array && holds_pattern(path))
      throw BadValue(path + " holds a pattern, so a batch will not write over it");
  }
  std::ranges::replace(paths, std::string("-"), std::string("/dev/stdout"));
  return paths;
}

// The inputs that are still to do.
std::unique_ptr<BatchInputs> take_up_earlier_work(const BatchRequest& request,
                                                  const std::vector<std::string>& outputs,
                                                  ResumableOutput& output) {
  if (request.must_resume && output.resume_file().empty())
    throw BadValue("--resume needs -o FILE or --census FILE, naming an ordinary file in a writable folder");
  auto inputs = std::make_unique<BatchInputs>(request, outputs);
  const auto skip = [&](const Totals& done, bool may_drop) {
    // A pipe cannot be compared and then read again, and a file that failed may since have been mended.
    if (may_drop && !request.paths.empty() &&
        (done.bad_inputs != 0 || std::ranges::any_of(request.paths, is_passing_input)))
      return false;
    try {
      inputs->skip(done);
      return true;
    } catch (const BadValue&) {
      inputs = std::make_unique<BatchInputs>(request, outputs);
      return false;
    }
  };
  output.take_up_earlier_work(request.format.has_value(), !request.must_resume, skip);
  if (const std::uint64_t done = output.totals().inputs; done != 0) {
    Console(request.quiet)
        .note(fmt::format("tilelife: carrying on after {}; to start afresh, remove {}",
                          counted(done, "input"), output.resume_file()));
  }
  return inputs;
}

void write_census(const BatchRequest& request, const Totals& totals) {
  if (request.census_path)
    write_result(*request.census_path, census_csv(totals, {request.samples, request.sweep.has_columns}));
}

// A census never gives way to a part of itself.
void write_partial_census(const BatchRequest& request, const ResumableOutput& output) {
  if (!request.census_path) return;
  if (output.is_behind()) return Console(false).warn("tilelife: the finished census is left as it was");
  write_census(request, output.totals());
  Console(false).warn("tilelife: the census covers " + counted(output.totals().inputs, "input"));
}

void explain_batch_stop(const Ending& ending, const ResumableOutput& output) {
  Console(false).warn(fmt::format(
      "tilelife: stopped {} after {}{}", ending.reason, counted(output.totals().inputs, "input"),
      output.resume_file().empty() || output.is_behind() ? "" : "; carry on with the same command"));
}

std::optional<ResultArray> array_to_write(const BatchRequest& request) {
  return request.writes_boards ? std::optional<ResultArray>(request) : std::nullopt;
}

// An array's header is written first, so its shape cannot change.
std::string settings_to_repeat(const BatchRequest& request, const std::optional<ResultArray>& array) {
  return request.settings + (array ? " --output <" + array->axes() + ">" : "");
}

}  // namespace

int run_batch(const BatchRequest& request, const ExecuteChunks& executor) {
  Console console(request.quiet);
  for (const tiles::Rule& rule : request.sweep.rules) {
    if (!rule_caveat(rule).empty()) console.warn_once("tilelife", rule_caveat(rule));
  }
  const std::vector<std::string> outputs = own_outputs(request);
  const std::string census_path = request.census_path.value_or("-");
  const std::optional<ResultArray> array = array_to_write(request);
  ResumableOutput output(request.rows_path, census_path, settings_to_repeat(request, array));
  const std::unique_ptr<BatchInputs> inputs = take_up_earlier_work(request, outputs, output);
  const Totals& totals = output.totals();
  output.open(array ? npy_header(array->axes()) : batch_header(request));

  const Totals before = {.numbers_used = totals.numbers_used, .inputs = totals.inputs};
  const Stopwatch stopwatch;
  IntervalTimer progress(kProgressSeconds);
  IntervalTimer commits(kCommitSeconds);
  const bool shares_terminal = terminal_size() && request.rows_path == "-";
  bool has_gap = false;
  const auto take = [&](const ChunkResult& result) {
    if (has_gap) return;
    has_gap = result.is_cut_short;
    for (const std::string& message : result.messages) console.warn(message);
    if (array) array->check(result, totals.inputs);
    if (shares_terminal && !result.rows.empty()) console.clear_progress();
    output.add(result, request.samples);
    const double seconds = stopwatch.seconds();
    if (commits.due(seconds)) {
      output.flush();
      output.commit();
    }
    if (!progress.due(seconds)) return;
    output.flush();
    const auto to_do = request.count == 0
                           ? std::nullopt
                           : std::optional(static_cast<double>(request.numbers() - before.numbers_used));
    console.show_progress(counted(totals.inputs, "input"),
                          static_cast<double>(totals.numbers_used - before.numbers_used), to_do,
                          request.source == BatchRequest::Source::kBox ? "subsets" : "inputs", seconds);
  };
  const LastResort last_resort([&](const Ending& ending) {
    output.commit();
    if (is_plain_file(census_path)) write_partial_census(request, output);
    tell_finds(request, totals, console);
    explain_batch_stop(ending, output);
  });
  bool supply_ended = false;
  const auto next = [&]() -> std::optional<Chunk> {
    if (stop_token().raised()) return std::nullopt;
    std::optional<Chunk> chunk = inputs->next();
    supply_ended = !chunk;
    return chunk;
  };
  std::optional<Overdraft> overdraft;
  try {
    executor(request, {next, [&] { inputs->read_ahead(); }}, take);
    console.clear_progress();
    overdraft.emplace();
    output.close();
  } catch (const Failure&) {
    // The rows could not be written.
    overdraft.emplace();
    write_partial_census(request, output);
    throw;
  }
  tell_finds(request, totals, console);
  if (const auto ending = stop_request();
      ending && (!supply_ended || totals.numbers_used != inputs->numbers_used())) {
    write_partial_census(request, output);
    explain_batch_stop(*ending, output);
    return ending->status;
  }
  write_census(request, totals);
  output.mark_finished();
  console.note(batch_summary(totals, before.inputs, stopwatch.seconds()));
  return static_cast<int>(totals.status);
}

}  // namespace tilelife::driver
