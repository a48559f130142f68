#include <fmt/format.h>

#include "driver/support/text.hpp"
#include "driver/views/pages/edge_labels.hpp"
#include "driver/views/pages/page_printer.hpp"

namespace tilelife::driver {
namespace {

constexpr std::string_view kShades = ":=*#";
// Beyond this an overview says no more, whatever the page could hold.
constexpr Size kLargestOverview = {1000, 500};

// Rounds up to two significant figures, which are easier to reckon with.
Coord round_scale(Coord scale) {
  Coord unit = 1;
  while (divide_up(scale, unit) > 100) unit *= 10;
  return divide_up(scale, unit) * unit;
}

// A character is about twice as tall as it is wide, so bins of that shape keep the pattern's.
Size choose_bin(const Box& box, Size room) {
  const Coord width =
      round_scale(std::max(divide_up(box.width(), room.width), divide_up(box.height(), 2 * room.height)));
  return {std::min(width, box.width()), width > box.height() / 2 ? box.height() : 2 * width};
}

// The largest count that a shade stands for.
std::uint64_t shade_limit(std::size_t shade, std::uint64_t largest) {
  return static_cast<std::uint64_t>(Population{largest} * (shade + 1) / kShades.size());
}

char shade_of(std::uint64_t count, std::uint64_t largest) {
  std::size_t shade = 0;
  while (count > shade_limit(shade, largest)) ++shade;
  return count == 0 ? '.' : kShades[shade];
}

std::string legend(const DensityMap& map) {
  const std::uint64_t largest = map.largest_count();
  std::string text = fmt::format("Overview, cells per {}x{}:", map.bin().width, map.bin().height);
  for (std::size_t shade = 0; shade < kShades.size(); ++shade) {
    const auto has_it = [&](std::uint64_t count) { return shade_of(count, largest) == kShades[shade]; };
    if (std::ranges::none_of(map.counts(), has_it)) continue;
    const std::uint64_t least = shade == 0 ? 1 : shade_limit(shade - 1, largest) + 1;
    const std::uint64_t most = shade_limit(shade, largest);
    text += fmt::format(" [{}] {}{}", kShades[shade], least,
                        least == most               ? ""
                        : most == ~std::uint64_t{0} ? " or more"
                                                    : fmt::format("-{}", most));
  }
  return text;
}

}  // namespace

std::vector<std::string> overview_lines(const CellSource& pattern, const Box& box, Size room) {
  constexpr Coord kLinesOfText = 3;
  const Coord margin = EdgeLabels::margin_width(box);
  const Size space = {std::min(room.width - (2 * margin < room.width ? margin : 0), kLargestOverview.width),
                      std::clamp<Coord>(room.height - kLinesOfText, 2, kLargestOverview.height)};
  DensityMap map(box, choose_bin(box, space));
  pattern.count_cells(map);

  const EdgeLabels labels(box, map.columns(), room.width);
  std::vector<std::string> lines = wrap(legend(map), room.width, "  ");
  lines.insert(lines.end(), labels.top_lines().begin(), labels.top_lines().end());
  const std::uint64_t largest = map.largest_count();
  for (Coord row = 0; row < map.rows(); ++row) {
    std::string line = row == 0                ? labels.margin(box.top)
                       : row == map.rows() - 1 ? labels.margin(box.bottom)
                                               : labels.blank_margin();
    for (const std::uint64_t count : map.counts().subspan(row * map.columns(), map.columns()))
      line += shade_of(count, largest);
    lines.push_back(std::move(line));
  }
  return lines;
}

}  // namespace tilelife::driver
