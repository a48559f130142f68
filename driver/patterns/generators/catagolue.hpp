// The soups of Catagolue and apgsearch, whose cells are the SHA-256 of an id.
#pragma once

#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

struct CatagolueSymmetry {
  enum class Cells { kAsHashed, kTransposed, kUpperTriangle, kLowerTriangle };

  std::string_view name;
  Cells first = Cells::kAsHashed;   // of the square and its image by a half turn
  Cells second = Cells::kAsHashed;  // of the two squares beside it
  // How far the images lie: 15 if they share a line with the first square, 16 if not, and 0 for none.
  Coord across = 0;
  Coord up = 0;
  bool has_four = false;
  Coord row_length = 16;

  [[nodiscard]] Size size() const { return {row_length + across, 256 / row_length + up}; }
};

// In any case. Throws BadValue.
const CatagolueSymmetry* parse_catagolue_symmetry(std::string_view text);

// Counted from the top left of symmetry.size(). A cell may come more than once.
std::vector<Point> catagolue_cells(std::string_view id, const CatagolueSymmetry& symmetry);

}  // namespace tilelife::driver
