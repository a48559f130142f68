#include "driver/patterns/placement.hpp"

#include <fmt/format.h>

#include "driver/support/errors.hpp"
#include "driver/support/numbers.hpp"

namespace tilelife::driver {

void require_room(const tiles::EngineOptions& options, double tiles, double groups) {
  const double needed = TileMap::bytes_to_step(tiles, groups);
  const auto limit = static_cast<double>(options.memory_limit);
  if (needed > limit) {
    throw tiles::MemoryLimitError(fmt::format("the pattern would need {} of memory, and the limit is {}",
                                              bytes_text(needed), bytes_text(limit)));
  }
}

void require_room_to_fill(const tiles::EngineOptions& options, const Box& box) {
  if (box.empty()) return;
  const auto squares = [&](auto square_of) {
    return static_cast<double>(square_of(box.right) - square_of(box.left) + 1) *
           static_cast<double>(square_of(box.bottom) - square_of(box.top) + 1);
  };
  require_room(options, squares(tiles::tile_of), squares(tiles::group_of));
}

Point default_corner(const tiles::Topology& grid, Size size) {
  return grid.bounded() && !grid.is_board ? Point{-(size.width / 2), -(size.height / 2)} : Point{};
}

std::string_view rule_caveat(const tiles::Rule& rule) {
  if (!rule.table()[0] || !rule.topology().bounded() || rule.topology().is_board) return {};
  return rule.table()[kernel::kNeighbourhoods - 1]
             ? "under B0 with S8, every generation is shown and counted inverted, on a bounded grid too, as "
               "in Golly"
             : "under B0, odd generations are shown and counted inverted, on a bounded grid too, as in Golly";
}

void check_size(Size size) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > tiles::kCoordinateLimit)
    throw BadValue(
        fmt::format("{}x{} is not a size; each side must be from 1 to 2^61", size.width, size.height));
}

void require_on_grid(const Box& cells, const tiles::Topology& grid) {
  const Box box = grid.box();
  if (box.contains(cells)) return;
  const auto range = [](Coord size, Coord first, Coord last) {
    return size == 0 ? "any" : fmt::format("{}..{}", first, last);
  };
  throw BadValue(fmt::format(
      "cells lie outside the grid: they span x {}..{}, y {}..{}, and it has x {}, y {}; enlarge the grid or "
      "move them",
      cells.left, cells.right, cells.top, cells.bottom, range(grid.width, box.left, box.right),
      range(grid.height, box.top, box.bottom)));
}

}  // namespace tilelife::driver
