#include "driver/analysis/box_tree.hpp"

#include <utility>

#include "tiles/model/period_finder.hpp"

namespace tilelife::driver {
namespace {

// The steps at which an interval, moving by `speed` each, is within range of one that stands still.
StepRange steps_in_range(Coord low, Coord high, Coord speed, Coord other_low, Coord other_high) {
  constexpr Coord kEver = std::numeric_limits<Coord>::max();
  Coord least = other_low - tiles::kInteractionRange - high;
  Coord most = other_high + tiles::kInteractionRange - low;
  if (speed == 0) return least <= 0 && most >= 0 ? StepRange{-kEver, kEver} : StepRange{kEver, -kEver};
  if (speed < 0) {
    least = -std::exchange(most, -least);
    speed = -speed;
  }
  const auto divide_down = [speed](Coord value) { return value / speed - (value % speed < 0 ? 1 : 0); };
  return {-divide_down(-least), divide_down(most)};
}

}  // namespace

BoxTree::BoxTree(std::vector<Box> boxes) : boxes_(std::move(boxes)), hulls_(boxes_.size()) {
  arrange(0, boxes_.size());
}

void BoxTree::arrange(std::size_t begin, std::size_t end) {
  if (end - begin < 2) return;
  const std::size_t middle = (begin + end) / 2;
  Box& hull = hulls_[middle];
  for (std::size_t i = begin; i < end; ++i) hull.include(boxes_[i]);
  std::ranges::nth_element(boxes_.data() + begin, boxes_.data() + middle, boxes_.data() + end, {},
                           hull.width() > hull.height() ? &Box::left : &Box::top);
  arrange(begin, middle);
  arrange(middle, end);
}

Coord BoxTree::search(std::size_t begin, std::size_t end, const Box& other, Point speed,
                      StepRange steps) const {
  const std::size_t middle = (begin + end) / 2;
  const Box& box = end - begin == 1 ? boxes_[begin] : hulls_[middle];
  const StepRange across = steps_in_range(box.left, box.right, speed.x, other.left, other.right);
  const StepRange down = steps_in_range(box.top, box.bottom, speed.y, other.top, other.bottom);
  const Coord first = std::max({across.first, down.first, steps.first});
  if (first > std::min(across.last, down.last) || first >= steps.last) return steps.last;
  if (end - begin == 1) return first;
  steps.last = search(begin, middle, other, speed, steps);
  return search(middle, end, other, speed, steps);
}

}  // namespace tilelife::driver
