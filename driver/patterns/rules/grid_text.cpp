#include "driver/patterns/rules/rule_text.hpp"

#include <fmt/format.h>

#include "driver/support/errors.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

using tiles::Twist;

[[noreturn]] void refuse_grid(std::string_view cause) {
  throw BadValue(fmt::format("has a grid that is not understood: {}", cause));
}

[[noreturn]] void refuse_grid_spelling() {
  refuse_grid(
      "write it like :T100,60 (torus), :T100+5,60 (shifted torus), :P100,60 (walled plane), :K100*,60 (Klein "
      "bottle), :C100,60 (cross-surface) or :S100 (sphere)");
}

// A width or a height, with what is said of the two edges of that length.
struct GridSide {
  Coord size = 0;
  bool twisted = false;
  bool has_sign = false;
  Coord shift = 0;
};

// No digits mean 0.
Coord take_grid_number(std::string_view& text) try {
  const std::string_view digits = take_run(text, kDigits);
  return digits.empty() ? 0 : static_cast<Coord>(parse_count(digits, 0, tiles::kCoordinateLimit));
} catch (const BadValue&) {
  throw BadValue("has a grid larger than 2^61 cells a side, or shifted by more");
}

GridSide parse_grid_side(std::string_view text) {
  GridSide side;
  side.size = take_grid_number(text);
  side.twisted = take_prefix(text, "*");
  const bool negative = take_prefix(text, "-");
  side.has_sign = negative || take_prefix(text, "+");
  if (side.has_sign) side.shift = take_grid_number(text) * (negative ? -1 : 1);
  if (side.size != 0) side.shift %= side.size;
  if (!text.empty()) refuse_grid_spelling();
  return side;
}

tiles::Topology torus_of(const GridSide& across, const GridSide& down) {
  if (across.shift != 0 && down.shift != 0) refuse_grid("only one pair of edges can be shifted");
  if ((across.shift != 0 || down.shift != 0) && (across.size == 0 || down.size == 0))
    refuse_grid("an endless grid cannot be shifted");
  return {.width = across.size, .height = down.size, .wraps = true, .shift = {across.shift, down.shift}};
}

// As in Golly, any shift counts as 1 on an edge of even length, and as none on an odd one.
tiles::Topology klein_bottle_of(const GridSide& across, const GridSide& down) {
  if (across.twisted && down.twisted)
    refuse_grid("a Klein bottle has one twist; with two it is a cross-surface, such as :C100,60");
  if ((across.has_sign && !across.twisted) || (down.has_sign && !down.twisted))
    refuse_grid("a Klein bottle's shift must follow its twist, as in :K100*+1,60");
  const auto shift = [](const GridSide& side) -> Coord {
    return side.shift != 0 && side.size % 2 == 0 ? 1 : 0;
  };
  return {.width = across.size,
          .height = down.size,
          .wraps = true,
          .twist = across.twisted ? Twist::kMirrorX : Twist::kMirrorY,
          .shift = {shift(across), shift(down)}};
}

}  // namespace

tiles::Topology parse_grid(std::string_view text) {
  if (text.empty()) return {};
  const char letter = lower(text.substr(0, 1))[0];
  if (!is_one_of(letter, "tpkcs")) refuse_grid_spelling();
  if (text.size() == 1) return {};
  const std::vector<std::string_view> sides = split(text.substr(1), ",xX");
  if (sides.size() > 2) refuse_grid_spelling();
  const GridSide across = parse_grid_side(sides[0]);
  const GridSide down =
      sides.size() == 1 || sides[1].empty() ? GridSide{across.size} : parse_grid_side(sides[1]);

  if ((across.twisted || down.twisted) && letter != 'k') refuse_grid("only a Klein bottle (:K) takes a '*'");
  if ((across.has_sign || down.has_sign) && !is_one_of(letter, "tk"))
    refuse_grid("only a torus (:T) or a Klein bottle (:K) can be shifted");
  if ((across.size == 0 || down.size == 0) && !is_one_of(letter, "tp"))
    refuse_grid("only a torus (:T) or a plane (:P) can be endless");
  if (letter == 's' && sides.size() > 1) refuse_grid("a sphere has one size, as in :S100");

  if (letter == 'k') return klein_bottle_of(across, down);
  if (letter == 't') {
    const tiles::Topology torus = torus_of(across, down);
    return torus.bounded() ? torus : tiles::Topology{};
  }
  if (letter == 'p') return {across.size, down.size};
  return {.width = across.size,
          .height = down.size,
          .wraps = true,
          .twist = letter == 's' ? Twist::kSphere : Twist::kMirrorBoth};
}

std::string grid_name(const tiles::Topology& grid) {
  if (grid.twist == Twist::kSphere) return fmt::format("S{}", grid.width);
  const char letter = !grid.wraps                        ? 'P'
                      : grid.twist == Twist::kNone       ? 'T'
                      : grid.twist == Twist::kMirrorBoth ? 'C'
                                                         : 'K';
  const auto side = [](Coord size, bool twisted, Coord shift) {
    return fmt::format("{}{}{}", size, twisted ? "*" : "", shift == 0 ? "" : fmt::format("{:+}", shift));
  };
  return fmt::format("{}{},{}", letter, side(grid.width, grid.twist == Twist::kMirrorX, grid.shift.x),
                     side(grid.height, grid.twist == Twist::kMirrorY, grid.shift.y));
}

}  // namespace tilelife::driver
