#include "driver/analysis/census/shape.hpp"

#include <numeric>

#include "driver/analysis/cells/recurrence.hpp"

namespace tilelife::driver {
namespace {

constexpr std::size_t kMostCellsKept = 1'000;

void keep_phase(const Engine& engine, std::vector<CellList>& phases, std::size_t& cells) {
  if (cells < kMostCellsKept) cells += phases.emplace_back(list_cells(engine)).size();
}

}  // namespace

std::optional<Shape> Shape::follow(const CellList& cells, Coord longest, Engine& scratch) {
  std::vector<tiles::Summary> phases;
  std::vector<CellList> window;
  std::size_t kept = 0;
  const auto note = [&](Generation, const tiles::Summary& now) { phases.push_back(now); };
  const auto keep = [&] {
    note(0, scratch.summary());
    if (scratch.generation() > 0) keep_phase(scratch, window, kept);
  };
  scratch.load(pattern_of(cells, scratch.rule()));
  const std::optional<Motion> motion = find_return(scratch, longest, {keep, note});
  if (!motion) return std::nullopt;
  Shape shape({std::move(phases), motion->shift}, cells, scratch);
  shape.window_ = std::move(window);
  return shape;
}

const CellList& Shape::phase_at(Coord time) const {
  const Coord phase = phase_number(time);
  if (phase == 0) return first_;
  const Coord last = window_start_ + std::ssize(window_) - 1;
  if (phase >= window_start_ && phase <= last) return window_[phase - window_start_];
  const bool goes_on = phase > last && !window_.empty();
  const CellList& known = goes_on ? window_.back() : first_;
  if (scratch_->summary().population != known.size() || list_cells(*scratch_) != known)
    scratch_->load(pattern_of(known, scratch_->rule()));
  advance_or_throw(*scratch_, phase - (goes_on ? last : 0) - 1);
  std::vector<CellList> window;
  for (std::size_t kept = 0; kept < kMostCellsKept && phase + std::ssize(window) < period();) {
    advance_or_throw(*scratch_, 1);
    keep_phase(*scratch_, window, kept);
  }
  window_ = std::move(window);
  window_start_ = phase;
  return window_[0];
}

std::size_t Shape::cells_kept() const {
  return std::accumulate(window_.begin(), window_.end(), first_.size(),
                         [](std::size_t cells, const CellList& phase) { return cells + phase.size(); });
}

void Shape::draw_rows() const {
  std::vector<Rows> phases;
  for (Coord time = 0; time < period(); ++time) {
    const Box box = summary_at(time).bounds;
    Rows& rows = phases.emplace_back(box.height());
    for (const Point cell : phase_at(time)) rows[cell.y - box.top] |= Word{1} << (cell.x - box.left);
  }
  rows_ = std::move(phases);
}

}  // namespace tilelife::driver
