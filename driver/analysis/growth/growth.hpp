// What can be said of a pattern that does not settle. Its populations only prompt a closer look, or are
// reported as an observation.
#pragma once

#include <span>

#include "driver/analysis/census/shape_cache.hpp"

namespace tilelife::driver {

// The shortest period with which changes in population repeat, at least twice over.
struct Trend {
  std::size_t period;
  std::int64_t gain;  // in each period
};

std::optional<Trend> find_trend(std::span<const Population> populations);

// Spans in which a source of such growth may come back, the shortest first.
std::vector<Coord> likely_source_periods(std::span<const Population> populations);

// Catagolue's label for linear growth. The gain over `span` must repeat every `span`, and three must be
// given.
std::string linear_growth_label(std::span<const Population> populations, std::size_t span);

struct Growth {
  std::vector<GrowthSource> sources;
  // Their labels, and the other objects if all else has settled.
  std::vector<CensusEntry> census;
  bool is_endless = false;  // nothing can ever meet anything else
};

// Looks for the guns, puffers and rakes of a pattern on the open plane that has just had these populations.
std::optional<Growth> find_growth(const CellSource& pattern, std::span<const Population> populations,
                                  Coord longest, ShapeCache& shapes);

// Whether there are cells outside `home` that, alone, become two copies of themselves, and after as long
// again two copies twice as far apart.
bool has_replicator_outside(const Box& home, const CellSource& pattern, ShapeCache& shapes);

}  // namespace tilelife::driver
