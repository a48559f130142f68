#include <map>

#include "driver/patterns/apgcode.hpp"

namespace tilelife::driver {
namespace {

void append_gap(std::string& text, Coord columns) {
  constexpr Coord kLongestGap = 39;
  for (; columns > kLongestGap; columns -= kLongestGap) text += "yz";
  if (columns >= 4) text.append("y").append(1, kApgcodeDigits[columns - 4]);
  if (columns >= 1 && columns <= 3) text += "0wx"[columns - 1];
}

}  // namespace

std::string wechsler_text(std::span<const Point> cells) {
  if (cells.empty()) return "0";
  Box box;
  for (const Point cell : cells) box.include(cell);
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

}  // namespace tilelife::driver
