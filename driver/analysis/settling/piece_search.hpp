// Taking a running pattern apart into pieces. The *envelope* of a span of generations is every place where a
// cell lived in it. Two clusters of the envelope are out of each other's range throughout, so each ran just
// as it would alone. If the cells that each began with recur within the span, those are the pieces.
#pragma once

#include "driver/analysis/cells/cell_bitmap.hpp"
#include "driver/analysis/settling/final_state.hpp"

namespace tilelife::driver {

// Steps the engine `span` generations, on any grid. Empty unless every piece then stands as it did, moved or
// not, and would on the open plane too. If the whole is known to come back in place after the span, pass
// `unnamed`: pieces that need the grid's edges are then counted there.
std::optional<FinalState> test_span(Engine& engine, Coord span, ShapeCache& shapes,
                                    std::uint64_t* unnamed = nullptr);

// The whole pattern as one piece, if it comes back within `longest`. A large ship may not come apart, as what
// its front lays down can lie untouched for longer than any span.
std::optional<FinalState> test_as_one_piece(Engine& engine, Coord longest, ShapeCache& shapes);

// Looks for pieces of any period on the open plane, over spans that follow one another. Oscillators that
// one span finds sleep through the next, out of the engine, unless something comes near them.
class PieceSearch {
 public:
  static constexpr Population kAnyWork = ~std::uint64_t{0};

  // The first `lead` generations only tie dying sparks to whatever threw them off.
  PieceSearch(Engine& engine, ShapeCache& shapes, Coord lead);

  // Steps the engine on, and returns how far. That falls short once the busy cells of its generations add up
  // to `allowed`.
  Coord watch(Coord generations, Population allowed = kAnyWork);
  // The same for a span. Empty unless every piece has a period of at most that. A search that is not
  // `thorough` ends at the first piece that has none, and so finds fewer that can sleep.
  std::optional<FinalState> try_span(Coord span, bool thorough, Population allowed = kAnyWork);

  // Cells are busy unless they are in an oscillator that the last span found, and that sleeps or has a period
  // of at most 2. How many there are, at least 1, if all such sleep or none.
  [[nodiscard]] Population busy_cells(bool all_sleep) const;
  // Whether the common period of those oscillators is within `span`.
  [[nodiscard]] bool sleepers_repeat_within(Coord span) const;

 private:
  struct Sleeper : Piece {
    Box reach;  // from which a cell could act on it
    bool asleep = false;

    [[nodiscard]] bool is_busy_awake() const { return shape->period() > 2; }
  };

  void set_asleep(Sleeper& sleeper, bool asleep);
  bool split_convoy(const CellList& cells, Coord span, FinalState& state);

  Engine& engine_;
  ShapeCache& shapes_;
  CellBitmap envelope_;  // of all the spans so far
  std::vector<Sleeper> sleepers_;
  Generation sleepers_seen_at_ = 0;
};

}  // namespace tilelife::driver
