#pragma once

#include "driver/analysis/cells/packed_points.hpp"
#include "driver/analysis/census/shape_cache.hpp"

namespace tilelife::driver {

// A pattern as pieces that each recur. For one span of generations, which is at least a period of each, they
// were seen to run as they would alone. If they never meet after that, the pattern has settled.
class FinalState {
 public:
  // With no pieces yet. Their time 0 is `generation`, at which the span began.
  FinalState(Generation generation, Coord span) : generation_(generation), span_(span) {}
  void add_piece(const Shape& shape, Point origin) { pieces_[&shape].push_back(origin); }

  [[nodiscard]] Generation generation() const { return generation_; }

  // How many generations after that two pieces might first meet, or kNever.
  [[nodiscard]] Coord next_meeting() const { return first_meeting(1, span_); }

  // Given that no pieces ever meet. It lacks `settled_at` and `population`.
  [[nodiscard]] Fate fate(ShapeCache& shapes) const;
  // Adds those, for the pattern that began as `first`. Uses `engine` to replay it.
  void add_settling(Pattern first, Engine& engine, Fate& fate) const;

 private:
  [[nodiscard]] Coord first_meeting(Coord direction, Coord from) const;
  [[nodiscard]] Population population_at(Generation generation) const;
  [[nodiscard]] bool matches(const CellSource& pattern) const;

  Generation generation_;
  Coord span_;
  std::map<const Shape*, PackedPoints> pieces_;  // the origins of each shape's copies
};

}  // namespace tilelife::driver
