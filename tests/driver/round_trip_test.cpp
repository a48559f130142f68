// Whatever is written, under any rule and on any grid, reads back and runs on the same, or its loss is named.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/writers/save.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/rules.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

Cells from_own_corner(const tiles::CellSource& pattern) {
  const Box bounds = pattern.summary().bounds;
  return bounds.empty() ? Cells() : moved(cells_of(pattern), Point{} - bounds.corner());
}

tiles::Rule random_rule_and_grid(Random& random, tiles::Size size) {
  const char* const tables[] = {"B3/S23",   "B3/S23",          "B36/S23",  "B0/S8",
                                "B013/S23", "B0123478/S34678", "B2-a/S12", "B2/S34H"};
  const char* const grids[] = {"", "", ":T{},{}", ":P{},{}", ":T{},0", ":K{}*,{}", ":T{}+1,{}", ":C{},{}"};
  const std::string table =
      random() % 16 == 0 ? driver::rule_name(tiles::Rule(random_table(random), {})) : tables[random() % 8];
  if (random() % 3 == 0)
    return driver::on_board(driver::parse_rule(table), {.wraps = random() % 2 == 0}, size);
  return driver::parse_rule(table + fmt::format(fmt::runtime(grids[random() % 8]), size.width, size.height));
}

// What the save has said that it loses is given back as a user would, by options. The rest must be in the
// file.
void expect_same_run(const tiles::Pattern& pattern, const std::string& name, bool tells_board) {
  const tiles::CellSource& start = *pattern;
  const driver::PatternFormat format = driver::PatternFormat::named(name).value();
  driver::StringOutput output;
  format.write_to(start, {}, {}, output);
  SCOPED_TRACE(name + " of " + driver::rule_name(start.rule()) + ":\n" + output.text());
  const std::string lost = fmt::format("{}", fmt::join(format.caveats(start, {}), " "));
  const auto loses = [&](const char* what) { return lost.find(what) != std::string::npos; };
  const tiles::Topology& grid = start.rule().topology();
  driver::LoadOptions options;
  if (loses("rule")) options.rule = start.rule().on({});
  if (loses("edges") || (tells_board && grid.is_board)) options.board = driver::BoardRequest::of(grid);
  const bool is_bare = format.write == nullptr || name == "csv";
  // A matrix two cells wide may be taken for no other pattern, but may be refused.
  if (name == "txt" && !options.board && driver::array_box(start, {}).width() == 2 &&
      failure_of([&] { Loaded{output.text()}; }) != "(no failure)")
    options.from = driver::Reading::kMatrix;
  Loaded loaded(output.text(), options);
  EXPECT_EQ(loaded.file.warnings, std::vector<std::string>{});
  if (loses("grid") || (is_bare && start.rule().alternates() && loses("generation"))) {
    EXPECT_EQ(from_own_corner(loaded.engine), from_own_corner(start));
    return;
  }
  EXPECT_TRUE(loses("generation") || loaded.engine.generation() == start.generation());

  TileEngine original;
  original.load(pattern);
  for (int round = 0; round < 3; ++round, original.advance(3), loaded.engine.advance(3)) {
    Cells expected = cells_of(original);
    // A board comes back as Golly's grid, which counts from its middle and may be shown inverted.
    if (grid.is_board && !loaded.engine.rule().topology().is_board) {
      if (driver::golly_inverts(start.rule(), original.generation())) {
        Random unused;
        Cells dead = random_cells(unused, grid.box(), 1);
        std::erase_if(dead, [&](Point cell) { return expected.contains(cell); });
        expected = dead;
      }
      expected = moved(expected, driver::offset_for_golly(grid));
    }
    if (loses("position")) {
      ASSERT_EQ(from_own_corner(loaded.engine), from_own_corner(original)) << round;
    } else {
      ASSERT_EQ(cells_of(loaded.engine), expected) << round;
    }
  }
}

TEST(RoundTrip, EveryFormatRunsOnTheSameUnderAnyRuleAndGrid) {
  Random random(23);
  for (int round = 0; round < 300 && !testing::Test::HasFailure(); ++round) {
    // Tiny patterns are the ones that could be taken for something else.
    const Coord longest = round % 4 == 0 ? 70 : 4;
    const tiles::Size size = {pick(random, 1, longest), pick(random, 1, longest)};
    const auto map = std::make_shared<TileMap>();
    TileMap& start = *map;
    start.set_rule(random_rule_and_grid(random, size));
    start.set_generation(random() % 4);
    const Box near = Box::at({pick(random, -3, 3), pick(random, -3, 3)}, size.width, size.height);
    const tiles::Topology& grid = start.rule().topology();
    add_cells(start, random_cells(random, grid.is_board ? grid.box() : grid.box().overlap(near),
                                  std::array{0.0, 0.2, 0.5, 0.5, 1.0}[random() % 5]));
    for (const char* name : {"rle", "cells", "lif", "mc", "tiles", "csv", "txt", "pbm", "pgm", "npy"})
      expect_same_run(tiles::Pattern(map), name, random() % 2 == 0);
  }
}

}  // namespace
}  // namespace tilelife::test
