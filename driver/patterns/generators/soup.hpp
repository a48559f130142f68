// Random cells. docs/testing.md defines them exactly, and they must never change.
#pragma once

#include <optional>
#include <string_view>

#include "driver/patterns/generators/catagolue.hpp"
#include "driver/patterns/pattern_copy.hpp"
#include "driver/support/numbers.hpp"
#include "tiles/stacks/board_stack.hpp"

namespace tilelife::driver {

enum class Symmetry { kC1, kC2, kC4, kD2, kD4, kD8 };

Symmetry parse_symmetry(std::string_view text);
std::string_view symmetry_name(Symmetry symmetry);

struct CatagolueSoup {
  std::string root;
  const CatagolueSymmetry* symmetry = nullptr;
  bool is_whole_id = false;  // with no index to follow the root
};

struct Soup {
  Size size = {16, 16};
  double density = 0.5;
  std::uint64_t seed = 1;
  std::uint64_t index = 0;
  Symmetry symmetry = Symmetry::kC1;
  // In place of the density, the seed and the symmetry. The size must be its symmetry's.
  std::optional<CatagolueSoup> catagolue;

  [[nodiscard]] std::string catagolue_id() const {
    return !catagolue ? "" : catagolue->root + (catagolue->is_whole_id ? "" : std::to_string(index));
  }
};

// Throws BadValue if the soup cannot be made or lies off the rule's grid, or MemoryLimitError.
void check_soup(const Soup& soup, const tiles::Rule& rule, const tiles::EngineOptions& options);

// A checked soup, in its usual place unless a `corner` is given.
Pattern make_soup(const Soup& soup, const tiles::Rule& rule = {}, const tiles::EngineOptions& options = {},
                  std::optional<Point> corner = {});
// Adds only the part of it that lies `within` a box.
void draw_soup(const Soup& soup, Point corner, const Box& within, TileMap& map);
// In its usual place, on one board of a stack.
void draw_soup(const Soup& soup, tiles::BoardStack& stack, int board);

}  // namespace tilelife::driver
