#include "driver/views/pictures/difference_picture.hpp"

#include <fmt/format.h>

#include "driver/support/row_scan.hpp"
#include "driver/support/text.hpp"
#include "driver/views/pictures/png_writer.hpp"

namespace tilelife::driver {
namespace {

// The whole grid if it fits. Otherwise what lives within reach of the focus, with a margin.
Box window_around(Point focus, Size most, const std::vector<const CellSource*>& patterns) {
  const Box grid = patterns[0]->rule().topology().box();
  if (grid.width() <= most.width && grid.height() <= most.height && grid.contains(focus)) return grid;
  const Box reach = Box::at(focus - Point{most.width / 2, most.height / 2}, most.width, most.height);
  Box alive = Box::at(focus, 1, 1);
  for (const CellSource* pattern : patterns) {
    for (Coord y = reach.top; y <= reach.bottom; ++y) {
      for (Coord x = reach.left; x <= reach.right; ++x) {
        if (pattern->cell({x, y})) alive.include(Point{x, y});
      }
    }
  }
  return alive.grown(1).overlap(reach).overlap(grid.contains(focus) ? grid : tiles::kWholePlane);
}

}  // namespace

std::vector<std::string> difference_lines(const CellSource* start, const CellSource* right,
                                          const CellSource* theirs, Point focus) {
  std::vector<const CellSource*> patterns;
  std::vector<std::string_view> titles;
  for (const auto& [pattern, title] :
       {std::pair(start, "start"), std::pair(right, "right"), std::pair(theirs, "output")}) {
    if (pattern != nullptr) patterns.push_back(pattern), titles.emplace_back(title);
  }
  const Box window = window_around(focus, {23, 13}, patterns);
  const auto panels = [&](const auto& text_of) {
    std::string line;
    for (std::size_t i = 0; i < patterns.size(); ++i)
      line += fmt::format("  {:{}} ", text_of(i), std::max<Coord>(window.width(), 6));
    return std::string(trim_end(line));
  };
  std::vector<std::string> lines = {
      fmt::format("x {} to {}, y {} to {}{}:", window.left, window.right, window.top, window.bottom,
                  theirs != nullptr ? ", where + should be dead and - alive" : ""),
      panels([&](std::size_t i) { return titles[i]; })};
  for (Coord y = window.top; y <= window.bottom; ++y) {
    lines.push_back(panels([&](std::size_t i) {
      std::string row;
      for (Coord x = window.left; x <= window.right; ++x) {
        const bool is_alive = patterns[i]->cell({x, y});
        const bool is_wrong = patterns[i] == theirs && is_alive != right->cell({x, y});
        row += (is_wrong ? "-+" : ".o")[is_alive ? 1 : 0];
      }
      return row;
    }));
  }
  return lines;
}

std::string difference_png(const CellSource& right, const CellSource& theirs, Point focus) {
  const Box window = window_around(focus, {130, 130}, {&right, &theirs});
  const Coord zoom = std::clamp<Coord>(640 / longer_side(window), 10, 40);
  Bitmap bitmap = {static_cast<int>(window.width() * zoom + 1), static_cast<int>(window.height() * zoom + 1)};
  bitmap.pixels.assign(static_cast<std::size_t>(bitmap.width) * bitmap.height, kGridLine);
  for (Coord y = 0; y < window.height(); ++y) {
    for (Coord x = 0; x < window.width(); ++x) {
      const Box square = Box::at({x * zoom + 1, y * zoom + 1}, zoom - 1, zoom - 1);
      const bool is_alive = theirs.cell(window.corner() + Point{x, y});
      const bool is_wrong = is_alive != right.cell(window.corner() + Point{x, y});
      bitmap.fill(square, is_wrong ? kAccent : is_alive ? kDarkestInk : kPaper);
      if (!is_alive) bitmap.fill(square.grown(-zoom / 5), kPaper);
    }
  }
  return encode_png(bitmap);
}

}  // namespace tilelife::driver
