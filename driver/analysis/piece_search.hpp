#pragma once

#include "driver/analysis/cell_bitmap.hpp"
#include "driver/analysis/final_state.hpp"

namespace tilelife::driver {

// Looks for pieces of any period on the open plane, over spans that follow one another. Oscillators that
// one span finds sleep through the next, out of the engine, unless something comes near them.
class PieceSearch {
 public:
  static constexpr Population kAnyWork = ~std::uint64_t{0};

  // The first `lead` generations only tie dying sparks to whatever threw them off.
  PieceSearch(Engine& engine, CycleCache& cycles, Coord lead);

  // Steps the engine on, and returns how far. That falls short once the busy cells of its generations add up
  // to `allowed`.
  Coord expose(Coord generations, Population allowed = kAnyWork);
  // The same for a span. Empty unless every piece has a period of at most that. A search that is not
  // `thorough` ends at the first piece that has none, and so finds fewer that can sleep.
  std::optional<FinalState> try_span(Coord span, bool thorough, Population allowed = kAnyWork);

  // Cells are busy unless they are in an oscillator that the last span found, and that sleeps or has a period
  // of at most 2. How many there are, at least 1, if all such sleep or none.
  [[nodiscard]] Population busy_cells(bool all_sleep) const;
  // Whether the common period of those oscillators is within `span`.
  [[nodiscard]] bool sleepers_repeat_within(Coord span) const;

 private:
  struct Sleeper {
    const Cycle* cycle;
    Point origin;
    bool asleep = false;

    [[nodiscard]] bool is_busy_awake() const { return cycle->period() > 2; }
  };

  void set_asleep(Sleeper& sleeper, bool asleep);
  bool split_convoy(const CellList& cells, Coord span, FinalState& state);

  Engine& engine_;
  CycleCache& cycles_;
  CellBitmap envelope_;  // every cell that has lived
  std::vector<Sleeper> sleepers_;
  Generation sleepers_seen_at_ = 0;
};

}  // namespace tilelife::driver
