// For holding one engine against another.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/reference_life.hpp"
#include "tests/support/rules.hpp"

namespace tilelife::test {

inline constexpr std::string_view kGosperGun =
    "........................o/......................o.o/............oo......oo............oo/"
    "...........o...o....oo............oo/oo........o.....o...oo/oo........o...o.oo....o.o/"
    "..........o.....o.......o/...........o...o/............oo";

inline tiles::Rule any_rule(Random& random, int kind) {
  switch (kind % 6) {
    case 0:
      return {};
    case 1:
      return {kernel::totalistic_table(0b1001000, 0b1100), {}};
    case 2:
      return {kernel::totalistic_table(0b111001000, 0b111011000), {}};
    case 3:
      return {random_totalistic_table(random), {}};
    case 4:
      return {random_isotropic_table(random), {}};
    default:
      return {random_table(random), {}};
  }
}

inline void expect_same_cells(const tiles::CellSource& found, const tiles::CellSource& wanted) {
  ASSERT_EQ(found.generation(), wanted.generation());
  ASSERT_EQ(found.summary(), wanted.summary());
  ASSERT_EQ(found.digest(), wanted.digest());
  ASSERT_TRUE(std::ranges::equal(found.tiles(), wanted.tiles(), [](const auto& a, const auto& b) {
    return a.tile == b.tile && *a.rows == *b.rows;
  }));
}

}  // namespace tilelife::test
