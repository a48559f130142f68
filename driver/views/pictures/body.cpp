
#include <cmath>

#include "driver/views/pictures/bitmap.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kBinsAcross = 64;

struct Portion {
  Box box;  // tight around the bins that have life
  double cells = 0;
};

// A coarse count of the cells in a box.
class CoarseCount {
 public:
  CoarseCount(const CellSource& pattern, const Box& box)
      : box_(box), bin_(bin_to_fit(box, kBinsAcross)), map_(aligned(box, bin_), {bin_, bin_}) {
    pattern.count_cells(map_);
  }

  [[nodiscard]] Portion all() const { return within(Box::at({}, map_.columns(), map_.rows())); }

  // The square of half the longer side that has the most cells. Those by the origin count treble, since a
  // little ash there says more than the glider that left it.
  [[nodiscard]] Portion fullest_half() const {
    const Coord side = divide_up(std::max(map_.columns(), map_.rows()), 2);
    // sums[y][x] is of the bins above and to the left of that corner.
    std::vector sums(map_.rows() + 1, std::vector<double>(map_.columns() + 1));
    Box fullest;
    double most = 0;
    for (Coord y = 0; y < map_.rows(); ++y) {
      for (Coord x = 0; x < map_.columns(); ++x) {
        const double weight = cells_of_bin(x, y).grown(bin_).contains(Point{}) ? 3 : 1;
        sums[y + 1][x + 1] = weight * count(x, y) + sums[y][x + 1] + sums[y + 1][x] - sums[y][x];
        const Box bins = {std::max<Coord>(x + 1 - side, 0), std::max<Coord>(y + 1 - side, 0), x, y};
        const double cells =
            sums[y + 1][x + 1] - sums[bins.top][x + 1] - sums[y + 1][bins.left] + sums[bins.top][bins.left];
        if (cells > most) std::tie(fullest, most) = std::pair(bins, cells);
      }
    }
    return within(fullest);
  }

 private:
  [[nodiscard]] double count(Coord x, Coord y) const {
    return static_cast<double>(map_.counts()[y * map_.columns() + x]);
  }
  [[nodiscard]] Box cells_of_bin(Coord x, Coord y) const {
    return Box::at(map_.box().corner() + Point{x * bin_, y * bin_}, bin_, bin_).overlap(box_);
  }
  [[nodiscard]] Portion within(const Box& bins) const {
    Portion portion;
    for (Coord y = bins.top; y <= bins.bottom; ++y) {
      for (Coord x = bins.left; x <= bins.right; ++x) {
        if (count(x, y) != 0) portion.box.include(cells_of_bin(x, y));
        portion.cells += count(x, y);
      }
    }
    return portion;
  }

  Box box_;
  Coord bin_;
  DensityMap map_;
};

// Halves the box again and again, keeping the fullest part, and takes the best of the boxes on the way. A box
// is worth its magnification times the fourth power of its share of the cells. So leaving out a sixth of them
// must double the scale, and a half multiply it by 16; a line, a triangle or a field always stays whole.
Box find_body(const CellSource& pattern, const Box& bounds, Coord side) {
  const Coord least_side = divide_up(side, kLargestZoom);
  double share = 1;
  const auto worth = [&](Coord length) {
    return std::pow(share, 4) / static_cast<double>(std::max(length, least_side));
  };
  Box best = bounds;
  double best_worth = worth(longer_side(best));
  for (Box box = bounds; worth(1) >= best_worth;) {
    const CoarseCount counts(pattern, box);
    const Portion all = counts.all();
    const bool is_loose = longer_side(all.box) < longer_side(box) - longer_side(box) / 8;
    if (!is_loose && longer_side(box) <= least_side) break;
    const Portion kept = is_loose ? all : counts.fullest_half();
    share *= kept.cells / all.cells;
    box = kept.box;
    if (box.empty()) break;
    if (worth(longer_side(box)) >= best_worth)
      std::tie(best, best_worth) = std::pair(box, worth(longer_side(box)));
  }
  if (best == bounds) return bounds;
  // A cut may have shaved the body, to take in a glider that a later cut dropped.
  return CoarseCount(pattern, best.grown(longer_side(best) / 4 + kBinsAcross).overlap(bounds)).all().box;
}

}  // namespace

Box frame_body(const CellSource& pattern, Coord side) {
  const Box grid = pattern.rule().topology().box();
  if (longer_side(grid) <= side) return grid;
  Box body = pattern.summary().bounds;
  if (longer_side(body) > side / 2) body = find_body(pattern, body, side);
  if (body.empty()) body = Box::at({}, 1, 1);
  const Coord margin = bin_to_fit(body, 2 * kBinsAcross);
  return aligned(body, margin).grown(margin).overlap(grid);
}

}  // namespace tilelife::driver
