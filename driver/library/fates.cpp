// What becomes of one pattern, and of many soups.
#include "driver/library/internals.hpp"
#include "driver/tasks/batch/batch_inputs.hpp"
#include "driver/tasks/batch/chunk_executor.hpp"
#include "driver/tasks/fate.hpp"

namespace tilelife {

namespace {

Fate public_fate(const driver::FateRequest& request, const tiles::Pattern& pattern,
                 const tiles::EngineOptions& options) {
  request.check();
  const driver::Fate found = driver::find_fate(request, pattern, options);
  // To the search, an interruption looks like any other stop.
  options.interrupt.throw_if_raised();
  if (found.stopped_early) throw LimitError(found.evidence);
  Fate fate = {
      .kind = std::string(name_of(found.kind)), .settled_at = found.settled_at, .period = found.period};
  if (found.population && *found.population >> 64 == 0)
    fate.population = static_cast<std::uint64_t>(*found.population);
  if (found.displacement) fate.displacement = Cell{found.displacement->x, found.displacement->y};
  if (found.census) {
    Census& counts = fate.census.emplace();
    for (const driver::CensusEntry& entry : *found.census) counts[entry.apgcode] += entry.count;
  }
  for (const driver::GrowthSource& source : found.sources) {
    const auto [period, shift] = source.motion;
    Source& told = fate.sources.emplace_back(Source{static_cast<std::uint64_t>(period), {shift.x, shift.y}});
    for (const driver::Emission& emission : source.emits)
      told.emits[emission.object.apgcode] += emission.object.count;
  }
  driver::Record record(driver::RowFormat::kJson, fate.json);
  driver::add_fate_fields(found, record);
  record.end();
  return fate;
}

}  // namespace

Fate World::fate(std::uint64_t limit) const {
  return with_public_errors([&] { return public_fate({.limit = limit}, state_->lend(), state_->options()); });
}

Fate World::check_period(std::uint64_t generations) const {
  return with_public_errors(
      [&] { return public_fate({.period = generations}, state_->lend(), state_->options()); });
}

Census census(std::uint64_t count, const Soup& first, const Setting& setting, std::uint64_t limit,
              const Options& options) {
  return with_public_errors([&] {
    driver::BatchRequest request;
    request.source = driver::BatchRequest::Source::kSoups;
    request.soup = soup_for(first);
    request.first = first.index;
    request.count = count;
    request.limit = limit;
    request.engine = engine_options_for(options);
    if (options.memory_limit == 0) request.divide_memory_among_cores();
    request.reading = load_options_for(setting);
    request.sweep.rules = {request.reading.rule.value_or(tiles::Rule())};
    request.check();

    driver::BatchInputs inputs(request, {});
    Census counts;
    driver::ChunkExecutor(request).run({[&] { return inputs.next(); }},
                                       [&](const driver::ChunkResult& result) {
                                         if (result.is_cut_short) throw tiles::Interrupt::Raised();
                                         for (const auto& [apgcode, total] : result.totals.census)
                                           counts[apgcode] += total.count;
                                       });
    return counts;
  });
}

}  // namespace tilelife
