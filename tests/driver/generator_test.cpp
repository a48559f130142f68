#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/pattern_copy.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using driver::Orientation;
using driver::Symmetry;

Cells soup_cells(const driver::Soup& soup, Point corner = {}) {
  return moved(cells_of(*driver::make_soup(soup, {}, {}, corner)), Point{} - corner);
}

TEST(Soups, TakeEachCellFromTheFirstOfItsImages) {
  const std::pair<Symmetry, std::vector<int>> groups[] = {{Symmetry::kC2, {3}},
                                                          {Symmetry::kC4, {3, 5, 6}},
                                                          {Symmetry::kD2, {1}},
                                                          {Symmetry::kD4, {1, 2, 3}},
                                                          {Symmetry::kD8, {1, 2, 3, 4, 5, 6, 7}}};
  for (const auto& [symmetry, turns] : groups) {
    for (const Coord width : {1, 16, 67, 130}) {
      const Coord height = turns.back() > 3 ? width : 197 - width;
      const Cells plain = soup_cells({.size = {width, height}});
      Cells expected;
      for (Coord i = 0; i < width * height; ++i) {
        const Point cell = {i % width, i / width};
        Point first = cell;
        for (const int turn : turns)
          first = std::min(first, Orientation::numbered(turn).apply(cell, width, height));
        if (plain.contains(first)) expected.insert(cell);
      }
      EXPECT_EQ(soup_cells({.size = {width, height}, .symmetry = symmetry}, {-37, 11}), expected) << width;
    }
  }
}

TEST(Soups, HaveTheirDensity) {
  for (const double density : {0.0, 0.03, 0.37, 1.0}) {
    EXPECT_NEAR(static_cast<double>(soup_cells({{300, 300}, density}).size()) / 90'000, density,
                density * (1 - density) / 15);
  }
}

TEST(PatternCopies, TurnAsTheirCellsDo) {
  Random random(2);
  const Cells cells = united(random_cells(random, Box::at({}, 150, 70), 0.3), {{0, 0}, {149, 69}});
  TileMap source;
  add_cells(source, moved(cells, {-13, 40}));
  for (int turn = 0; turn < Orientation::kCount; ++turn) {
    TileMap map;
    driver::PatternCopy(source).turned(Orientation::numbered(turn)).put(map, {5, -9});
    Cells expected;
    for (const Point cell : cells)
      expected.insert(Orientation::numbered(turn).apply(cell, 150, 70) + Point{5, -9});
    EXPECT_EQ(cells_of(map), expected) << turn;
  }
}

}  // namespace
}  // namespace tilelife::test
