#pragma once

#include "driver/analysis/catalogue.hpp"

namespace tilelife::driver {

// A pattern understood as pieces that each recur, and that do not touch during one span of time.
class FinalState {
 public:
  // Steps the universe `span` generations. Empty unless every piece then stands as it did, moved or not.
  static std::optional<FinalState> observe(Universe& universe, Coord span, Catalogue& catalogue);

  // When the span began.
  [[nodiscard]] Generation generation() const { return generation_; }

  // Running the pieces on along their paths: how many generations on two might first meet, if ever.
  [[nodiscard]] std::optional<Coord> next_meeting() const;
  // Running them back: how many generations ago the last possible meeting was over, if there was one.
  [[nodiscard]] std::optional<Coord> last_meeting() const;

  // What the pieces would be at an earlier generation, had they always been alone.
  [[nodiscard]] CellList cells_at(Generation generation) const;
  [[nodiscard]] std::uint64_t population_at(Generation generation) const;

  // The kind, period and displacement, given that no pieces ever meet.
  [[nodiscard]] Fate verdict() const;
  [[nodiscard]] std::vector<CensusEntry> census() const;

 private:
  struct Piece {
    const Cycle* cycle;
    Point origin;
    Box envelope;  // of all its cells during the span
    Point shift;   // over the span
  };

  template <class Visit>
  void for_each_meeting(const Visit& visit) const;

  Generation generation_ = 0;
  Coord span_ = 0;
  std::vector<Piece> pieces_;
};

}  // namespace tilelife::driver
