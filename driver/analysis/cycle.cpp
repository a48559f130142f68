#include "driver/analysis/cycle.hpp"

#include <numeric>

#include "driver/analysis/recurrence.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kMostCellsKept = 1'000;

void keep_phase(const Engine& engine, std::vector<CellList>& phases, std::size_t& cells) {
  if (cells < kMostCellsKept) cells += phases.emplace_back(list_cells(engine)).size();
}

}  // namespace

std::optional<Cycle> Cycle::follow(const CellList& cells, Coord longest, Engine& scratch) {
  Cycle cycle(cells, scratch);
  const auto note = [&](Generation, const tiles::Summary& now) {
    cycle.populations_.push_back(now.population);
    cycle.boxes_.push_back(now.bounds);
  };
  scratch.load(pattern_of(cells, scratch.rule()));
  std::size_t kept = 0;
  const auto keep = [&] {
    note(0, scratch.summary());
    if (scratch.generation() > 0) keep_phase(scratch, cycle.window_, kept);
  };
  const auto motion = find_return(scratch, static_cast<Generation>(longest), {keep, note});
  if (!motion) return std::nullopt;
  for (const Box& box : cycle.boxes_) cycle.hull_.include(box);
  cycle.shift_ = motion->shift;
  return cycle;
}

const CellList& Cycle::phase_at(Coord time) const {
  const Coord phase = phase_number(time);
  if (phase == 0) return first_;
  const Coord last = window_start_ + std::ssize(window_) - 1;
  if (phase >= window_start_ && phase <= last) return window_[phase - window_start_];
  const bool goes_on = phase > last && !window_.empty();
  const CellList& known = goes_on ? window_.back() : first_;
  if (scratch_->summary().population != known.size() || list_cells(*scratch_) != known)
    scratch_->load(pattern_of(known, scratch_->rule()));
  advance_or_throw(*scratch_, static_cast<Generation>(phase - (goes_on ? last : 0)) - 1);
  std::vector<CellList> window;
  for (std::size_t kept = 0; kept < kMostCellsKept && phase + std::ssize(window) < period();) {
    advance_or_throw(*scratch_, 1);
    keep_phase(*scratch_, window, kept);
  }
  window_ = std::move(window);
  window_start_ = phase;
  return window_[0];
}

std::size_t Cycle::cells_kept() const {
  return std::accumulate(window_.begin(), window_.end(), first_.size(),
                         [](std::size_t cells, const CellList& phase) { return cells + phase.size(); });
}

Box travelling_hull(std::span<const Box> phases, Point shift, Coord time) {
  const Coord period = std::ssize(phases);
  const auto way_at = [&](Coord when) {
    const auto divide_down = [period](Coord value) { return value / period - (value % period < 0 ? 1 : 0); };
    return Point{divide_down(shift.x * when), divide_down(shift.y * when)};
  };
  Box hull;
  for (Coord phase = 0; phase < period; ++phase) hull.include(phases[phase].moved(Point{} - way_at(phase)));
  return hull.moved(way_at(time));
}

Box Cycle::track(Coord span) const {
  Box box = hull_;
  box.include(hull_.moved(offset_at(span - 1)));
  box.include(boxes_[0].moved(offset_at(span)));
  return box;
}

}  // namespace tilelife::driver
