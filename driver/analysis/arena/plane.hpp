// Reading and changing the cells of one of an arena's planes. Places count from its top left corner.
#pragma once

#include <span>

#include "driver/analysis/census/shape.hpp"

namespace tilelife::driver::arena {

using kernel::kArenaBands;
using kernel::kBandCells;
using kernel::kBandWidth;
using kernel::kStripRows;
using kernel::StripSet;
using Plane = kernel::ArenaPlane;

inline constexpr Box kWholeArena = Box::at({}, Coord{kArenaBands} * kBandWidth, kernel::kArenaRows);
// Where cells may be read and changed. All that stays within it can be stepped.
inline constexpr Box kInBounds = {kBandWidth + 16, 16, kWholeArena.right - kBandWidth - 16,
                                  kWholeArena.bottom - 16};

// The strips that hold any part of a box.
StripSet strips_meeting(const Box& box);
Box box_around(const StripSet& strips);

// Calls visit(index of a strip's first word).
template <class Visit>
void for_each_strip(const StripSet& strips, const Visit& visit) {
  for (int band = 0; band < kArenaBands; ++band)
    for_each_bit(strips.bands[band],
                 [&](int strip) { visit(band * kernel::kBandStride + strip * kStripRows); });
}

void clear(const StripSet& strips, std::same_as<Plane> auto&... planes) {
  for_each_strip(strips, [&](int start) { (std::fill_n(planes.words + start, kStripRows, 0), ...); });
}

void copy(const Plane& from, Plane& to, const StripSet& strips);
void add(const Plane& one, const Plane& other, Plane& to, const StripSet& strips);
bool is_blank(const Plane& plane, const StripSet& strips);
// Of the `used` strips, it looks at all the rows of those that meet the box.
bool is_blank_around(const Plane& plane, const StripSet& used, const Box& box);

// The rows are at most kBandWidth wide.
bool holds(const Plane& plane, Point corner, const Rows& rows);
void toggle(Plane& plane, Point corner, std::span<const Word> rows);

// Takes a set of places apart: any two within a range of 1 or 2 are in one cluster.
class Clusters {
 public:
  // The places lie within these strips. They are removed from the plane as they are found.
  Clusters(Plane& places, const StripSet& strips, Coord range)
      : places_(places), strips_(strips), range_(range) {}

  // Goes on to the next, if there is one.
  bool next();

  // Whether it was so wide that a part may have been left for later.
  [[nodiscard]] bool is_cut() const;
  // Gives the cells that another plane has in its places, and returns their corner.
  Point cells_in(const Plane& plane, Rows& found) const;

 private:
  void take(Point seed);

  Plane& places_;
  StripSet strips_;  // those not yet known to be blank
  Coord range_;
  int band_ = 0;
  Box box_ = Box::at({}, 0, 0);  // kBandWidth wide
  std::array<Word, kernel::kArenaRows> rows_;
};

}  // namespace tilelife::driver::arena
