#pragma once

#include <span>

#include "driver/analysis/cell_list.hpp"

namespace tilelife::driver {

// Given the boxes of one period: where, at `time`, is the box that holds every phase as it moves at the mean
// speed, with its way since time 0 rounded down.
Box travelling_hull(std::span<const Box> phases, Point shift, Coord time);

// Cells that, alone on the plane, come back as they were. Times may be before or after phase 0.
class Cycle {
 public:
  // Empty if they take longer than `longest`. `scratch` gives the rule, and must outlive the cycle.
  static std::optional<Cycle> follow(const CellList& cells, Coord longest, Engine& scratch);

  [[nodiscard]] Coord period() const { return std::ssize(populations_); }
  [[nodiscard]] Point shift() const { return shift_; }  // over one period
  [[nodiscard]] tiles::Motion motion() const { return {populations_.size(), shift_}; }

  // The cells at a time are its phase, moved by its offset. A phase is valid until the next is asked
  // for, and they are quickest in order. Any but phase 0 may reload the scratch engine.
  [[nodiscard]] const CellList& phase_at(Coord time) const;
  [[nodiscard]] Point offset_at(Coord time) const {
    const Coord periods = (time - phase_number(time)) / period();
    return {shift_.x * periods, shift_.y * periods};
  }
  [[nodiscard]] std::uint64_t population_at(Coord time) const { return populations_[phase_number(time)]; }
  [[nodiscard]] Box box_at(Coord time) const { return boxes_[phase_number(time)].moved(offset_at(time)); }
  // Of the copy that is at `origin`.
  [[nodiscard]] CellList cells_at(Coord time, Point origin) const {
    return moved(phase_at(time), origin + offset_at(time));
  }

  // Holds all its cells from time 0 to `span`, which for a ship must be whole periods.
  [[nodiscard]] Box track(Coord span) const;
  [[nodiscard]] Box travelling_hull(Coord time = 0) const {
    return driver::travelling_hull(boxes_, shift_, time);
  }

  [[nodiscard]] std::size_t cells_kept() const;

 private:
  Cycle(CellList cells, Engine& scratch) : scratch_(&scratch), first_(std::move(cells)) {}
  [[nodiscard]] Coord phase_number(Coord time) const { return (time % period() + period()) % period(); }

  Engine* scratch_;
  Point shift_;
  Box hull_;  // of the first period
  std::vector<std::uint64_t> populations_;
  std::vector<Box> boxes_;
  CellList first_;
  // Later phases in a row, as many as are cheap to keep. The others are run again when they are wanted.
  mutable std::vector<CellList> window_;
  mutable Coord window_start_ = 1;
};

// A copy of a cycle, at phase 0.
struct Piece {
  const Cycle* cycle;
  Point origin;
};

// The same for every phase, position and orientation. As in Catagolue, a large object has an `ov_` label.
std::string canonical_apgcode(const Cycle& cycle);

}  // namespace tilelife::driver
