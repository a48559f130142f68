// Reading and changing the cells of one of an arena's planes. Places count from its top left corner.
#pragma once

#include "driver/analysis/cells/cell_list.hpp"
#include "tiles/periodic/flood_fill.hpp"

namespace tilelife::driver::arena {

using kernel::kArenaBands;
using kernel::kArenaHalo;
using kernel::kBandCells;
using kernel::kBandStride;
using kernel::kBandWidth;
using kernel::kStripRows;
using kernel::StripSet;
using Plane = kernel::ArenaPlane;

inline constexpr Box kWholeArena = Box::at({}, Coord{kArenaBands} * kBandWidth, kernel::kArenaRows);

constexpr Word strips_of_rows(const Box& box) {
  return tiles::bit_range(box.top / kStripRows, box.bottom / kStripRows);
}

// Adds the strips that hold any part of a box.
constexpr StripSet with_box(StripSet strips, const Box& box) {
  for (Coord band = box.left / kBandWidth; band <= box.right / kBandWidth; ++band)
    strips.bands[band] |= strips_of_rows(box);
  return strips;
}

inline Box box_around(const StripSet& strips) {
  Box box;
  for (Coord band = 0; band < kArenaBands; ++band) {
    if (const Word bits = strips.bands[band]; bits != 0) {
      box.include(Box{band * kBandWidth, Coord{tiles::lowest_bit(bits)} * kStripRows,
                      (band + 1) * kBandWidth - 1, Coord{tiles::highest_bit(bits) + 1} * kStripRows - 1});
    }
  }
  return box;
}

// Calls visit(index of a strip's first word).
void for_each_strip(const StripSet& strips, const auto& visit) {
  for (int band = 0; band < kArenaBands; ++band)
    for_each_bit(strips.bands[band], [&](int strip) { visit(band * kBandStride + strip * kStripRows); });
}

void clear(const StripSet& strips, std::same_as<Plane> auto&... planes) {
  for_each_strip(strips, [&](int start) { (std::fill_n(planes.words + start, kStripRows, 0), ...); });
}

// Gives `to` all the cells that any of the others has in these strips, and no more.
void unite(const StripSet& strips, Plane& to, const std::same_as<Plane> auto&... from) {
  for_each_strip(strips, [&](int start) {
    // Working on a copy tells the compiler that the planes do not overlap, so that it can use vectors.
    Word sum[kStripRows];
    for (int row = 0; row < kStripRows; ++row) sum[row] = (from.words[start + row] | ...);
    for (int row = 0; row < kStripRows; ++row) to.words[start + row] = sum[row];
  });
}

inline Word columns_of_strip(const Plane& plane, Coord start) {
  Word columns = 0;
#pragma GCC unroll 8
  for (int row = 0; row < kStripRows; ++row) columns |= plane.words[start + row];
  return columns & kBandCells;
}

inline bool is_blank(const Plane& plane, const StripSet& strips) {
  Word columns = 0;
  for_each_strip(strips, [&](int start) { columns |= columns_of_strip(plane, start); });
  return columns == 0;
}

// Of the `used` strips, it looks at all the rows of those that meet the box.
inline bool is_blank_around(const Plane& plane, const StripSet& used, const Box& box) {
  const Box part = box.overlap(kWholeArena);
  if (part.empty()) return true;
  for (Coord band = part.left / kBandWidth; band <= part.right / kBandWidth; ++band) {
    Word columns = 0;
    for_each_bit(used.bands[band] & strips_of_rows(part), [&](Coord strip) {
      columns |= columns_of_strip(plane, band * kBandStride + strip * kStripRows);
    });
    const Coord origin = band * kBandWidth - kArenaHalo;
    if ((columns & tiles::bit_range(part.left - origin, part.right - origin)) != 0) return false;
  }
  return true;
}

// Where a cell of the arena is held.
constexpr Coord index_of(Point cell) { return cell.x / kBandWidth * kBandStride + cell.y; }
constexpr Word bit_of(Point cell) { return Word{1} << (cell.x % kBandWidth + kArenaHalo); }

// Takes a set of places apart: any two within kRange are in one cluster.
template <Coord kRange>
class Clusters {
 public:
  // The places lie within these strips. They are removed from the plane as they are found.
  Clusters(Plane& places, const StripSet& strips) : places_(places), strips_(strips) {}

  // Goes on to the next, if there is one, and lists the cells that another plane has in its places.
  bool next(const Plane& plane, CellList& cells) {
    for (; band_ < kArenaBands; ++band_) {
      for (Word& strips = strips_.bands[band_]; strips != 0; strips &= strips - 1) {
        const Word* band = places_.words + band_ * kBandStride;
        Coord y = Coord{tiles::lowest_bit(strips)} * kStripRows;
        if (columns_of_strip(places_, band_ * kBandStride + y) == 0) continue;
        while ((band[y] & kBandCells) == 0) ++y;
        take({band_ * kBandWidth + tiles::lowest_bit(band[y] & kBandCells) - kArenaHalo, y}, plane, cells);
        return true;
      }
    }
    return false;
  }

  // Whether any was so wide that a part may have been left for later.
  [[nodiscard]] bool any_was_cut() const { return (columns_ & ~tiles::bit_range(2, kBandWidth - 3)) != 0; }

 private:
  // It looks through a window of kBandWidth columns around the seed, which lie in two bands.
  void take(Point seed, const Plane& plane, CellList& cells) {
    constexpr Word kWindow = kBandCells >> kArenaHalo;
    const Coord left = seed.x - kBandWidth / 2;
    const Coord west = index_of({left, 0});
    const Coord east = west + kBandStride;
    const Coord shift = left % kBandWidth;
    const auto read = [&](const Plane& from, Coord y) {
      return ((from.words[west + y] & kBandCells) >> kArenaHalo >> shift |
              from.words[east + y] >> kArenaHalo << (kBandWidth - shift)) &
             kWindow;
    };
    Word rows[kernel::kArenaRows];
    const auto [top, bottom] = tiles::flood_fill<kRange>(
        {kBandWidth / 2, seed.y}, [&](Coord y) { return read(places_, y); }, rows);
    cells.clear();
    for (Coord y = top; y <= bottom; ++y) {
      columns_ |= rows[y];
      for_each_bit(rows[y] & read(plane, y), [&](int x) { cells.push_back({left + x, y}); });
      places_.words[west + y] ^= (rows[y] << shift & kWindow) << kArenaHalo;
      places_.words[east + y] ^= rows[y] >> (kBandWidth - shift) << kArenaHalo;
    }
  }

  Plane& places_;
  StripSet strips_;  // those not yet known to be blank
  Coord band_ = 0;
  Word columns_ = 0;  // of the windows, in which places were found
};

}  // namespace tilelife::driver::arena
