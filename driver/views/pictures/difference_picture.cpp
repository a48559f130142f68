#include "driver/views/pictures/difference_picture.hpp"

#include <fmt/format.h>

#include "driver/views/pages/panels.hpp"
#include "driver/views/pictures/png_writer.hpp"

namespace tilelife::driver {
namespace {

// The whole grid if it fits. Otherwise what lives within reach of the focus, with a margin.
Box window_around(Point focus, Size most, const std::vector<const CellSource*>& patterns) {
  const Box grid = patterns[0]->rule().topology().box();
  if (grid.width() <= most.width && grid.height() <= most.height && grid.contains(focus)) return grid;
  const Box reach = Box::at(focus - Point{most.width / 2, most.height / 2}, most.width, most.height);
  Box alive = Box::at(focus, 1, 1);
  for (const CellSource* pattern : patterns)
    alive.include(summary_in({*pattern}, reach.overlap(tiles::kWholePlane)).bounds);
  return alive.grown(1).overlap(reach).overlap(grid.contains(focus) ? grid : tiles::kWholePlane);
}

}  // namespace

std::vector<std::string> difference_lines(const CellSource* start, const CellSource* right,
                                          const CellSource* theirs, Point focus) {
  constexpr Coord kWidestTitle = 6;
  std::vector<const CellSource*> patterns = {start, right, theirs};
  std::erase(patterns, nullptr);
  const Box window = window_around(focus, {23, 13}, patterns);
  const std::size_t width = std::max(window.width(), kWidestTitle);
  PanelRow row = {.next_column = 2};
  if (start != nullptr) row.add({"start"}, {*start}, window, width);
  if (right != nullptr) row.add({"right"}, {*right}, window, width);
  // Wrong cells are drawn as changes from the right ones.
  if (theirs != nullptr) row.add({"output"}, {*theirs, right}, window, width);
  row.lines.insert(
      row.lines.begin(),
      fmt::format("x {} to {}, y {} to {}{}:", window.left, window.right, window.top, window.bottom,
                  theirs != nullptr ? ", where + should be dead and - alive" : ""));
  return row.lines;
}

std::string difference_png(const CellSource& right, const CellSource& theirs, Point focus) {
  const Box window = window_around(focus, {130, 130}, {&right, &theirs});
  const Coord zoom = std::clamp<Coord>(640 / longer_side(window), 10, 40);
  Bitmap bitmap({window.width() * zoom + 1, window.height() * zoom + 1}, kGridLine);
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
