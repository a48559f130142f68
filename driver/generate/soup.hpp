// Random cells. docs/reference-output.md defines them exactly, and they must never change.
#pragma once

#include <string_view>

#include "driver/base/numbers.hpp"

namespace tilelife::driver {

enum class Symmetry { kC1, kC2, kC4, kD2, kD4, kD8 };

Symmetry parse_symmetry(std::string_view text);
std::string_view symmetry_name(Symmetry symmetry);

struct Soup {
  Size size = {16, 16};
  double density = 0.5;
  std::uint64_t seed = 1;
  std::uint64_t index = 0;
  Symmetry symmetry = Symmetry::kC1;
};

// Throws BadValue if the soup does not suit its symmetry, or the universe's grid or memory limit.
void check_soup(const Soup& soup, const Universe& universe);

// Adds a checked soup with its top left at `corner`.
void add_soup(const Soup& soup, Point corner, Universe& universe);

}  // namespace tilelife::driver
