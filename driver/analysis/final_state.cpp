#include "driver/analysis/final_state.hpp"

#include <numeric>

#include "driver/analysis/cell_bitmap.hpp"
#include "driver/analysis/convoy.hpp"
#include "driver/analysis/saved_state.hpp"

namespace tilelife::driver {
namespace {

// Steps the universe, and adds every cell that lives on the way.
void expose(Universe& universe, Coord generations, CellBitmap& envelope) {
  for (Coord step = 0; step < generations; ++step) {
    advance_or_throw(universe, 1);
    envelope.add(universe);
  }
}

// Of the copies of a piece on a torus that is laid out twice in each joined direction, just one
// begins in the first turn and is cut by no edge.
bool is_the_whole_copy(const Box& piece, const tiles::Grid& grid) {
  const auto along = [](Coord first, Coord last, Coord start, Coord size) {
    return size == 0 || (first >= start + kInteractionRange && first < start + kInteractionRange + size &&
                         last < start + 2 * size - kInteractionRange);
  };
  return along(piece.left, piece.right, grid.box().left, grid.width) &&
         along(piece.top, piece.bottom, grid.box().top, grid.height);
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

  const Cycle* find_cycle(Coord span, bool must_return, CycleCache& cycles) {
    std::sort(before.begin(), before.end());
    if (!must_return) return cycles.find(before, span);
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
std::optional<FinalState> FinalState::take_apart(Universe& universe, Coord lead, Coord span, bool must_return,
                                                 CycleCache& cycles) {
  CellBitmap envelope;
  envelope.add(universe);
  expose(universe, lead, envelope);
  FinalState state;
  state.generation_ = universe.generation();
  state.span_ = span;
  CellBitmap first;
  first.add(universe);
  std::uint64_t cells_unexplained = universe.summary().population;
  expose(universe, span, envelope);
  if (must_return && universe.summary().population != cells_unexplained) return std::nullopt;

  const tiles::Grid& grid = universe.rule().grid();
  if (grid.wraps && grid.width != 0) envelope.repeat({grid.width, 0});
  if (grid.wraps && grid.height != 0) envelope.repeat({0, grid.height});
  Sighting seen;
  const auto on_place = [&](Point place) {
    seen.box.include(place);
    if (first.contains(grid.wrap(place))) seen.before.push_back(place);
    if (must_return && universe.cell(grid.wrap(place))) seen.after.push_back(place);
  };
  const auto on_cluster = [&] {
    if (!seen.before.empty() && (!grid.wraps || is_the_whole_copy(seen.box, grid))) {
      const Cycle* cycle = seen.find_cycle(span, must_return, cycles);
      if (cycle == nullptr) return false;
      state.pieces_[cycle].push_back(seen.before[0]);
      cells_unexplained -= seen.before.size();
    }
    seen.clear();
    return true;
  };
  if (!envelope.take_clusters(on_place, on_cluster) || cells_unexplained != 0) return std::nullopt;
  return state;
}

std::optional<FinalState> FinalState::observe(Universe& universe, Coord span, CycleCache& cycles) {
  return take_apart(universe, 0, span, true, cycles);
}

// An oscillator that has shown all its phases has shown all that it can touch. Ships have not, until
// they have all come round together, which may take a second look.
std::optional<FinalState> FinalState::discover(Universe& universe, Coord lead, Coord span,
                                               CycleCache& cycles) {
  constexpr Coord kLongestStretch = 4;
  for (int look = 0; look < 2; ++look) {
    std::optional<FinalState> state = take_apart(universe, lead, span, false, cycles);
    const std::optional<Coord> round = state ? state->common_period(true) : std::nullopt;
    if (!round || *round > kLongestStretch * span) break;
    if (span % *round == 0) return state;
    Coord longest = 1;
    for (const auto& [cycle, origins] : state->pieces_) longest = std::max(longest, cycle->period());
    span = (longest + *round - 1) / *round * *round;
  }
  return std::nullopt;
}

// Empty if it is too long to count.
std::optional<Coord> FinalState::common_period(bool of_ships_only) const {
  Coord period = 1;
  for (const auto& [cycle, origins] : pieces_) {
    if (of_ships_only && cycle->shift() == Point{}) continue;
    if (__builtin_mul_overflow(period, cycle->period() / std::gcd(period, cycle->period()), &period))
      return std::nullopt;
  }
  return period;
}

// Pieces that move alike keep the distance that they were seen to have; the others are judged by their boxes.
std::optional<Coord> FinalState::first_meeting(Coord direction) const {
  constexpr Coord kNever = std::numeric_limits<Coord>::max();
  const auto for_each_track = [this](const auto& piece, const auto& visit) {
    const Box track = piece.first->track(span_);
    piece.second.for_each([&](Point origin) { visit(track.moved(origin)); });
  };
  std::map<Point, std::vector<Box>> ships;  // by speed
  for (const auto& piece : pieces_) {
    if (piece.first->shift() == Point{}) continue;
    std::vector<Box>& boxes = ships[piece.first->offset_at(direction * span_)];
    for_each_track(piece, [&](const Box& box) { boxes.push_back(box); });
  }
  Coord soonest = kNever;
  for (auto& alike : ships) {
    const Convoy convoy(std::move(alike.second));
    for (const auto& piece : pieces_) {
      const Point speed = piece.first->offset_at(direction * span_);
      if (speed != Point{} && !(speed < alike.first)) continue;
      for_each_track(
          piece, [&](const Box& box) { soonest = convoy.first_meeting(box, alike.first - speed, soonest); });
    }
  }
  if (soonest == kNever) return std::nullopt;
  return std::min(soonest, tiles::kCoordinateLimit / span_) * span_;
}

std::optional<Coord> FinalState::last_meeting() const {
  const std::optional<Coord> began = first_meeting(-1);
  return began ? std::optional(*began - span_) : std::nullopt;
}

// Pieces that overlap would lose cells, which the population shows.
bool FinalState::matches(const Universe& universe) const {
  if (universe.summary().population != population_at(universe.generation())) return false;
  const auto time = static_cast<Coord>(universe.generation() - generation_);
  CellBitmap cells;
  for (const auto& [cycle, origins] : pieces_) {
    const CellList& phase = cycle->phase_at(time);
    const Point offset = cycle->offset_at(time);
    origins.for_each([&](Point origin) {
      for (const Point cell : phase) cells.add(origin + offset + cell);
    });
  }
  return cells.equals(universe);
}

std::uint64_t FinalState::population_at(Generation generation) const {
  std::uint64_t population = 0;
  for (const auto& [cycle, origins] : pieces_)
    population += origins.size() * cycle->population_at(static_cast<Coord>(generation - generation_));
  return population;
}

Fate FinalState::verdict() const {
  if (pieces_.empty()) return {.kind = Kind::kDies};
  const Cycle& any = *pieces_.begin()->first;
  for (const auto& [cycle, origins] : pieces_) {
    if (cycle->offset_at(span_) != any.offset_at(span_)) return {.kind = Kind::kAsh};
  }
  const std::optional<Coord> period = common_period(false);
  if (!period) return {.evidence = "it is made of oscillators whose common period is too long to count"};
  return Fate::recurring(static_cast<Generation>(*period), any.offset_at(*period));
}

std::vector<CensusEntry> FinalState::census(CycleCache& cycles) const {
  std::vector<CensusEntry> entries;
  std::unordered_map<std::string_view, std::size_t> places;
  for (const auto& [cycle, origins] : pieces_) {
    for (const CensusEntry& object : cycles.objects_in(*cycle)) {
      const auto [place, is_new] = places.try_emplace(object.apgcode, entries.size());
      if (is_new) entries.push_back({object.apgcode, object.name, object.period, 0});
      entries[place->second].count += object.count * origins.size();
    }
  }
  std::ranges::sort(entries, [](const CensusEntry& a, const CensusEntry& b) {
    return std::tie(b.count, a.apgcode) < std::tie(a.count, b.apgcode);
  });
  return entries;
}

}  // namespace tilelife::driver
