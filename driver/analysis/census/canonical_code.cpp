// An object's code is the shortest, and then the first in order, of all its phases and orientations.
#include <fmt/format.h>

#include "driver/analysis/census/shape.hpp"
#include "driver/patterns/apgcode.hpp"
#include "driver/patterns/pattern_copy.hpp"

namespace tilelife::driver {
namespace {

// Catagolue's limits. They pass over a phase, and an object that has no other is oversized.
constexpr Coord kLargestPaddedBox = 40'000;
constexpr std::size_t kLongestText = 1'280;

void append_gap(std::string& text, Coord columns) {
  constexpr Coord kLongestGap = 39;
  for (; columns > kLongestGap; columns -= kLongestGap) text += "yz";
  if (columns >= 4) text.append("y").append(1, kApgcodeDigits[columns - 4]);
  if (columns >= 1 && columns <= 3) text += "0wx"[columns - 1];
}

// Cells turned in one way, and cut into strips. Each column of a strip is a digit.
class Strips {
 public:
  Strips(const CellList& cells, const Box& box, Orientation turn)
      : width_(turn.transposed ? box.height() : box.width()),
        columns_(divide_up(turn.transposed ? box.width() : box.height(), kApgcodeStripRows) * width_) {
    for (const Point cell : cells) {
      const auto [x, y] = turn.apply(cell - box.corner(), box.width(), box.height());
      const auto row = static_cast<unsigned>(y);
      columns_[row / kApgcodeStripRows * width_ + x] |= 1U << row % kApgcodeStripRows;
    }
  }

  // Of the text, mirrored or not. To measure is far quicker than to write, and few texts can win.
  [[nodiscard]] std::size_t least_length() const {
    std::size_t length = 0;
    for (auto strip = columns_.begin(); strip != columns_.end(); strip += width_) {
      for (Coord x = 0, gap = -width_; x < width_; ++x) {
        const auto is_live = static_cast<Coord>(strip[x] != 0);
        length += is_live * (1 + static_cast<Coord>(gap > 0) + static_cast<Coord>(gap > 3));
        gap = (gap + 1) * (1 - is_live);
      }
    }
    return length;
  }

  // The part of an apgcode after the underscore.
  [[nodiscard]] std::string text(bool mirrored) const {
    std::string text;
    for (auto strip = columns_.begin(); strip != columns_.end(); strip += width_) {
      if (strip != columns_.begin()) text += 'z';
      for (Coord x = 0, next = 0; x < width_; ++x) {
        const std::uint8_t column = strip[mirrored ? width_ - 1 - x : x];
        if (column == 0) continue;
        append_gap(text, x - std::exchange(next, x + 1));
        text += kApgcodeDigits[column];
      }
    }
    return text;
  }

 private:
  Coord width_;
  std::vector<std::uint8_t> columns_;
};

}  // namespace

std::string canonical_apgcode(const Shape& shape) {
  std::string best;
  std::size_t longest = kLongestText;
  for (Coord time = 0; time < shape.period(); ++time) {
    const auto [population, box] = shape.summary_at(time);
    if (box.width() + 2 > kLargestPaddedBox / (box.height() + 2) || population > longest * kApgcodeStripRows)
      continue;
    for (const int turn : {0, 1, 2, 3}) {
      const Strips strips(shape.phase_at(time), box, {turn / 2 == 1, false, turn % 2 == 1});
      if (strips.least_length() > longest) continue;
      for (const std::string& text : {strips.text(false), strips.text(true)}) {
        if (text.size() > longest || (text.size() == best.size() && text >= best)) continue;
        longest = text.size();
        best = text;
      }
    }
  }
  const char type = shape.moves() ? 'q' : shape.period() > 1 ? 'p' : 's';
  const Coord number = type == 's' ? std::ssize(shape.phase_at(0)) : shape.period();
  return best.empty() ? fmt::format("ov_{}{}", type, number) : fmt::format("x{}{}_{}", type, number, best);
}

}  // namespace tilelife::driver
