// An object's code is the shortest, and then the first in order, of all its phases and orientations.
#include <fmt/format.h>

#include <map>
#include <numeric>

#include "driver/analysis/census/shape.hpp"
#include "driver/patterns/apgcode.hpp"
#include "driver/patterns/pattern_copy.hpp"

namespace tilelife::driver {
namespace {

// Catagolue's limits. They pass over a phase, and an object that has no other is oversized.
constexpr Coord kLargestPaddedBox = 40'000;
constexpr Coord kLongestText = 1'280;
constexpr Coord kLongestGap = 39;

void append_gap(std::string& text, Coord columns) {
  for (; columns > kLongestGap; columns -= kLongestGap) text += "yz";
  if (columns >= 4) text.append("y").append(1, kApgcodeDigits[columns - 4]);
  if (columns >= 1 && columns <= 3) text += "0wx"[columns - 1];
}

// The part of an apgcode after the underscore, for the cells as they lie.
std::string wechsler_text(const std::vector<Point>& cells) {
  const Box box = box_around(cells);
  std::map<Point, unsigned> columns;
  for (const Point cell : cells) {
    const Point at = cell - box.corner();
    columns[{at.x, at.y / kApgcodeStripRows}] |= 1U << at.y % kApgcodeStripRows;
  }
  std::string text;
  Point next;
  for (const auto& [place, bits] : columns) {
    for (; next.y < place.y; next = {0, next.y + 1}) text += 'z';
    append_gap(text, place.x - next.x);
    text += kApgcodeDigits[bits];
    next.x = place.x + 1;
  }
  return text;
}

// The characters that an apgcode spends on so many empty columns.
constexpr Coord gap_length(Coord columns) {
  if (columns <= 0) return 0;
  return (columns - 1) / kLongestGap * 2 + ((columns - 1) % kLongestGap < 3 ? 1 : 2);
}

// The cells from their box's corner, transposed or not, in order of x.
std::vector<Point> by_column(const CellList& cells, const Box& box, bool transposed) {
  std::vector<Point> sorted(cells.size());
  if (transposed) {
    std::ranges::transform(cells, sorted.begin(), [&](Point cell) {
      return Point{cell.y - box.top, cell.x - box.left};
    });
    return sorted;
  }
  std::vector<std::size_t> starts(box.width() + 1);
  for (const Point cell : cells) ++starts[cell.x - box.left + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (const Point cell : cells) sorted[starts[cell.x - box.left]++] = cell - box.corner();
  return sorted;
}

// The length of the text for such cells, as they are and with x mirrored.
std::array<Coord, 2> text_lengths(const std::vector<Point>& cells, Coord height, bool mirrored_y) {
  const Coord width = cells.back().x + 1;
  // What a cell adds, by how far it is past the last in its strip.
  std::vector<Coord> cost(width + 1);
  for (Coord step = 1; step <= width; ++step) cost[step] = 1 + gap_length(step - 1);
  const auto strips = static_cast<std::size_t>((height - 1) / kApgcodeStripRows + 1);
  std::vector<Coord> first(strips, width);
  std::vector<Coord> last(strips, -1);
  auto length = static_cast<Coord>(strips - 1);
  for (const Point cell : cells) {
    const auto strip =
        static_cast<std::size_t>(mirrored_y ? height - 1 - cell.y : cell.y) / kApgcodeStripRows;
    length += cost[cell.x - last[strip]];
    first[strip] = std::min(first[strip], cell.x);
    last[strip] = cell.x;
  }
  Coord mirrored = length;
  for (std::size_t strip = 0; strip < strips; ++strip) {
    if (last[strip] >= 0) mirrored += gap_length(width - 1 - last[strip]) - gap_length(first[strip]);
  }
  return {length, mirrored};
}

// Measuring a text is far quicker than writing it, so only those that may win are written.
void improve_text(const CellList& phase, std::string& best) {
  const Box box = box_around(phase);
  for (const bool transposed : {false, true}) {
    const std::vector<Point> cells = by_column(phase, box, transposed);
    for (const bool mirrored_y : {false, true}) {
      const auto lengths = text_lengths(cells, transposed ? box.width() : box.height(), mirrored_y);
      for (const bool mirrored_x : {false, true}) {
        if (lengths[mirrored_x ? 1 : 0] > (best.empty() ? kLongestText : std::ssize(best))) continue;
        std::vector<Point> image = cells;
        for (Point& cell : image) cell = Orientation{false, mirrored_x, mirrored_y}.apply(cell, 0, 0);
        std::string text = wechsler_text(image);
        if (best.empty() || text.size() < best.size() || text < best) best = std::move(text);
      }
    }
  }
}

}  // namespace

std::string canonical_apgcode(const Shape& shape) {
  std::string best;
  for (Coord time = 0; time < shape.period(); ++time) {
    const auto [population, box] = shape.summary_at(time);
    const auto longest = static_cast<Population>(best.empty() ? kLongestText : std::ssize(best));
    if (box.width() + 2 <= kLargestPaddedBox / (box.height() + 2) &&
        population <= longest * kApgcodeStripRows)
      improve_text(shape.phase_at(time), best);
  }
  const char type = shape.moves() ? 'q' : shape.period() > 1 ? 'p' : 's';
  const Coord number = type == 's' ? std::ssize(shape.phase_at(0)) : shape.period();
  return best.empty() ? fmt::format("ov_{}{}", type, number) : fmt::format("x{}{}_{}", type, number, best);
}

}  // namespace tilelife::driver
