#include "driver/tasks/batch/batch_worker.hpp"

#include <fmt/format.h>

#include "driver/analysis/fate_text.hpp"
#include "driver/analysis/leap.hpp"
#include "driver/patterns/readers/rle_stream.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/box_patterns.hpp"
#include "driver/tasks/check_method.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

using Source = BatchPlan::Source;

// Place makes no difference to a fate on the open plane, and in the middle of a group a small
// pattern needs no neighbouring groups.
constexpr Point kMiddleOfGroup = {tiles::kGroupSide / 2 + 24, tiles::kGroupSide / 2 + 24};

bool passes(const RowFilter& filter, const Fate& fate, Generation start) {
  const auto has_period = [&](const CensusEntry& entry) { return entry.period == filter.period; };
  // What has not settled has outlived any lifespan, and one not yet worked out may be long enough.
  return (filter.kinds.empty() || std::ranges::count(filter.kinds, fate.kind) != 0) &&
         (!filter.period || fate.period == filter.period ||
          (fate.census && std::ranges::any_of(*fate.census, has_period))) &&
         (!filter.least_lifespan || !fate.settled_at || *fate.settled_at - start >= *filter.least_lifespan);
}

tiles::EngineOptions options_for_worker(const BatchPlan& plan) {
  tiles::EngineOptions options = plan.goal ? plan.engine : on_tiles(plan.engine);
  options.threads = 1;
  return options;
}

}  // namespace

std::string batch_header(const BatchPlan& plan) {
  if (plan.format != RowFormat::kCsv) return "";
  return fmt::format("input,name,{},error,reproduce\n",
                     plan.goal ? figure_columns(plan.with_digest) : std::string(kFateColumns));
}

BatchWorker::BatchWorker(const BatchPlan& plan)
    : plan_(plan),
      engine_(tiles::make_engine(options_for_worker(plan))),
      fate_finder_(plan.limit, plan.engine) {
  if (plan.source == Source::kSoups && plan.soup.density != Soup().density)
    options_to_repeat_ += fmt::format(" --density {}", plan.soup.density);
  if (plan.source == Source::kSoups && plan.soup.symmetry != Symmetry::kC1)
    options_to_repeat_ += fmt::format(" --symmetry {}", symmetry_name(plan.soup.symmetry));
  if (plan.rule) options_to_repeat_ += " -r " + shell_word(rule_name(*plan.rule));
}

ChunkResult BatchWorker::process(const Chunk& chunk) {
  ChunkResult result = {.totals = {.numbers_used = chunk.count, .fingerprint = fingerprint_of(chunk)}};
  for (std::uint64_t offset = 0; offset < chunk.count && !plan_.engine.interrupt.raised(); ++offset) {
    const Input input = {chunk, chunk.first + offset};
    if (plan_.source == Source::kBox && !stands_for_its_class(input.number, plan_.box, plan_.skips_turns))
      continue;
    ++result.totals.inputs;
    Outcome outcome;
    try {
      examine(input, outcome, result);
    } catch (const std::exception&) {
      const Overdraft overdraft;
      const Failure failure = current_failure();
      ++result.totals.bad_inputs;
      result.totals.status = std::max(result.totals.status, static_cast<std::uint64_t>(failure.status()));
      result.messages.push_back(failure.has_place() || chunk.failure_status != 0
                                    ? failure.what()
                                    : label_of(input) + ": " + failure.what());
      outcome.error = failure.what();
      if (plan_.format) add_row(input, outcome, *plan_.format, result.rows);
    }
  }
  return result;
}

PatternFile BatchWorker::load(const Input& input) const {
  const Chunk& chunk = input.chunk;
  if (chunk.failure_status != 0) throw Failure(static_cast<int>(chunk.failure_status), chunk.failure);
  const LoadOptions options = {engine_->options(), plan_.rule};
  if (plan_.source == Source::kFiles)
    return PatternText{chunk.path == "-" ? "<stdin>" : chunk.path, chunk.first_line, chunk.bytes}.read(
        options);
  if (plan_.source == Source::kBox)
    return PatternText{"<rle>", 1, box_pattern_rle(input.number, plan_.box)}.read(options);
  Soup soup = plan_.soup;
  soup.index = input.number;
  const tiles::Rule rule = plan_.rule.value_or(tiles::Rule());
  const bool place_matters = plan_.goal || rule.topology().bounded();
  return {
      make_soup(soup, rule, options.engine, place_matters ? std::nullopt : std::optional(kMiddleOfGroup))};
}

void BatchWorker::examine(const Input& input, Outcome& outcome, ChunkResult& result) {
  PatternFile file = load(input);
  outcome.name = std::move(file.info.name);
  result.messages.insert(result.messages.end(), file.warnings.begin(), file.warnings.end());
  check_method(plan_.engine, file.pattern->rule());
  engine_->load(std::move(file.pattern));
  const Generation start = engine_->generation();
  if (plan_.goal) {
    if (engine_->advance(plan_.goal->from(start) - start) != tiles::Stop::kArrived) {
      throw Failure(kStoppedAtLimit, Fate::stopped(engine_->generation()).evidence);
    }
    if (!plan_.format) return;
    outcome.figures = {engine_->generation(), engine_->summary(),
                       plan_.with_digest ? std::optional(digest_of(*engine_)) : std::nullopt};
  } else {
    FateTest may_get_a_row;
    if (plan_.format) may_get_a_row = [&](const Fate& fate) { return passes(plan_.filter, fate, start); };
    outcome.fate = fate_finder_.fate_of(*engine_, may_get_a_row);
    if (outcome.fate->stopped_early) throw Failure(kStoppedAtLimit, outcome.fate->evidence);
    add_to_totals(input, *outcome.fate, result.totals);
    if (!passes(plan_.filter, *outcome.fate, start)) return;
  }
  if (plan_.format) add_row(input, outcome, *plan_.format, result.rows);
}

void BatchWorker::add_to_totals(const Input& input, const Fate& fate, Totals& totals) const {
  ++totals.kinds[std::string(name_of(fate.kind))];
  if (!fate.census) return;
  for (const CensusEntry& entry : *fate.census) {
    CensusTotal& total = totals.census[entry.apgcode];
    if (total.count == 0) total = {std::string(entry.name), 0, command_for(input)};
    total.count += entry.count;
  }
}

void BatchWorker::add_row(const Input& input, const Outcome& outcome, RowFormat format,
                          std::string& rows) const {
  Record record(format, rows);
  record.text("input", label_of(input));
  record.text("name", outcome.name);
  if (!plan_.goal) {
    add_fate_fields(outcome.fate, record);
  } else if (outcome.figures) {
    add_figure_fields(*outcome.figures, record);
  } else {
    const std::string columns = figure_columns(plan_.with_digest);
    for (const std::string_view key : split(columns, ",")) record.null(key);
  }
  record.text("error", outcome.error);
  record.text("reproduce", command_for(input));
  record.end();
}

std::string BatchWorker::label_of(const Input& input) const {
  if (plan_.source == Source::kSoups) return fmt::format("soup {}", input.number);
  if (plan_.source == Source::kBox) return box_pattern_rle(input.number, plan_.box);
  if (input.chunk.path == "-") return fmt::format("<stdin>#{}", input.chunk.pick);
  return input.chunk.pick == 1 ? input.chunk.path : fmt::format("{}#{}", input.chunk.path, input.chunk.pick);
}

std::string BatchWorker::command_for(const Input& input) const {
  const Chunk& chunk = input.chunk;
  std::string start;
  if (plan_.source == Source::kSoups) {
    start = fmt::format("--soup {}x{} --seed {} --index {}", plan_.soup.size.width, plan_.soup.size.height,
                        plan_.soup.seed, input.number);
  } else if (plan_.source == Source::kBox) {
    start = shell_word(box_pattern_rle(input.number, plan_.box));
  } else {
    start = shell_path(chunk.path);
    if (chunk.pick != 1) start += fmt::format(" --pick {}", chunk.pick);
  }
  return "tilelife run " + start + options_to_repeat_;
}

}  // namespace tilelife::driver
