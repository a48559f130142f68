#include "driver/batch/clerk.hpp"

#include <fmt/format.h>

#include "driver/analysis/fate_text.hpp"
#include "driver/base/escape.hpp"
#include "driver/base/text.hpp"
#include "driver/batch/box_patterns.hpp"
#include "driver/formats/canvas.hpp"
#include "driver/formats/rle_stream.hpp"
#include "driver/rules/rule_text.hpp"
#include "driver/system/memory_budget.hpp"

namespace tilelife::driver {
namespace {

using Source = BatchJob::Source;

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

}  // namespace

std::string batch_header(const BatchJob& job) {
  if (job.format != RowFormat::kCsv) return "";
  return fmt::format("input,name,{},error,reproduce\n",
                     job.goal ? frame_columns(job.with_digest) : std::string(kFateColumns));
}

Clerk::Clerk(const BatchJob& job)
    : job_(job),
      universe_({job.engine.kernel, 1, job.engine.memory_limit, job.engine.coasting, job.engine.interrupt}),
      fate_finder_(job.limit, job.engine) {
  if (job.source == Source::kSoups && job.soup.density != Soup().density)
    options_to_repeat_ += fmt::format(" --density {}", job.soup.density);
  if (job.source == Source::kSoups && job.soup.symmetry != Symmetry::kC1)
    options_to_repeat_ += fmt::format(" --symmetry {}", symmetry_name(job.soup.symmetry));
  if (job.rule) options_to_repeat_ += " -r " + shell_word(rule_name(*job.rule));
  if (job.rule && job.source != Source::kFiles) universe_.set_rule(*job.rule);
}

ChunkResult Clerk::process(const Chunk& chunk) {
  ChunkResult result = {.totals = {.numbers_used = chunk.count, .fingerprint = fingerprint_of(chunk)}};
  for (std::uint64_t offset = 0; offset < chunk.count && !job_.engine.interrupt.raised(); ++offset) {
    const Input input = {chunk, chunk.first + offset};
    if (job_.source == Source::kBox && !stands_for_its_class(input.number, job_.box, job_.skips_turns))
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
      if (job_.format) add_row(input, outcome, *job_.format, result.rows);
    }
  }
  return result;
}

PatternInfo Clerk::load(const Input& input) {
  const Chunk& chunk = input.chunk;
  if (chunk.failure_status != 0) throw Failure(static_cast<int>(chunk.failure_status), chunk.failure);
  if (job_.source == Source::kFiles) {
    return PatternText{chunk.path == "-" ? "<stdin>" : chunk.path, chunk.first_line, chunk.bytes}.read(
        {job_.rule}, universe_);
  }
  if (job_.source == Source::kBox)
    return PatternText{"<rle>", 1, box_pattern_rle(input.number, job_.box)}.read({job_.rule}, universe_);
  universe_.clear();
  Soup soup = job_.soup;
  soup.index = input.number;
  const tiles::Grid& grid = universe_.rule().grid();
  add_soup(soup, job_.goal || grid.bounded() ? default_corner(grid, soup.size) : kMiddleOfGroup, universe_);
  return {};
}

void Clerk::examine(const Input& input, Outcome& outcome, ChunkResult& result) {
  PatternInfo info = load(input);
  outcome.name = std::move(info.name);
  result.messages.insert(result.messages.end(), info.warnings.begin(), info.warnings.end());
  const Generation start = universe_.generation();
  if (job_.goal) {
    if (universe_.advance(job_.goal->from(start) - start) != tiles::Stop::kArrived) {
      throw Failure(kStoppedAtLimit, Fate::stopped(universe_.generation()).evidence);
    }
    if (!job_.format) return;
    outcome.frame = {universe_.generation(), universe_.summary(),
                     job_.with_digest ? std::optional(universe_.digest()) : std::nullopt};
  } else {
    std::function<bool(const Fate&)> may_get_a_row;
    if (job_.format) may_get_a_row = [&](const Fate& fate) { return passes(job_.filter, fate, start); };
    outcome.fate = fate_finder_.fate_of(universe_, may_get_a_row);
    if (outcome.fate->stopped_early) throw Failure(kStoppedAtLimit, outcome.fate->evidence);
    add_to_totals(input, *outcome.fate, result.totals);
    if (!passes(job_.filter, *outcome.fate, start)) return;
  }
  if (job_.format) add_row(input, outcome, *job_.format, result.rows);
}

void Clerk::add_to_totals(const Input& input, const Fate& fate, Totals& totals) const {
  ++totals.kinds[std::string(name_of(fate.kind))];
  if (!fate.census) return;
  for (const CensusEntry& entry : *fate.census) {
    CensusTotal& total = totals.census[entry.apgcode];
    if (total.count == 0) total = {std::string(entry.name), 0, command_for(input)};
    total.count += entry.count;
  }
}

void Clerk::add_row(const Input& input, const Outcome& outcome, RowFormat format, std::string& rows) const {
  Record record(format, rows);
  record.text("input", label_of(input));
  record.text("name", outcome.name);
  if (!job_.goal) {
    add_fate_fields(outcome.fate, record);
  } else if (outcome.frame) {
    add_frame_fields(*outcome.frame, record);
  } else {
    const std::string columns = frame_columns(job_.with_digest);
    for (const std::string_view key : split(columns, ",")) record.null(key);
  }
  record.text("error", outcome.error);
  record.text("reproduce", command_for(input));
  record.end();
}

std::string Clerk::label_of(const Input& input) const {
  if (job_.source == Source::kSoups) return fmt::format("soup {}", input.number);
  if (job_.source == Source::kBox) return box_pattern_rle(input.number, job_.box);
  if (input.chunk.path == "-") return fmt::format("<stdin>#{}", input.chunk.pick);
  return input.chunk.pick == 1 ? input.chunk.path : fmt::format("{}#{}", input.chunk.path, input.chunk.pick);
}

std::string Clerk::command_for(const Input& input) const {
  const Chunk& chunk = input.chunk;
  std::string start;
  if (job_.source == Source::kSoups) {
    start = fmt::format("--soup {}x{} --seed {} --index {}", job_.soup.size.width, job_.soup.size.height,
                        job_.soup.seed, input.number);
  } else if (job_.source == Source::kBox) {
    start = shell_word(box_pattern_rle(input.number, job_.box));
  } else {
    start = shell_path(chunk.path);
    if (chunk.pick != 1) start += fmt::format(" --pick {}", chunk.pick);
  }
  return "tilelife run " + start + options_to_repeat_;
}

}  // namespace tilelife::driver
