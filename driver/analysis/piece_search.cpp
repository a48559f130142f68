#include "driver/analysis/piece_search.hpp"

#include <numeric>

#include "driver/analysis/replay.hpp"

namespace tilelife::driver {
namespace {

// Whether both ends of the box went the same way, at a ship's pace.
bool has_travelled(const Box& before, const Box& after, Coord span) {
  const auto along = [least = span / 64](Coord low, Coord high) {
    return std::min(low, high) > least || std::max(low, high) < -least;
  };
  return !after.empty() && (along(after.left - before.left, after.right - before.right) ||
                            along(after.top - before.top, after.bottom - before.bottom));
}

}  // namespace

PieceSearch::PieceSearch(Engine& engine, CycleCache& cycles, Coord lead) : engine_(engine), cycles_(cycles) {
  envelope_.add(engine);
  expose(lead);
}

void PieceSearch::set_asleep(Sleeper& sleeper, bool asleep) {
  if (std::exchange(sleeper.asleep, asleep) == asleep) return;
  const auto time = static_cast<Coord>(engine_.generation() - sleepers_seen_at_);
  for (const Point cell : sleeper.cycle->cells_at(time, sleeper.origin)) engine_.set_cell(cell, !asleep);
}

// All of a sleeper's places are in the envelope, and out of range of the others. So only a cell in a new
// place can act on it, and then not before the next generation.
Coord PieceSearch::expose(Coord generations, Population allowed) {
  Population busy = busy_cells(true);
  const auto reach_of = [](const Sleeper& sleeper) {
    return sleeper.cycle->track(1).moved(sleeper.origin).grown(kInteractionRange);
  };
  std::unordered_map<Point, std::vector<std::pair<Box, Sleeper*>>, tiles::PointHash> by_tile;
  for (Sleeper& sleeper : sleepers_) {
    set_asleep(sleeper, true);
    const Box reach = reach_of(sleeper);
    for (Coord y = tiles::tile_of(reach.top); y <= tiles::tile_of(reach.bottom); ++y) {
      for (Coord x = tiles::tile_of(reach.left); x <= tiles::tile_of(reach.right); ++x)
        by_tile[{x, y}].emplace_back(reach, &sleeper);
    }
  }
  std::vector<Sleeper*> disturbed;
  std::function<void(Point)> on_new_place;
  if (!by_tile.empty()) {
    on_new_place = [&](Point place) {
      const auto entry = by_tile.find({tiles::tile_of(place.x), tiles::tile_of(place.y)});
      if (entry == by_tile.end()) return;
      for (const auto& [reach, sleeper] : entry->second) {
        if (sleeper->asleep && reach.contains(place)) disturbed.push_back(sleeper);
      }
    };
  }
  Coord done = 0;
  for (Population work = 0; done < generations && work < allowed; ++done, work += busy) {
    advance_or_throw(engine_, 1);
    envelope_.add(engine_, on_new_place);
    for (Sleeper* sleeper : std::exchange(disturbed, {})) {
      if (sleeper->asleep && sleeper->is_busy_awake()) busy += sleeper->cycle->population_at(0);
      set_asleep(*sleeper, false);
    }
  }
  // Those that were woken may be anything by now.
  std::erase_if(sleepers_, [](const Sleeper& sleeper) { return !sleeper.asleep; });
  for (Sleeper& sleeper : sleepers_) set_asleep(sleeper, false);
  return done;
}

// Ships that follow one another in a lane share a cluster, though they are never in one place at one time.
bool PieceSearch::split_convoy(const CellList& cells, Coord span, FinalState& state) {
  const auto ships = cycles_.pieces_among(cells, span);
  if (!ships || std::ranges::any_of(*ships, [](Piece ship) { return ship.cycle->shift() == Point{}; }))
    return false;
  for (const auto& [cycle, origin] : *ships) state.add_piece(*cycle, origin);
  return true;
}

// Clusters of the envelope cannot have touched, so each ran just as it would alone.
std::optional<FinalState> PieceSearch::try_span(Coord span, bool thorough, Population allowed) {
  constexpr Coord kLongestConvoySpan = 1'500;
  const Generation start = engine_.generation();
  CellBitmap first;
  first.add(engine_);
  span = expose(span, allowed);
  FinalState state(start, span);
  sleepers_.clear();
  sleepers_seen_at_ = start;

  CellBitmap clusters;
  clusters.add(envelope_);
  CellList before;
  Box after;
  bool all_recur = true;
  const auto on_place = [&](Point place) {
    if (first.contains(place)) before.push_back(place);
    if (span <= kLongestConvoySpan && engine_.cell(place)) after.include(place);
  };
  clusters.take_clusters(on_place, [&] {
    std::sort(before.begin(), before.end());
    if (const Cycle* cycle = before.empty() ? nullptr : cycles_.find(before, span)) {
      state.add_piece(*cycle, before[0]);
      if (thorough && cycle->shift() == Point{}) sleepers_.push_back({cycle, before[0]});
    } else if (!before.empty()) {
      all_recur =
          all_recur && has_travelled(box_around(before), after, span) && split_convoy(before, span, state);
    }
    before.clear();
    after = {};
    return all_recur || thorough;
  });
  return all_recur ? std::optional(std::move(state)) : std::nullopt;
}

Population PieceSearch::busy_cells(bool all_sleep) const {
  const auto time = static_cast<Coord>(engine_.generation() - sleepers_seen_at_);
  Population population = engine_.summary().population;
  for (const Sleeper& sleeper : sleepers_)
    population -= all_sleep || !sleeper.is_busy_awake() ? sleeper.cycle->population_at(time) : 0;
  return std::max<Population>(population, 1);
}

bool PieceSearch::sleepers_repeat_within(Coord span) const {
  Coord period = 1;
  return std::ranges::all_of(sleepers_, [&](const Sleeper& sleeper) {
    return (period = std::lcm(period, sleeper.cycle->period())) <= span;
  });
}

}  // namespace tilelife::driver
