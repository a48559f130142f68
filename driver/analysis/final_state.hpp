#pragma once

#include <map>

#include "driver/analysis/cycle_cache.hpp"
#include "driver/analysis/packed_points.hpp"

namespace tilelife::driver {

// A pattern understood as pieces that each recur, and that do not touch during one span of time.
class FinalState {
 public:
  // With no pieces yet. They are to be as they were at `generation`, and not to touch for `span` more.
  FinalState(Generation generation, Coord span) : generation_(generation), span_(span) {}
  void add_piece(const Cycle& cycle, Point origin) { pieces_[&cycle].push_back(origin); }

  // Steps the engine `span` generations. Empty unless every piece then stands as it did, moved or not.
  static std::optional<FinalState> observe(Engine& engine, Coord span, CycleCache& cycles);

  // The whole pattern as one piece, if it comes back within `span`. A large ship may
  // not come apart, as what its front lays down can lie untouched for longer than any lead.
  static std::optional<FinalState> as_one_piece(Engine& engine, Coord span, CycleCache& cycles);

  // When the span began.
  [[nodiscard]] Generation generation() const { return generation_; }

  // Running the pieces on along their paths: how many generations on two might first meet, if ever.
  [[nodiscard]] std::optional<Coord> next_meeting() const { return first_meeting(true); }

  // The first generation from which the pattern that began as `first` is, cell for cell, just the
  // pieces on their paths. Uses `engine` to replay it, and `method` for the long stretches.
  Generation find_settling(const Pattern& first, Engine& engine, tiles::Method method) const;
  // What the pieces would have at an earlier generation, had they always been alone.
  [[nodiscard]] std::uint64_t population_at(Generation generation) const;

  // The kind, period and displacement, given that no pieces ever meet.
  [[nodiscard]] Fate verdict() const;
  [[nodiscard]] std::vector<CensusEntry> census(CycleCache& cycles) const;

 private:
  [[nodiscard]] bool matches(const CellSource& engine) const;
  Generation narrow_down(Pattern& before, Generation paths_clear, Engine& engine, tiles::Method method) const;
  // Backwards: how many generations ago the last possible meeting was over, if there was one.
  [[nodiscard]] std::optional<Coord> first_meeting(bool forwards) const;
  [[nodiscard]] Coord first_meeting(const std::vector<const Cycle*>& ships,
                                    const std::vector<const Cycle*>& others, Coord step, bool forwards) const;

  Generation generation_;
  Coord span_;                                   // at least one period of every piece
  Coord stride_ = 1;                             // paths are followed in multiples of this
  std::map<const Cycle*, PackedPoints> pieces_;  // the origins of each cycle's copies
};

}  // namespace tilelife::driver
