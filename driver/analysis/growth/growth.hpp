// What can be said of a pattern that does not settle. Its populations only prompt a closer look, or are
// reported as an observation.
#pragma once

#include <span>

#include "driver/analysis/census/shape_cache.hpp"

namespace tilelife::driver {

// Well above the ash of the long-lived small patterns: Lidka leaves 1,623 cells.
inline constexpr Population kPopulationBeyondAsh = 10'000;
inline constexpr Population kPopulationOutOfHand = 1'000'000;

inline Coord extent_of(const Box& box) { return std::max(box.width(), box.height()); }
// A large pattern has to grow twentyfold instead.
constexpr Population far_beyond(Population start, Population least) { return std::max(least, 20 * start); }

// Tells early that a pattern will get out of hand: it gains ever faster, and would do so even at its present
// rate. What fills an area grows as the square of its age, and a gun in proportion to it, so the population
// must have outrun the power halfway between through three doublings of the age.
class ExplosionWatch {
 public:
  // A high limit must not let slow growth, which may well end, pass for an explosion.
  ExplosionWatch(const tiles::Summary& start, Generation limit)
      : start_(start), horizon_(std::min(limit, kDefaultFateLimit)) {}

  // The ages must rise, from above 0.
  bool is_shown_by(Generation age, const tiles::Summary& now);

 private:
  tiles::Summary start_;
  Generation horizon_;
  std::map<Generation, Population> populations_;  // by age
};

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
  bool is_endless = false;    // nothing can ever meet anything else
  std::vector<Piece> others;  // those objects, whose time 0 is `generation`
  Generation generation = 0;

  [[nodiscard]] bool has_its_objects_in(const CellSource& later) const {
    return std::ranges::all_of(others, [&](const Piece& piece) {
      return piece.all_cells_at(static_cast<Coord>(later.generation() - generation),
                                [&](Point cell) { return later.cell(cell); });
    });
  }
};

// Looks for the guns, puffers and rakes of a pattern on the open plane that has just had these populations.
std::optional<Growth> find_growth(const CellSource& pattern, std::span<const Population> populations,
                                  Coord longest, ShapeCache& shapes);

// Whether there are cells outside `home` that, alone, become two copies of themselves, and after as long
// again two copies twice as far apart.
bool has_replicator_outside(const Box& home, const CellSource& pattern, ShapeCache& shapes);

}  // namespace tilelife::driver
