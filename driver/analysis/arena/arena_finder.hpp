#pragma once

#include "driver/analysis/arena/run.hpp"
#include "driver/analysis/fate_finder.hpp"

namespace tilelife::driver {

// The quick way to the fate of a small pattern. docs/census.md explains it.
class ArenaFinder {
 public:
  ArenaFinder(Generation limit, const tiles::EngineOptions& options);

  // Whether a pattern of this size is small enough to be tried.
  static bool takes(tiles::Size size);

  // Just what a FateFinder with the same limit would say, or else nothing.
  std::optional<Fate> fate_of(const CellSource& start, const FateTest& wants_settling);
  // A generation by which the last pattern that got a fate had settled. `wants_settling` may ask.
  [[nodiscard]] Generation latest_settling() const { return static_cast<Generation>(settled_by_); }

 private:
  bool wait_for_pieces();
  bool take_apart_sleeping();
  bool take_apart_waking(Coord span);
  void clear_planes();
  void expose();
  bool find_pieces(const arena::Plane& cells, Coord seen_at, Coord range, Coord longest);
  [[nodiscard]] bool is_plain_by_the_limit() const;
  Fate verdict();
  std::vector<CensusEntry> census();
  bool add_settling(const CellSource& start, const Box& bounds, Fate& fate);
  bool is_only_the_pieces(const arena::Plane& cells, Coord age);

  arena::Plane envelope_{};
  arena::Plane copy_{};
  arena::Run run_;
  arena::StripSet dirty_{};  // outside these, the two planes are blank
  arena::PieceBook book_;
  Coord limit_;
  tiles::Interrupt interrupt_;
  std::vector<arena::Placed> pieces_;  // the final state, ships and all
  Coord settled_by_ = 0;
  arena::Shape shape_;
  std::vector<std::pair<arena::Object, std::uint64_t>> counts_;
};

}  // namespace tilelife::driver
