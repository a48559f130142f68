#include <unordered_set>

#include "driver/analysis/cells/recurrence.hpp"
#include "driver/analysis/growth/growth.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

// How far apart the copies are, if the pattern is just two of these cells.
std::optional<Point> gap_between_twins(const CellList& cells, const CellSource& pattern) {
  if (pattern.summary().population != Population{2} * cells.size()) return std::nullopt;
  const CellList now = list_cells(pattern);
  const CellList first = moved(cells, now.front() - cells.front());
  const CellList second = moved(cells, now.back() - cells.back());
  CellList both;
  std::merge(first.begin(), first.end(), second.begin(), second.end(), std::back_inserter(both));
  return both == now ? std::optional(second[0] - first[0]) : std::nullopt;
}

bool replicates(const CellList& cells, const tiles::Rule& rule, Engine& engine) {
  constexpr Generation kLongestWait = 200;
  engine.load(pattern_of(cells, rule));
  while (engine.generation() < kLongestWait && !engine.asleep()) {
    advance_or_throw(engine, 1);
    const std::optional<Point> gap = gap_between_twins(cells, engine);
    if (!gap) continue;
    advance_or_throw(engine, engine.generation());
    if (gap_between_twins(cells, engine) == *gap + *gap) return true;
  }
  return false;
}

}  // namespace

// In some phases a replicator is not one cluster, so a few are tried.
bool has_replicator_outside(const Box& home, const CellSource& pattern, ShapeCache& shapes) {
  constexpr int kPhases = 4;
  constexpr Generation kPhaseStride = 5;
  constexpr std::size_t kMostShapes = 12;
  constexpr std::size_t kMostCells = 500;
  constexpr Coord kCommonPeriod = 4;
  std::unique_ptr<Engine> engine;
  std::vector<CellList> clusters = clusters_of(pattern);
  for (int phase = 0; phase < kPhases; ++phase) {
    std::erase_if(clusters, [&](const CellList& cells) {
      return home.contains(cells[0]) || cells.size() > kMostCells ||
             shapes.find(cells, kCommonPeriod) != nullptr;
    });
    if (clusters.empty()) break;
    if (!engine) engine = tiles::make_engine(shapes.options());
    std::unordered_set<std::uint64_t> tried;
    CellList all;
    for (const CellList& cells : clusters) {
      all.insert(all.end(), cells.begin(), cells.end());
      if (tried.size() < kMostShapes && tried.insert(hash_of_form(cells)).second &&
          replicates(cells, pattern.rule(), *engine))
        return true;
    }
    engine->load(pattern_of(all, pattern.rule()));
    advance_or_throw(*engine, kPhaseStride);
    clusters = clusters_of(*engine);
  }
  return false;
}

}  // namespace tilelife::driver
