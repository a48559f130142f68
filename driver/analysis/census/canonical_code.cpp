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

// The part of an apgcode after the underscore, for the cells turned in one way. It is cut short once it has
// more than `longest` characters.
std::string wechsler_text(const CellList& cells, const Box& box, Orientation turn, std::size_t longest) {
  const Coord width = turn.transposed ? box.height() : box.width();
  const Coord strips = divide_up(turn.transposed ? box.width() : box.height(), kApgcodeStripRows);
  std::vector<std::uint8_t> columns(strips * width);
  for (const Point cell : cells) {
    const Point at = turn.apply(cell - box.corner(), box.width(), box.height());
    columns[at.y / kApgcodeStripRows * width + at.x] |= 1U << at.y % kApgcodeStripRows;
  }
  std::string text;
  for (Coord strip = 0; strip < strips && text.size() <= longest; ++strip) {
    if (strip > 0) text += 'z';
    for (Coord x = 0, next = 0; x < width; ++x) {
      if (columns[strip * width + x] == 0) continue;
      append_gap(text, x - std::exchange(next, x + 1));
      text += kApgcodeDigits[columns[strip * width + x]];
    }
  }
  return text;
}

}  // namespace

std::string canonical_apgcode(const Shape& shape) {
  std::string best;
  std::size_t longest = kLongestText;
  for (Coord time = 0; time < shape.period(); ++time) {
    const auto [population, box] = shape.summary_at(time);
    if (box.width() + 2 > kLargestPaddedBox / (box.height() + 2) || population > longest * kApgcodeStripRows)
      continue;
    for (int turn = 0; turn < Orientation::kCount; ++turn) {
      std::string text = wechsler_text(shape.phase_at(time), box, Orientation::numbered(turn), longest);
      if (text.size() > longest || (text.size() == best.size() && text >= best)) continue;
      longest = text.size();
      best = std::move(text);
    }
  }
  const char type = shape.moves() ? 'q' : shape.period() > 1 ? 'p' : 's';
  const Coord number = type == 's' ? std::ssize(shape.phase_at(0)) : shape.period();
  return best.empty() ? fmt::format("ov_{}{}", type, number) : fmt::format("x{}{}_{}", type, number, best);
}

}  // namespace tilelife::driver
