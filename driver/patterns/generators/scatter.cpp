#include "driver/patterns/generators/scatter.hpp"

#include <fmt/format.h>

#include <cmath>

#include "driver/patterns/placement.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/numbers.hpp"

namespace tilelife::driver {
namespace {

// Copies that pile up in a small area take time but no memory, so they need a limit of their own.
constexpr double kMostSquaresPut = 1e8;

void check_scatter(const Scatter& scatter, const PatternCopy& original, const Box& area, const TileMap& map) {
  const Coord side = std::max(original.width(), original.height());
  if (side > std::min(area.width(), area.height())) {
    throw BadValue(fmt::format("the pattern is {}x{} and may be turned, so --area must be at least {}x{}",
                               original.width(), original.height(), side, side));
  }
  require_on_grid(area, map.rule().topology());
  const double squares =
      static_cast<double>(scatter.count) * static_cast<double>(std::max<std::size_t>(original.squares(), 1));
  const auto in_area = [&](double square_side) {
    return std::ceil(static_cast<double>(area.width()) / square_side) *
           std::ceil(static_cast<double>(area.height()) / square_side);
  };
  const double groups = std::max(static_cast<double>(scatter.count), squares / tiles::kTilesPerGroup);
  require_room(map.options(), std::min(squares, in_area(kTileSide)),
               std::min(groups, in_area(tiles::kGroupSide)));
  if (squares > kMostSquaresPut) {
    throw BadValue(fmt::format(
        "{} copies are too many; the limit is {} for this pattern", grouped(scatter.count),
        grouped(static_cast<std::uint64_t>(kMostSquaresPut / squares * static_cast<double>(scatter.count)))));
  }
}

}  // namespace

Pattern make_scatter(const Scatter& scatter, const CellSource& pattern, const tiles::Rule& rule,
                     const tiles::EngineOptions& options, Backend* backend) {
  check_size(scatter.area);
  const PatternCopy original(pattern);
  Canvas canvas(options, backend);
  TileMap& map = canvas.map();
  map.set_rule(rule);
  const Box area =
      Box::at(default_corner(rule.topology(), scatter.area), scatter.area.width, scatter.area.height);
  check_scatter(scatter, original, area, map);
  std::vector<PatternCopy> turned;
  turned.reserve(Orientation::kCount);
  for (int number = 0; number < Orientation::kCount; ++number)
    turned.push_back(original.turned(Orientation::numbered(number)));
  const auto put = [&](int thread, std::uint64_t copy) {
    const std::uint64_t key = tiles::mix(tiles::mix(scatter.seed) ^ copy);
    const auto draw = [key](std::uint64_t which, Coord choices) {
      return static_cast<Coord>(tiles::mix(key ^ which) % static_cast<std::uint64_t>(choices));
    };
    const PatternCopy& chosen = turned[draw(0, Orientation::kCount)];
    const Point place = {draw(1, area.width() - chosen.width() + 1),
                         draw(2, area.height() - chosen.height() + 1)};
    chosen.put(map, area.corner() + place, thread);
  };
  map.draw_shares(tiles::Nanoseconds(500 * original.squares()), scatter.count,
                  [&](int thread, std::size_t first, std::size_t end) {
                    for (std::uint64_t copy = first; copy < end; ++copy) put(thread, copy);
                  });
  return canvas.finish(rule);
}

}  // namespace tilelife::driver
