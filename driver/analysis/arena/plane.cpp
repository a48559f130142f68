#include "driver/analysis/arena/plane.hpp"

#include <cstring>

#include "tiles/periodic/flood_fill.hpp"

namespace tilelife::driver::arena {
namespace {

using kernel::kArenaHalo;
using kernel::kBandStride;

constexpr Word kWindow = kBandCells >> kArenaHalo;

// kBandWidth columns from any one on, which lie in two bands.
class Window {
 public:
  explicit Window(Coord left) : start_(left / kBandWidth * kBandStride), shift_(left % kBandWidth) {}

  [[nodiscard]] Word read(const Plane& plane, Coord y) const {
    const Word west = (plane.words[start_ + y] & kBandCells) >> kArenaHalo;
    const Word east = plane.words[start_ + y + kBandStride] >> kArenaHalo;
    return (west >> shift_ | east << (kBandWidth - shift_)) & kWindow;
  }

  void toggle(Plane& plane, Coord y, Word cells) const {
    plane.words[start_ + y] ^= (cells << shift_ & kWindow) << kArenaHalo;
    plane.words[start_ + y + kBandStride] ^= cells >> (kBandWidth - shift_) << kArenaHalo;
  }

 private:
  Coord start_;
  Coord shift_;
};

Word columns_of_strip(const Plane& plane, Coord start) {
  Word columns = 0;
#pragma GCC unroll 8
  for (int row = 0; row < kStripRows; ++row) columns |= plane.words[start + row];
  return columns & kBandCells;
}

Word strips_of_rows(const Box& box) {
  return tiles::bit_range(box.top / kStripRows, box.bottom / kStripRows);
}

}  // namespace

StripSet strips_meeting(const Box& box) {
  StripSet strips{};
  for (Coord band = box.left / kBandWidth; band <= box.right / kBandWidth; ++band)
    strips.bands[band] = strips_of_rows(box);
  return strips;
}

Box box_around(const StripSet& strips) {
  Box box;
  for (Coord band = 0; band < kArenaBands; ++band) {
    if (const Word bits = strips.bands[band]; bits != 0) {
      box.include(Box{band * kBandWidth, Coord{tiles::lowest_bit(bits)} * kStripRows,
                      (band + 1) * kBandWidth - 1, Coord{tiles::highest_bit(bits) + 1} * kStripRows - 1});
    }
  }
  return box;
}

void copy(const Plane& from, Plane& to, const StripSet& strips) {
  for_each_strip(strips, [&](int start) {
    std::memcpy(to.words + start, from.words + start, kStripRows * sizeof(Word));
  });
}

void add(const Plane& one, const Plane& other, Plane& to, const StripSet& strips) {
  for_each_strip(strips, [&](int start) {
    // Working on a copy tells the compiler that the planes do not overlap, so that it can use vectors.
    Word sum[kStripRows];
    for (int row = 0; row < kStripRows; ++row)
      sum[row] = to.words[start + row] | one.words[start + row] | other.words[start + row];
    std::ranges::copy(sum, to.words + start);
  });
}

bool is_blank(const Plane& plane, const StripSet& strips) {
  Word columns = 0;
  for_each_strip(strips, [&](int start) { columns |= columns_of_strip(plane, start); });
  return columns == 0;
}

bool is_blank_around(const Plane& plane, const StripSet& used, const Box& box) {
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

bool holds(const Plane& plane, Point corner, const Rows& rows) {
  const Window window(corner.x);
  Word missing = 0;
  for (const Word cells : rows) missing |= cells & ~window.read(plane, corner.y++);
  return missing == 0;
}

void toggle(Plane& plane, Point corner, std::span<const Word> rows) {
  const Window window(corner.x);
  for (const Word cells : rows) window.toggle(plane, corner.y++, cells);
}

void Clusters::take(Point seed) {
  const Coord left = seed.x - kBandWidth / 2;
  const auto read = [this, window = Window(left)](Coord y) { return window.read(places_, y); };
  seed.x -= left;
  const auto [top, bottom] = range_ == 1 ? tiles::flood_fill<1>(seed, read, rows_.data())
                                         : tiles::flood_fill<2>(seed, read, rows_.data());
  box_ = {left, top, left + kBandWidth - 1, bottom};
  toggle(places_, box_.corner(), std::span(rows_).subspan(top, box_.height()));
}

bool Clusters::next() {
  for (; band_ < kArenaBands; ++band_) {
    for (Word& strips = strips_.bands[band_]; strips != 0; strips &= strips - 1) {
      const Word* band = places_.words + Coord{band_} * kBandStride;
      Coord y = Coord{tiles::lowest_bit(strips)} * kStripRows;
      if (columns_of_strip(places_, band - places_.words + y) == 0) continue;
      while ((band[y] & kBandCells) == 0) ++y;
      take({band_ * kBandWidth + tiles::lowest_bit(band[y] & kBandCells) - kArenaHalo, y});
      return true;
    }
  }
  return false;
}

bool Clusters::is_cut() const {
  Word columns = 0;
  for (Coord y = box_.top; y <= box_.bottom; ++y) columns |= rows_[y];
  return (columns & ~tiles::bit_range(2, kBandWidth - 3)) != 0;
}

Point Clusters::cells_in(const Plane& plane, Rows& found) const {
  const Window window(box_.left);
  Word columns = 0;
  found.clear();
  for (Coord y = box_.top; y <= box_.bottom; ++y) {
    const Word cells = rows_[y] & window.read(plane, y);
    columns |= cells;
    if (columns != 0) found.push_back(cells);
  }
  if (columns == 0) return {};
  const Coord top = box_.bottom + 1 - std::ssize(found);
  while (found.back() == 0) found.pop_back();
  for (Word& cells : found) cells >>= tiles::lowest_bit(columns);
  return {box_.left + tiles::lowest_bit(columns), top};
}

}  // namespace tilelife::driver::arena
