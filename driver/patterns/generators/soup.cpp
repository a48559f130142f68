#include "driver/patterns/generators/soup.hpp"

#include <fmt/format.h>

#include <cmath>

#include "driver/patterns/placement.hpp"
#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

using tiles::mix;

struct SymmetryTraits {
  std::string_view name;
  std::string_view alias;
  unsigned orientations;  // bit n for Orientation::numbered(n)
};

// In the order of the enumeration.
constexpr SymmetryTraits kSymmetries[] = {{"C1", "none", 0b1},       {"C2", "180", 0b1001},
                                          {"C4", "90", 0b1101001},   {"D2", "mirror", 0b11},
                                          {"D4", "mirrors", 0b1111}, {"D8", "all", 0b11111111}};

const SymmetryTraits& traits_of(Symmetry symmetry) { return kSymmetries[static_cast<int>(symmetry)]; }

class SoupPainter {
 public:
  explicit SoupPainter(const Soup& soup)
      : soup_(soup),
        key_(mix(mix(soup.seed) ^ soup.index)),
        threshold_(static_cast<Word>(std::ldexp(soup.density, 32))) {}

  // The 64x64 cells from `corner` on, counted from the soup's own top left.
  void paint(Point corner, TileRows& rows) const {
    const auto [width, height] = soup_.size;
    for_each_bit(traits_of(soup_.symmetry).orientations, [&, width = width, height = height](int number) {
      const Orientation orientation = Orientation::numbered(number);
      TileRows image = original_square(
          orientation.inverse().apply(Box::at(corner, kTileSide, kTileSide), width, height).corner());
      orientation.apply(image);
      for (int row = 0; row < kTileSide; ++row) rows[row] |= image[row];
    });
  }

 private:
  // Compares 64 random numbers with the threshold, one binary digit of each at a time.
  [[nodiscard]] Word random_word(Coord column, Coord y) const {
    if (threshold_ >> 32 != 0) return ~Word{0};
    const std::uint64_t place = mix(mix(key_ ^ static_cast<Word>(y)) ^ static_cast<Word>(column));
    Word live = 0;
    Word undecided = ~Word{0};
    auto digits = static_cast<std::uint32_t>(threshold_);
    for (Word draw = 0; digits != 0 && undecided != 0; ++draw, digits <<= 1) {
      const Word ones = mix(place ^ draw);
      const Word threshold_digit = digits >> 31 != 0 ? ~Word{0} : 0;
      live |= undecided & ~ones & threshold_digit;
      undecided &= ~(ones ^ threshold_digit);
    }
    return live;
  }

  // The columns of row y that come first, in reading order, among their images.
  [[nodiscard]] std::pair<Coord, Coord> original_columns(Coord y) const {
    const Coord last = soup_.size.width - 1;
    const Coord mirror_y = soup_.size.height - 1 - y;
    if (soup_.symmetry == Symmetry::kC1) return {0, last};
    if (soup_.symmetry == Symmetry::kD2) return {0, last / 2};
    if (y > mirror_y) return {0, -1};
    if (soup_.symmetry == Symmetry::kC2) return {0, y == mirror_y ? last / 2 : last};
    if (soup_.symmetry == Symmetry::kC4) return {y, std::max(y, mirror_y - 1)};
    return {soup_.symmetry == Symmetry::kD8 ? y : 0, last / 2};
  }

  [[nodiscard]] TileRows original_square(Point corner) const {
    TileRows rows{};
    const int shift = tiles::within_tile(corner.x);
    for (Coord y = std::max<Coord>(corner.y, 0); y < std::min(corner.y + kTileSide, soup_.size.height); ++y) {
      const Coord row = y - corner.y;
      const auto [first, last] = original_columns(y);
      const Word wanted = tiles::bit_range(first - corner.x, last - corner.x);
      const Word west = ~Word{0} >> shift;
      if ((wanted & west) != 0) rows[row] = random_word(tiles::tile_of(corner.x), y) >> shift;
      if ((wanted & ~west) != 0)
        rows[row] |= random_word(tiles::tile_of(corner.x) + 1, y) << (kTileSide - shift);
      rows[row] &= wanted;
    }
    return rows;
  }

  Soup soup_;
  std::uint64_t key_;
  Word threshold_;
};

}  // namespace

Symmetry parse_symmetry(std::string_view text) {
  for (const SymmetryTraits& traits : kSymmetries) {
    if (lower(text) == lower(traits.name) || lower(text) == traits.alias)
      return static_cast<Symmetry>(&traits - kSymmetries);
  }
  throw BadValue(
      in_quotes(text) +
      " is not a symmetry; choose C1 (none), D2 (mirror), C2 (180), C4 (90), D4 (mirrors) or D8 (all), "
      "or give --root or --soup-id for Catagolue's");
}

std::string_view symmetry_name(Symmetry symmetry) { return traits_of(symmetry).name; }

void check_soup(const Soup& soup, const tiles::Rule& rule, const tiles::EngineOptions& options) {
  const auto [width, height] = soup.size;
  check_size(soup.size);
  if (std::isnan(soup.density) || soup.density < 0 || soup.density > 1)
    throw BadValue(fmt::format("{} is not a density; give a share from 0 to 1", soup.density));
  if (const Soup usual; soup.catagolue && (soup.size != soup.catagolue->symmetry->size() ||
                                           soup.density != usual.density || soup.seed != usual.seed))
    throw BadValue("a size, density or seed cannot go with Catagolue's soups, which their ids settle");
  if ((soup.symmetry == Symmetry::kC4 || soup.symmetry == Symmetry::kD8) && width != height) {
    throw BadValue(fmt::format("symmetry {} needs a square soup, and this is {}x{}",
                               symmetry_name(soup.symmetry), width, height));
  }
  const Box box = Box::at(default_corner(rule.topology(), soup.size), width, height);
  require_on_grid(box, rule.topology());
  require_room_to_fill(options, box);
}

Pattern make_soup(const Soup& soup, const tiles::Rule& rule, const tiles::EngineOptions& options,
                  std::optional<Point> corner) {
  auto map = std::make_shared<TileMap>(options);
  map->set_rule(rule);
  draw_soup(soup, corner.value_or(default_corner(rule.topology(), soup.size)), tiles::kWholePlane, *map);
  return Pattern(std::move(map));
}

void draw_soup(const Soup& soup, Point corner, const Box& within, TileMap& map) {
  if (soup.catagolue) {
    for (const Point cell : catagolue_cells(soup.catagolue_id(), *soup.catagolue->symmetry)) {
      if (within.contains(corner + cell)) map.set_cell(corner + cell);
    }
    return;
  }
  const SoupPainter painter(soup);
  map.add_area(
      within.overlap(Box::at(corner, soup.size.width, soup.size.height)),
      [&](Point tile, TileRows& rows) { painter.paint(tiles::tile_box(tile).corner() - corner, rows); });
}

void draw_soup(const Soup& soup, tiles::BoardStack& stack, int board) {
  if (soup.catagolue) return stack.add(board, *make_soup(soup, stack.rule(), stack.options()));
  const SoupPainter painter(soup);
  for (Coord top = 0; top < soup.size.height; top += kTileSide) {
    for (Coord left = 0; left < soup.size.width; left += kTileSide) {
      TileRows rows{};
      painter.paint({left, top}, rows);
      stack.add_tile(board, {tiles::tile_of(left), tiles::tile_of(top)}, rows);
    }
  }
}

}  // namespace tilelife::driver
