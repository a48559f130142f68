#include "driver/analysis/recurrence.hpp"

#include <fmt/format.h>

#include "driver/analysis/cell_list.hpp"

namespace tilelife::driver {
namespace {

// One generation, kept to recognise it by.
class Landmark {
 public:
  explicit Landmark(const Universe& universe)
      : generation_(universe.generation()),
        bounds_(universe.summary().bounds),
        digest_(universe.digest()),
        cells_(list_cells(universe.tiles())) {}

  [[nodiscard]] Generation generation() const { return generation_; }

  // The summary and the digest only rule a return out; it takes the cells to confirm one.
  [[nodiscard]] std::optional<Point> shift_of_return(const Universe& universe) const {
    const tiles::Summary now = universe.summary();
    if (now.population != cells_.size() || now.bounds.width() != bounds_.width() ||
        now.bounds.height() != bounds_.height())
      return std::nullopt;
    if (cells_.empty()) return Point{};
    if (universe.rule().alternates() && (universe.generation() - generation_) % 2 != 0) return std::nullopt;
    const Point shift = now.bounds.corner() - bounds_.corner();
    const tiles::Grid& grid = universe.rule().grid();
    if ((shift.x != 0 && grid.width != 0) || (shift.y != 0 && grid.height != 0)) return std::nullopt;
    if (shift == Point{} && universe.digest() != digest_) return std::nullopt;
    return shift_between(cells_, list_cells(universe.tiles()));
  }

 private:
  Generation generation_;
  Box bounds_;
  std::uint64_t digest_;
  CellList cells_;
};

}  // namespace

// A generation that comes back is followed only by others that do, so the first can be found by halving.
void add_cycle_entry(SavedState before, Generation in_cycle, Universe& universe, Fate& fate) {
  for (Generation earliest = before.generation(); earliest < in_cycle;) {
    const Generation middle = earliest + (in_cycle - earliest) / 2;
    before.replay(universe, middle);
    SavedState here(universe);
    const Landmark landmark(universe);
    SavedState::advance_again(universe, fate.period.value_or(1));
    if (landmark.shift_of_return(universe)) {
      in_cycle = middle;
    } else {
      earliest = middle + 1;
      before = std::move(here);
    }
  }
  before.replay(universe, in_cycle);
  fate.settled_at = in_cycle;
  fate.population = universe.summary().population;
}

// Brent's method: the landmark moves up each time that the wait for it has doubled.
Fate find_recurrence(Universe& universe, Generation limit) {
  const Generation start = universe.generation();
  Landmark landmark(universe);
  Generation patience = 2;
  bool was_asleep = false;
  while (landmark.generation() - start <= limit) {
    if (universe.advance(1) != tiles::Stop::kArrived) return Fate::stopped(universe.generation());
    const Generation waited = universe.generation() - landmark.generation();
    if (const std::optional<Point> shift = landmark.shift_of_return(universe)) {
      return universe.summary().population == 0 ? Fate{.kind = Kind::kDies} : Fate::recurring(waited, *shift);
    }
    const bool fell_asleep = universe.asleep() && !std::exchange(was_asleep, true);
    const Generation age = universe.generation() - start;
    if (waited == patience || age == limit || (fell_asleep && age < limit)) {
      landmark = Landmark(universe);
      patience = std::min(2 * patience, std::max<Generation>(limit, 2));
    }
  }
  return {.evidence =
              fmt::format("the pattern had not come back as a whole by generation {}, with population {}",
                          universe.generation(), universe.summary().population)};
}

}  // namespace tilelife::driver
