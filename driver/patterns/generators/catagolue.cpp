#include "driver/patterns/generators/catagolue.hpp"

#include "driver/support/errors.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/hashes.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

using enum CatagolueSymmetry::Cells;

constexpr CatagolueSymmetry kCatagolueSymmetries[] = {{"C1"},
                                                      {"C2_1", kAsHashed, kAsHashed, 15, 15},
                                                      {"C2_2", kTransposed, kTransposed, 16, 15},
                                                      {"C2_4", kAsHashed, kAsHashed, 16, 16},
                                                      {"C4_1", kAsHashed, kTransposed, 15, 15, true},
                                                      {"C4_4", kAsHashed, kTransposed, 16, 16, true},
                                                      {"D2_+1", kAsHashed, kAsHashed, 0, 15},
                                                      {"D2_+2", kAsHashed, kAsHashed, 0, 16},
                                                      {"D2_x", kUpperTriangle},
                                                      {"D4_+1", kAsHashed, kAsHashed, 15, 15, true},
                                                      {"D4_+2", kAsHashed, kAsHashed, 16, 15, true},
                                                      {"D4_+4", kAsHashed, kAsHashed, 16, 16, true},
                                                      {"D4_x1", kUpperTriangle, kLowerTriangle, 15, 15, true},
                                                      {"D4_x4", kUpperTriangle, kLowerTriangle, 16, 16, true},
                                                      {"D8_1", kUpperTriangle, kUpperTriangle, 15, 15, true},
                                                      {"D8_4", kUpperTriangle, kUpperTriangle, 16, 16, true},
                                                      {.name = "8x32", .row_length = 32},
                                                      {.name = "4x64", .row_length = 64},
                                                      {.name = "2x128", .row_length = 128},
                                                      {.name = "1x256", .row_length = 256}};

}  // namespace

const CatagolueSymmetry* parse_catagolue_symmetry(std::string_view text) {
  for (const CatagolueSymmetry& symmetry : kCatagolueSymmetries) {
    if (lower(text) == lower(symmetry.name)) return &symmetry;
  }
  throw BadValue(in_quotes(text) + " is not one of Catagolue's symmetries: " +
                 join(kCatagolueSymmetries, ", ", &CatagolueSymmetry::name));
}

std::vector<Point> catagolue_cells(std::string_view id, const CatagolueSymmetry& symmetry) {
  const auto hash = sha256_of(id);
  const auto lives = [&](CatagolueSymmetry::Cells cells, Coord column, Coord row) {
    if (cells == kTransposed || (cells == kUpperTriangle && column < row) ||
        (cells == kLowerTriangle && column > row))
      std::swap(column, row);
    const Coord bit = row * symmetry.row_length + column;
    return ((hash[bit / 8] << bit % 8) & 0x80) != 0;
  };
  // One family of roots left this symmetry untransposed.
  const auto first = symmetry.first == kTransposed && id.starts_with("l_") ? kAsHashed : symmetry.first;
  const bool has_half_turn = symmetry.across != 0;
  std::vector<Point> cells;
  for (Coord row = 0; row < 256 / symmetry.row_length; ++row) {
    for (Coord column = 0; column < symmetry.row_length; ++column) {
      // As in apgsearch, a row's first bit is at its eastern end.
      const Coord west = symmetry.row_length - 1 - column;
      const Coord east = symmetry.across + column;
      const Coord south = symmetry.up + row;
      const Coord north = 15 - row;
      if (lives(first, column, row)) {
        cells.push_back({west, south});
        if (symmetry.up != 0) cells.push_back({has_half_turn ? east : west, north});
      }
      if (symmetry.has_four && lives(symmetry.second, column, row))
        cells.insert(cells.end(), {{west, north}, {east, south}});
    }
  }
  return cells;
}

}  // namespace tilelife::driver
