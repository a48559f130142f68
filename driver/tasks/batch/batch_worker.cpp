#include "driver/tasks/batch/batch_worker.hpp"

#include <fmt/format.h>

#include "driver/patterns/start.hpp"
#include "driver/support/io/file_identity.hpp"
#include "driver/support/io/output.hpp"
#include "driver/support/listing.hpp"
#include "driver/support/row_scan.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/batch_input.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

using Source = BatchRequest::Source;

bool passes(const RowFilter& filter, const Fate& fate, Generation start) {
  const auto holds = [&](const auto& test) { return std::ranges::any_of(census_of(fate), test); };
  // What has not settled has outlived any lifespan, and one not yet worked out may be long enough.
  return (filter.kinds.empty() || std::ranges::count(filter.kinds, fate.kind) != 0) &&
         (!filter.period || fate.period == filter.period ||
          holds([&](const CensusEntry& entry) { return entry.period == filter.period; })) &&
         (filter.object.empty() ||
          holds([&](const CensusEntry& entry) { return entry.apgcode == filter.object; })) &&
         (!filter.least_lifespan || !fate.settled_at || *fate.settled_at - start >= *filter.least_lifespan);
}

tiles::EngineOptions options_for_worker(const BatchRequest& request) {
  tiles::EngineOptions options = request.engine;
  options.threads = 1;
  return options;
}

}  // namespace

std::string batch_header(const BatchRequest& request) {
  if (request.format != RowFormat::kCsv) return "";
  return fmt::format("input,name,{},error,reproduce{}\n",
                     request.goal ? figure_columns(request.with_digest) : std::string(kFateColumns),
                     request.sweep.has_columns ? ",rule,density" : "");
}

BatchWorker::BatchWorker(const BatchRequest& request)
    : request_(request),
      engine_(tiles::make_engine(options_for_worker(request))),
      small_soup_(engine_->options()) {}

ChunkResult BatchWorker::process(const Chunk& chunk) {
  ChunkResult result;
  const InputLog placed;
  try {
    auto stacked = run_in_stacks(request_, chunk, [&](const BatchInput& first, tiles::BoardStack& stack) {
      return finders_for(first).general.fates_of(stack, *engine_);
    });
    for (std::uint64_t& done = result.totals.numbers_used; done < chunk.count; ++done) {
      request_.engine.interrupt.throw_if_raised();
      const BatchInput input(request_, chunk, chunk.first + done);
      if (request_.source == Source::kBox &&
          !stands_for_its_class(input.index(), request_.box, request_.skips_turns))
        continue;
      const Outcome outcome =
          process_one(input, stacked.empty() ? std::nullopt : std::move(stacked[done]), result.totals);
      result.totals.fingerprint += input.fingerprint();
      ++result.totals.inputs;
      result.rows += outcome.rows;
      result.messages.insert(result.messages.end(), outcome.messages.begin(), outcome.messages.end());
    }
  } catch (const tiles::Interrupt::Raised&) {
    result.is_cut_short = true;
  }
  for (const std::string& path : placed.paths()) result.placed_files[path] = FilePrefix::of(path).checksum;
  return result;
}

// An input that a request to stop may have cut short throws Interrupt::Raised, and adds nothing to the
// totals.
BatchWorker::Outcome BatchWorker::process_one(const BatchInput& input, std::optional<StackedResult> stacked,
                                              Totals& totals) {
  Outcome outcome;
  try {
    if (stacked) {
      outcome.fate = std::move(stacked->fate);
      outcome.rows = std::move(stacked->cells);
      for (const Figures& figures : stacked->figures) {
        outcome.figures = figures;
        add_row(input, outcome);
      }
    } else if (request_.goal) {
      follow(input, outcome);
    } else {
      find_fate(input, outcome);
    }
    if (outcome.fate) count_fate(input, *outcome.fate, outcome, totals);
  } catch (const std::exception&) {
    request_.engine.interrupt.throw_if_raised();
    const Overdraft overdraft;
    const Failure failure = current_failure();
    ++totals.bad_inputs;
    totals.status = std::max(totals.status, static_cast<std::uint64_t>(failure.status()));
    const bool names_itself = failure.has_place() || input.is_unreadable();
    outcome.messages.push_back(names_itself ? failure.what() : input.label() + ": " + failure.what());
    outcome.error = failure.what();
    outcome.figures.reset();
    if (!request_.goal) add_to_census(input, {.apgcode = "zz_ERROR", .count = 1}, totals);
    add_row(input, outcome);
  }
  return outcome;
}

void BatchWorker::load(const BatchInput& input, Outcome& outcome) {
  PatternFile file = input.load(engine_->options());
  outcome.name = std::move(file.info.name);
  outcome.messages = std::move(file.warnings);
  check_method(request_.engine, file.pattern->rule());
  engine_->load(std::move(file.pattern));
}

void BatchWorker::follow(const BatchInput& input, Outcome& outcome) {
  load(input, outcome);
  const Schedule schedule = {engine_->generation(),
                             request_.goal.value_or(Goal()).from(engine_->generation()), request_.every};
  if (schedule.count_after_first() > kMostRowsForInput)
    throw BadValue(
        fmt::format("this would give over {}; use a larger --every", counted(kMostRowsForInput, "row")));
  const tiles::Observer observer = {.cells_unread_until = request_.with_digest ? 0 : schedule.last,
                                    .last = schedule.last};
  for (Generation now = schedule.first;; now = schedule.next_after(now)) {
    if (engine_->advance_to(now, observer) != tiles::Stop::kArrived)
      throw Failure(kStoppedAtLimit, Fate::stopped(engine_->generation()).evidence);
    if (request_.has_row_at(schedule, now)) {
      outcome.figures = {now, engine_->summary(),
                         request_.with_digest ? std::optional(digest_of(*engine_)) : std::nullopt};
      add_row(input, outcome);
    }
    if (now == schedule.last) break;
  }
  if (!request_.writes_boards) return;
  const tiles::Topology& grid = engine_->rule().topology();
  outcome.rows.resize(grid.width * grid.height);
  for_each_cell({engine_->tiles()}, [&](Point cell) { outcome.rows[cell.y * grid.width + cell.x] = 1; });
}

BatchWorker::Finders::Finders(const BatchRequest& request) : general(request.limit, request.engine) {
  constexpr std::size_t kAmpleMemory = std::size_t{32} << 20U;
  if (request.memory_per_thread() >= kAmpleMemory)
    quick = std::make_unique<ArenaFinder>(request.limit, request.engine);
}

BatchWorker::Finders& BatchWorker::finders_for(const BatchInput& input) {
  constexpr std::size_t kMostFinders = 16;
  const tiles::Rule* rule = request_.sweep.rule(input.setting());
  // Past that many, the rest share one, as rules come round in turn and none would be kept for long.
  if (finders_.size() >= kMostFinders && !finders_.contains(rule)) rule = nullptr;
  return finders_.try_emplace(rule, request_).first->second;
}

// Making a map for a small soup, and loading it, would take about as long as finding its fate.
bool BatchWorker::draw_small_soup(const BatchInput& input) {
  if (request_.source != Source::kSoups || !ArenaFinder::takes(request_.soup.size)) return false;
  small_soup_.clear();
  if (small_soup_setting_ != input.setting()) small_soup_.set_rule(input.soup_rule());
  small_soup_setting_ = input.setting();
  if (small_soup_.rule().topology().bounded()) return false;
  draw_soup(input.soup(), {}, tiles::kWholePlane, small_soup_);
  return true;
}

Fate BatchWorker::fate_of(const BatchInput& input, Outcome& outcome, bool seeks_longest) {
  Finders& finders = finders_for(input);
  const bool is_drawn = finders.quick && draw_small_soup(input);
  if (!is_drawn) load(input, outcome);
  const CellSource& start = is_drawn ? static_cast<const CellSource&>(small_soup_) : *engine_;
  outcome.start = start.generation();
  // An exact lifespan is dear, so it is worked out only for a row, or for a soup that could be the longest.
  const auto test_of_need = [&](auto latest_settling) -> FateTest {
    if (!request_.format && !seeks_longest) return {};
    return [&, latest_settling](const Fate& fate) {
      return (request_.format && passes(request_.filter, fate, outcome.start)) ||
             (seeks_longest && latest_settling() > longest_lifespan_);
    };
  };
  if (ArenaFinder* quick = finders.quick.get()) {
    if (auto fate = quick->fate_of(start, test_of_need([quick] { return quick->latest_settling(); })))
      return std::move(*fate);
  }
  if (is_drawn) load(input, outcome);
  return finders.general.fate_of(*engine_, test_of_need([this] { return engine_->generation(); }));
}

void BatchWorker::find_fate(const BatchInput& input, Outcome& outcome) {
  const bool is_soup = request_.source == Source::kSoups;
  Fate& fate = outcome.fate.emplace(fate_of(input, outcome, is_soup));
  // A lifespan takes memory too, and is not worth the loss of a verdict.
  if (is_soup && fate.stopped_early) fate = fate_of(input, outcome, false);
  request_.engine.interrupt.throw_if_raised();
  if (fate.stopped_early) throw Failure(kStoppedAtLimit, fate.evidence);
}

void BatchWorker::count_fate(const BatchInput& input, const Fate& fate, Outcome& outcome, Totals& totals) {
  if (request_.source == Source::kSoups && fate.settled_at && fate.settled_at > longest_lifespan_) {
    longest_lifespan_ = fate.settled_at;
    totals.add_life({*fate.settled_at, input.number(), input.command()});
  }
  ++totals.kinds[std::string(name_of(fate.kind))];
  for (const CensusEntry& entry : census_of(fate)) add_to_census(input, entry, totals);
  if (passes(request_.filter, fate, outcome.start)) add_row(input, outcome);
}

void BatchWorker::add_to_census(const BatchInput& input, const CensusEntry& entry, Totals& totals) const {
  Totals::Row& row =
      request_.sweep.has_columns
          ? totals.row_of(CensusKey{input.rule_text(), input.density_text(), entry.apgcode}.text(),
                          entry.name)
          : totals.row_of(entry.apgcode, entry.name);
  totals.add_sample(row, request_.samples, [&] { return input.command(); });
  row.second.count += entry.count;
}

void BatchWorker::add_row(const BatchInput& input, Outcome& outcome) const {
  if (!request_.format) return;
  std::string row;
  Record record(*request_.format, row);
  record.text("input", input.label());
  record.text("name", outcome.name);
  if (!request_.goal) {
    add_fate_fields(outcome.fate, record);
  } else if (outcome.figures) {
    add_figure_fields(*outcome.figures, record);
  } else {
    const std::string columns = figure_columns(request_.with_digest);
    for (const std::string_view key : split(columns, ",")) record.null(key);
  }
  record.text("error", outcome.error);
  record.text("reproduce", input.command());
  if (request_.sweep.has_columns) {
    record.text("rule", input.rule_text());
    const std::string density = input.density_text();
    if (density.empty()) record.null("density");
    if (!density.empty()) record.literal("density", density);
  }
  record.end();
  outcome.rows += row;
}

}  // namespace tilelife::driver
