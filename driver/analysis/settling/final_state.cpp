#include "driver/analysis/settling/final_state.hpp"

#include <numeric>

#include "driver/analysis/cells/cell_bitmap.hpp"
#include "driver/analysis/cells/recurrence.hpp"

namespace tilelife::driver {
namespace {

// Paths with one motion, sorted so that another need be tried against few of them. They form a tree: each
// range is halved across its longer side, and has its hull at the halfway index.
class Fleet {
 public:
  explicit Fleet(std::vector<Path> paths) : paths_(std::move(paths)), hulls_(paths_.size()) {
    arrange(0, paths_.size());
  }

  // As tiles::first_meeting, for the soonest of them.
  [[nodiscard]] Coord first_meeting(const Path& other, Coord from, Coord until) const {
    return search(0, paths_.size(), other, from, until);
  }

 private:
  Box arrange(std::size_t begin, std::size_t end) {
    if (end - begin == 1) return paths_[begin].in_whole_cells();
    const std::size_t middle = (begin + end) / 2;
    Box spread;
    for (std::size_t i = begin; i < end; ++i) spread.include(paths_[i].box);
    const auto side = spread.width() > spread.height() ? &Box::left : &Box::top;
    std::ranges::nth_element(&paths_[begin], &paths_[middle], paths_.data() + end, {},
                             [side](const Path& path) { return path.box.*side; });
    hulls_[middle] = arrange(begin, middle);
    hulls_[middle].include(arrange(middle, end));
    return hulls_[middle];
  }

  [[nodiscard]] Coord search(std::size_t begin, std::size_t end, const Path& other, Coord from,
                             Coord until) const {
    if (end - begin == 1) return tiles::first_meeting(paths_[begin], other, from, until);
    const std::size_t middle = (begin + end) / 2;
    if (tiles::first_meeting({hulls_[middle], paths_[0].motion}, other, from, until) == until) return until;
    return search(middle, end, other, from, search(begin, middle, other, from, until));
  }

  std::vector<Path> paths_;
  std::vector<Box> hulls_;
};

}  // namespace

// Time runs forwards if `direction` is 1, and backwards if it is -1. Oscillators were seen not to meet one
// another. So were ships that keep their distance, if the span held their common period.
Coord FinalState::first_meeting(Coord direction, Coord from) const {
  const auto for_each_path = [&](const Shape* shape, const auto& visit) {
    Path path = shape->path_at(0);
    path.motion.shift = path.motion.shift * direction;
    pieces_.at(shape).for_each([&](Point origin) { visit(path.moved(origin)); });
  };
  const auto key_of = [](const Shape* shape) { return std::pair(shape->motion().shift, shape->period()); };
  std::map<std::pair<Point, Coord>, std::vector<const Shape*>> by_motion;
  for (const auto& [shape, origins] : pieces_) {
    if (shape->moves()) by_motion[key_of(shape)].push_back(shape);
  }
  Coord soonest = kNever;
  for (const auto& [key, ships] : by_motion) {
    std::optional<Fleet> fleet;
    for (const auto& [other, origins] : pieces_) {
      if ((other->moves() && !(key_of(other) < key)) ||
          (relative_velocity(ships[0]->motion(), other->motion()) == Point{} &&
           std::lcm(ships[0]->period(), other->period()) <= span_))
        continue;
      if (!fleet) {
        std::vector<Path> paths;
        for (const Shape* ship : ships) for_each_path(ship, [&](const Path& path) { paths.push_back(path); });
        fleet.emplace(std::move(paths));
      }
      for_each_path(other, [&](const Path& path) { soonest = fleet->first_meeting(path, from, soonest); });
    }
  }
  return soonest;
}

Fate FinalState::fate(ShapeCache& shapes) const {
  std::vector<ShapeCache::Copies> copies;
  copies.reserve(pieces_.size());
  for (const auto& [shape, origins] : pieces_) copies.emplace_back(shape, origins.size());
  return shapes.fate_of(copies);
}

// What the pieces would have had, had they always been alone.
Population FinalState::population_at(Generation generation) const {
  Population population = 0;
  for (const auto& [shape, origins] : pieces_)
    population += origins.size() * Piece{shape}.population_at(static_cast<Coord>(generation - generation_));
  return population;
}

// Whether the pattern is just the pieces as they would have been then. Each cell is crossed off, so that
// two pieces cannot claim one.
bool FinalState::matches(const CellSource& pattern) const {
  if (pattern.summary().population != population_at(pattern.generation())) return false;
  const auto time = static_cast<Coord>(pattern.generation() - generation_);
  CellBitmap cells(pattern);
  bool all_live = true;
  for (const auto& [shape, origins] : pieces_) {
    const CellList phase = Piece{shape}.cells_at(time);
    origins.for_each([&](Point origin) {
      for (const Point cell : phase) all_live = all_live && cells.remove(origin + cell);
    });
    if (!all_live) return false;
  }
  return true;
}

// Followed backwards, the pieces keep apart as far as generation `clear`. From there on, a generation that
// matches is followed only by others that do. Before it, each must be looked at.
void FinalState::add_settling(Pattern first, Engine& engine, Fate& fate) const {
  const auto clear_for = static_cast<Generation>(first_meeting(-1, 1) - 1);
  const Generation clear = generation_ - std::min(clear_for, generation_ - first->generation());
  const auto holds = [this](const CellSource& pattern) { return matches(pattern); };
  Generation settled = holds(*first) ? first->generation() : bisect_run(first, generation_, engine, holds);
  if (settled < clear) {
    for (replay(first, engine, settled); engine.generation() < std::max(settled, clear);) {
      advance_or_throw(engine, 1);
      if (!matches(engine)) settled = engine.generation() + 1;
    }
  }
  fate.settled_at = settled;
  fate.population = population_at(settled);
}

}  // namespace tilelife::driver
