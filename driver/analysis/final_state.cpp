#include "driver/analysis/final_state.hpp"

#include <numeric>

#include "driver/analysis/box_tree.hpp"
#include "driver/analysis/cell_bitmap.hpp"
#include "driver/analysis/recurrence.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kNever = std::numeric_limits<Coord>::max();

// So much of a joined grid's unfolding that each piece lies whole in it somewhere.
Box unfolded_area(const tiles::Topology& grid) {
  const Box box = grid.box();
  const Point before = grid.is_twisted_or_shifted() ? Point{grid.width, grid.height} : Point{};
  return {box.left - before.x, box.top - before.y, box.right + grid.width, box.bottom + grid.height};
}

// A cluster of the envelope, with its cells at the start and the end of the span.
struct Sighting {
  Box box;
  CellList before;
  CellList after;

  void clear() {
    box = {};
    before.clear();
    after.clear();
  }

  const Cycle* find_cycle(Coord span, CycleCache& cycles) {
    std::sort(before.begin(), before.end());
    std::sort(after.begin(), after.end());
    const std::optional<Point> shift = shift_between(before, after);
    const Cycle* cycle = shift ? cycles.find(before, span) : nullptr;
    // Something that leans on a wall may do otherwise by itself.
    return cycle != nullptr && span % cycle->period() == 0 && cycle->offset_at(span) == shift ? cycle
                                                                                              : nullptr;
  }
};

}  // namespace

// Clusters of the envelope cannot have touched, so each ran just as it would alone.
std::optional<FinalState> FinalState::observe(Engine& engine, Coord span, CycleCache& cycles) {
  FinalState state(engine.generation(), span);
  state.stride_ = span;
  CellBitmap first;
  first.add(engine);
  CellBitmap envelope;
  envelope.add(first);
  Population cells_unexplained = engine.summary().population;
  for (Coord step = 0; step < span; ++step) {
    advance_or_throw(engine, 1);
    envelope.add(engine);
  }
  if (engine.summary().population != cells_unexplained) return std::nullopt;

  const tiles::Topology& grid = engine.rule().topology();
  if (!engine.rule().unfolds()) return std::nullopt;
  const Box area = unfolded_area(grid);
  if (grid.wraps) envelope.unfold(grid, area);
  Sighting seen;
  const auto on_place = [&](Point place) {
    seen.box.include(place);
    if (first.contains(grid.cell_at(place))) seen.before.push_back(place);
    if (engine.cell(grid.cell_at(place))) seen.after.push_back(place);
  };
  const auto on_cluster = [&] {
    if (!seen.before.empty() && (!grid.wraps || area.contains(seen.box.grown(kInteractionRange)))) {
      // That leaves its other copies empty. A piece on a corner of a sphere can hold a cell twice.
      const auto claim = [&](Point place) { return first.remove(grid.cell_at(place)); };
      if (grid.wraps && !std::ranges::all_of(seen.before, claim)) return false;
      const Cycle* cycle = seen.find_cycle(span, cycles);
      if (cycle == nullptr) return false;
      state.add_piece(*cycle, seen.before[0]);
      cells_unexplained -= seen.before.size();
    }
    seen.clear();
    return true;
  };
  if (!envelope.take_clusters(on_place, on_cluster) || cells_unexplained != 0) return std::nullopt;
  return state;
}

std::optional<FinalState> FinalState::as_one_piece(Engine& engine, Coord span, CycleCache& cycles) {
  if (!find_return(engine, static_cast<Generation>(span))) return std::nullopt;
  const CellList cells = list_cells(engine);
  const Cycle* cycle = cells.empty() ? nullptr : cycles.find(cells, span);
  if (cycle == nullptr) return std::nullopt;
  FinalState state(engine.generation(), span);
  state.add_piece(*cycle, cells[0]);
  return state;
}

// The pieces are judged by their boxes, in steps that are whole periods of both.
std::optional<Coord> FinalState::first_meeting(bool forwards) const {
  std::map<std::pair<Point, Coord>, std::vector<const Cycle*>> courses;  // all oscillators have the same
  for (const auto& [cycle, origins] : pieces_)
    courses[{cycle->shift(), cycle->shift() == Point{} ? 1 : cycle->period()}].push_back(cycle);
  Coord soonest = kNever;
  for (const auto& [own, ships] : courses) {
    for (const auto& [other, others] : courses) {
      if (own.first == Point{} || (other.first != Point{} && !(other < own))) continue;
      const Coord step = std::lcm(stride_, std::lcm(own.second, other.second));
      soonest = std::min(soonest, first_meeting(ships, others, step, forwards));
    }
  }
  return soonest == kNever ? std::nullopt : std::optional(soonest);
}

Coord FinalState::first_meeting(const std::vector<const Cycle*>& ships,
                                const std::vector<const Cycle*>& others, Coord step, bool forwards) const {
  const Point speed =
      ships[0]->offset_at(forwards ? step : -step) - others[0]->offset_at(forwards ? step : -step);
  // The steps within the span were seen, and pieces that move alike only repeat them.
  if (speed == Point{} && step <= span_) return kNever;
  const auto for_each_track = [&](const std::vector<const Cycle*>& cycles, const auto& visit) {
    for (const Cycle* cycle : cycles) {
      const Box track = speed == Point{} ? cycle->travelling_hull() : cycle->track(step);
      pieces_.at(cycle).for_each([&](Point origin) { visit(track.moved(origin)); });
    }
  };
  std::vector<Box> boxes;
  for_each_track(ships, [&](const Box& box) { boxes.push_back(box); });
  const BoxTree tree(std::move(boxes));
  StepRange steps = {forwards ? span_ / step : 1, kNever};
  for_each_track(others, [&](const Box& box) { steps.last = tree.first_meeting(box, speed, steps); });
  if (steps.last == kNever) return kNever;
  return (std::min(steps.last, tiles::kCoordinateLimit / step) - (forwards ? 0 : 1)) * step;
}

// Pieces that overlap would lose cells, which the population shows.
bool FinalState::matches(const CellSource& engine) const {
  if (engine.summary().population != population_at(engine.generation())) return false;
  const auto time = static_cast<Coord>(engine.generation() - generation_);
  CellBitmap cells;
  for (const auto& [cycle, origins] : pieces_) {
    const CellList& phase = cycle->phase_at(time);
    const Point offset = cycle->offset_at(time);
    origins.for_each([&](Point origin) {
      for (const Point cell : phase) cells.add(origin + offset + cell);
    });
  }
  return cells.equals(engine);
}

std::uint64_t FinalState::population_at(Generation generation) const {
  std::uint64_t population = 0;
  for (const auto& [cycle, origins] : pieces_)
    population += origins.size() * cycle->population_at(static_cast<Coord>(generation - generation_));
  return population;
}

Fate FinalState::verdict() const {
  JointMotion whole;
  for (const auto& [cycle, origins] : pieces_) whole.add(cycle->motion());
  return whole.verdict();
}

std::vector<CensusEntry> FinalState::census(CycleCache& cycles) const {
  std::vector<CensusEntry> entries;
  for (const auto& [cycle, origins] : pieces_) {
    for (const CensusEntry& object : cycles.objects_in(*cycle))
      entries.emplace_back(object).count *= origins.size();
  }
  tidy_census(entries);
  return entries;
}

}  // namespace tilelife::driver
