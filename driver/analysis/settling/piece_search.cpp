#include "driver/analysis/settling/piece_search.hpp"

#include <numeric>

#include "driver/analysis/cells/recurrence.hpp"
#include "tiles/engines/make_engine.hpp"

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

// So much of a joined grid's unfolding that each piece lies whole in it somewhere.
Box unfolded_area(const tiles::Topology& grid) {
  const Box box = grid.box();
  const Point before = grid.is_twisted_or_shifted() ? Point{grid.width, grid.height} : Point{};
  return {box.left - before.x, box.top - before.y, box.right + grid.width, box.bottom + grid.height};
}

// The shape of cells that would come back after the span on the open plane, and keep off any walls meanwhile.
const Shape* free_shape(const CellList& cells, Coord span, const tiles::Topology& grid, ShapeCache& shapes) {
  const Shape* shape = shapes.find(cells, span);
  if (shape == nullptr || span % shape->period() != 0) return nullptr;
  Box track = shape->track(0, span - 1);
  track.include(shape->summary_at(span).bounds);
  return !grid.bounded() || grid.wraps || grid.box().contains(track.moved(cells[0])) ? shape : nullptr;
}

// Adds those objects of a cluster by a wall that would do without it, and returns how many would not.
std::uint64_t add_pieces_by_wall(const CellList& cells, Coord period, const tiles::Rule& rule,
                                 ShapeCache& shapes, FinalState& state) {
  const std::unique_ptr<Engine> walled = tiles::make_engine(shapes.options());
  walled->set_rule(rule);
  std::uint64_t leaning = 0;
  for (const CellList& part : separate_objects(cells, {period, {}}, *walled)) {
    const Shape* shape = free_shape(part, period, rule.topology(), shapes);
    if (shape == nullptr || shape->moves()) {
      ++leaning;
    } else {
      state.add_piece(*shape, part[0]);
    }
  }
  return leaning;
}

}  // namespace

std::optional<FinalState> test_span(Engine& engine, Coord span, ShapeCache& shapes, std::uint64_t* unnamed) {
  FinalState state(engine.generation(), span);
  CellBitmap first(engine);
  CellBitmap envelope(engine);
  Population cells_unexplained = engine.summary().population;
  for (Coord step = 0; step < span; ++step) {
    advance_or_throw(engine, 1);
    envelope.add(engine);
  }
  if (engine.summary().population != cells_unexplained || !engine.rule().unfolds()) return std::nullopt;

  const tiles::Topology& grid = engine.rule().topology();
  const Box area = unfolded_area(grid);
  if (grid.wraps) envelope.unfold(grid, area);
  const auto lived_at_first = [&](Point place) { return first.contains(grid.cell_at(place)); };
  // That leaves a cluster's other copies empty. A piece on a corner of a sphere can hold a cell twice.
  const auto claim = [&](Point place) { return first.remove(grid.cell_at(place)); };
  const auto explain = [&](const CellList& cells, const Box& extent) {
    if (grid.wraps && !area.contains(extent.grown(kInteractionRange))) return true;
    if (grid.wraps && !std::ranges::all_of(cells, claim)) return unnamed != nullptr;
    if (const Shape* shape = free_shape(cells, span, grid, shapes)) {
      state.add_piece(*shape, cells[0]);
    } else if (unnamed != nullptr && !grid.wraps) {
      *unnamed += add_pieces_by_wall(cells, span, engine.rule(), shapes, state);
    } else {
      return unnamed != nullptr;
    }
    cells_unexplained -= cells.size();
    return true;
  };
  if (!envelope.take_clusters(lived_at_first, explain) || (cells_unexplained != 0 && unnamed == nullptr))
    return std::nullopt;
  // What stretches right round the grid, or lives on its own images.
  if (cells_unexplained != 0) ++*unnamed;
  return state;
}

std::optional<FinalState> test_as_one_piece(Engine& engine, Coord longest, ShapeCache& shapes) {
  if (!find_return(engine, longest)) return std::nullopt;
  const CellList cells = list_cells(engine);
  const Shape* shape = cells.empty() ? nullptr : shapes.find(cells, longest);
  if (shape == nullptr) return std::nullopt;
  FinalState state(engine.generation(), longest);
  state.add_piece(*shape, cells[0]);
  return state;
}

PieceSearch::PieceSearch(Engine& engine, ShapeCache& shapes, Coord lead)
    : engine_(engine), shapes_(shapes), envelope_(engine) {
  watch(lead);
}

void PieceSearch::set_asleep(Sleeper& sleeper, bool asleep) {
  if (std::exchange(sleeper.asleep, asleep) == asleep) return;
  const auto time = static_cast<Coord>(engine_.generation() - sleepers_seen_at_);
  for (const Point cell : sleeper.cells_at(time)) engine_.set_cell(cell, !asleep);
}

// All of a sleeper's places are in the envelope, and out of range of the others. So only a cell in a new
// place can act on it, and then not before the next generation.
Coord PieceSearch::watch(Coord generations, Population allowed) {
  Population busy = busy_cells(true);
  std::unordered_multimap<Point, Sleeper*, tiles::PointHash> by_tile;
  for (Sleeper& sleeper : sleepers_) {
    set_asleep(sleeper, true);
    for (Coord y = tiles::tile_of(sleeper.reach.top); y <= tiles::tile_of(sleeper.reach.bottom); ++y) {
      for (Coord x = tiles::tile_of(sleeper.reach.left); x <= tiles::tile_of(sleeper.reach.right); ++x)
        by_tile.emplace(Point{x, y}, &sleeper);
    }
  }
  std::vector<Sleeper*> disturbed;
  const std::function<void(Point)> on_new_place = [&](Point place) {
    for (auto [near, end] = by_tile.equal_range({tiles::tile_of(place.x), tiles::tile_of(place.y)});
         near != end; ++near) {
      if (near->second->reach.contains(place)) disturbed.push_back(near->second);
    }
  };
  Coord done = 0;
  for (Population work = 0; done < generations && work < allowed; ++done, work += busy) {
    advance_or_throw(engine_, 1);
    envelope_.add(engine_, on_new_place);
    for (Sleeper* sleeper : std::exchange(disturbed, {})) {
      if (sleeper->asleep && sleeper->is_busy_awake()) busy += sleeper->population_at(0);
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
  const auto ships = shapes_.pieces_among(cells, span);
  if (!ships || std::ranges::any_of(*ships, [](Piece ship) { return !ship.shape->moves(); })) return false;
  for (const Piece& ship : *ships) state.add_piece(*ship.shape, ship.origin);
  return true;
}

std::optional<FinalState> PieceSearch::try_span(Coord span, bool thorough, Population allowed) {
  constexpr Coord kLongestConvoySpan = 1'500;
  const Generation start = engine_.generation();
  const CellBitmap first(engine_);
  span = watch(span, allowed);
  FinalState state(start, span);
  sleepers_.clear();
  sleepers_seen_at_ = start;

  Box after;
  bool all_recur = true;
  const auto lived_at_first = [&](Point place) {
    if (span <= kLongestConvoySpan && engine_.cell(place)) after.include(place);
    return first.contains(place);
  };
  CellBitmap(envelope_).take_clusters(lived_at_first, [&](const CellList& before, const Box&) {
    if (const Shape* shape = shapes_.find(before, span)) {
      state.add_piece(*shape, before[0]);
      if (thorough && !shape->moves())
        sleepers_.push_back(
            {{shape, before[0]}, shape->track(0, 0).moved(before[0]).grown(kInteractionRange)});
    } else {
      all_recur =
          all_recur && has_travelled(box_around(before), after, span) && split_convoy(before, span, state);
    }
    after = {};
    return all_recur || thorough;
  });
  return all_recur ? std::optional(std::move(state)) : std::nullopt;
}

Population PieceSearch::busy_cells(bool all_sleep) const {
  const auto time = static_cast<Coord>(engine_.generation() - sleepers_seen_at_);
  Population population = engine_.summary().population;
  for (const Sleeper& sleeper : sleepers_)
    population -= all_sleep || !sleeper.is_busy_awake() ? sleeper.population_at(time) : 0;
  return std::max<Population>(population, 1);
}

bool PieceSearch::sleepers_repeat_within(Coord span) const {
  Coord period = 1;
  return std::ranges::all_of(sleepers_, [&](const Sleeper& sleeper) {
    return (period = std::lcm(period, sleeper.shape->period())) <= span;
  });
}

}  // namespace tilelife::driver
