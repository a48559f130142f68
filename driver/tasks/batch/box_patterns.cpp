#include "driver/tasks/batch/box_patterns.hpp"

#include "driver/patterns/pattern_copy.hpp"

namespace tilelife::driver {

bool stands_for_its_class(std::uint64_t number, Size box, bool with_turns) {
  const auto cell_of = [&](int bit) { return Point{bit % box.width, bit / box.width}; };
  Box bounds;
  for_each_bit(number, [&](int bit) { bounds.include(cell_of(bit)); });
  if (bounds.corner() != Point{}) return false;
  for (int turn = 1; with_turns && turn < Orientation::kCount; ++turn) {
    const Orientation orientation = Orientation::numbered(turn);
    if (orientation.transposed && (bounds.height() > box.width || bounds.width() > box.height)) continue;
    std::uint64_t image = 0;
    for_each_bit(number, [&](int bit) {
      const Point cell = orientation.apply(cell_of(bit), bounds.width(), bounds.height());
      image |= std::uint64_t{1} << (cell.y * box.width + cell.x);
    });
    if (image < number) return false;
  }
  return true;
}

std::string box_pattern_rle(std::uint64_t number, Size box) {
  std::string text;
  for (; number != 0; number >>= box.width) {
    for (Word row = number & tiles::bit_range(0, box.width - 1); row != 0;) {
      const bool live = (row & 1) != 0;
      const int length = live ? std::countr_one(row) : std::countr_zero(row);
      text.append(length > 1 ? std::to_string(length) : "").append(live ? "o" : "b");
      row >>= length;
    }
    text += number >> box.width != 0 ? '$' : '!';
  }
  return text;
}

}  // namespace tilelife::driver
