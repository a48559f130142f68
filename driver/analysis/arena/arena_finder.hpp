#pragma once

#include "driver/analysis/arena/run.hpp"
#include "driver/analysis/fate_finder.hpp"

namespace tilelife::driver {

// The quick way to the fate of a small pattern. It proves the same thing as FateFinder, that the pattern is
// pieces which recur and never meet, or else gives up. docs/internals.md has the idea.
class ArenaFinder {
 public:
  ArenaFinder(Generation limit, const tiles::EngineOptions& options);

  // Whether a pattern of this size is small enough to be tried.
  static bool takes(tiles::Size size);

  // Empty unless the pattern is proved to have settled within the limit.
  std::optional<Fate> fate_of(const CellSource& start, const FateTest& wants_settling);
  // A generation by which the last pattern that got a fate had settled. `wants_settling` may ask.
  [[nodiscard]] Generation latest_settling() const { return static_cast<Generation>(settled_by_); }

 private:
  bool wait_for_pieces();
  bool take_apart_sleeping();
  bool take_apart_waking(Coord span);
  void begin_envelope();
  template <Coord kRange>
  bool find_pieces(const arena::Plane& cells, Coord seen_at, Coord longest);
  bool add_settling(const CellSource& start, const Box& bounds, Fate& fate);
  bool is_only_the_pieces(const arena::Plane& cells, Coord age);

  arena::Plane envelope_{};
  arena::Plane copy_{};
  arena::Run run_;
  arena::StripSet dirty_{};  // outside these, the two planes are blank
  ShapeCache shapes_;
  Coord limit_;
  tiles::Interrupt interrupt_;
  std::vector<Piece> pieces_;  // the final state, ships and all
  Coord settled_by_ = 0;
  CellList cluster_;
  std::vector<ShapeCache::Copies> copies_;
};

}  // namespace tilelife::driver
