// `tilelife test` on the programs of tests/planted: none that is right fails, and every bug is caught and
// shrunk.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

struct PlantedBug {
  std::string style;
  std::string name;
  std::string finding;  // that points at its cause; empty if none is expected to

  friend void PrintTo(const PlantedBug& bug, std::ostream* out) { *out << bug.style << " " << bug.name; }
};

std::string test_of(const std::string& style, const std::string& bug) {
  const std::string board = style == "set"                         ? ""
                            : style == "walls" || style == "tiles" ? "--board walls"
                                                                   : "--board torus";
  return "tilelife test -f json --keep kept " + board + (bug == "full-table" ? " --timeout 1" : "") +
         " -- planted_life " + style + " " + bug + " {in} {generations}";
}

using RightPrograms = Shell;

TEST_F(RightPrograms, PassInEveryStyle) {
  for (const char* style : {"bytes", "walls", "packed", "openmp", "tiles", "set"})
    EXPECT_TRUE(contains(out(test_of(style, "none")), R"("skipped":0,"cautions":[],"failure":null)"))
        << style;
}

class PlantedBugs : public Shell, public testing::WithParamInterface<PlantedBug> {};

TEST_P(PlantedBugs, AreCaughtShrunkAndExplained) {
  const auto& [style, name, finding] = GetParam();
  const Result result = shell(test_of(style, name));
  ASSERT_EQ(result.status, 4) << result.err;
  EXPECT_TRUE(contains(result.out, finding));
  // One needs a cell with eight neighbours, and how far a race shrinks is a matter of luck.
  if (name == "no-barrier") return;
  const std::string key = R"("population":)";
  EXPECT_LE(std::stoi(result.out.substr(result.out.find(key) + key.size())),
            name == "count-in-three-bits" ? 9 : 8);
}

INSTANTIATE_TEST_SUITE_P(
    Styles, PlantedBugs,
    testing::ValuesIn(std::vector<PlantedBug>{
        {"bytes", "flat-index", "from the column that lies 199 to the right, one cell out of line"},
        {"bytes", "clamped",
         "in the top row, every cell is just as if it took its neighbours above from its own row"},
        {"bytes", "unchecked", "cases whose width is 1 or less"},
        {"bytes", "sides-swapped", ""},
        {"bytes", "negative-modulo",
         "in the left column, every cell is just as if it saw only dead cells to the left"},
        {"bytes", "neighbour-typo",
         "left out its neighbour below left, and counted its neighbour below right twice"},
        {"bytes", "counts-itself", "counted itself as a neighbour"},
        {"bytes", "survives-four", "the rule B3/S234: a live cell with 4 neighbours survives"},
        {"bytes", "count-in-three-bits", "the rule B3/S238"},
        {"bytes", "dirty-buffer", "a buffer is not cleared"},
        {"bytes", "in-place", "cells are updated in place"},
        {"bytes", "byte-counter", "number of generations is 256 or more"},
        {"bytes", "one-too-many", "one too late"},
        {"bytes", "stops-at-same-population", ""},
        {"bytes", "prints-first-buffer", "number of generations is odd"},
        {"bytes", "other-edges", "what dead walls would give"},
        {"walls", "skips-row-0", "in row 1, every cell is just as if it saw only dead cells above"},
        {"walls", "skips-border", "in the top and bottom rows, every cell is just as if it were cleared"},
        {"packed", "ignores-padding",
         "in the right column, every cell is just as if it saw only dead cells to the right"},
        {"packed", "no-carry",
         "every 64th column from 64 to 192, every cell is just as if it saw only dead cells to the left"},
        {"packed", "rotates", "from the column that lies 63 to the right"},
        {"packed", "signed-shift", "only in every 64th column from 63"},
        {"packed", "adder-overflows", "the rule B37/S2367"},
        {"packed", "unmasked", "only in the right column"},
        {"packed", "int-shift", "whose width is 33 or more"},
        {"openmp", "no-corners",
         "at the top left corner, the cell is just as if it missed its neighbour above left"},
        {"openmp", "no-barrier", "the failure comes and goes"},
        {"openmp", "ghosts-once", "saw the cells above as they were a generation earlier"},
        {"openmp", "remainder", "whose height is not a multiple of 4"},
        {"openmp", "short-stripe",
         "every 30th row from 29 to 119, every cell is just as if it were not stepped"},
        {"tiles", "halo-lacks-corners", "where blocks or words of 16 cells meet"},
        {"tiles", "wakes-no-diagonal", "what it carries from one generation to the next"},
        {"tiles", "wakes-none-above", "what it carries from one generation to the next"},
        {"set", "short-coordinates", "furthest coordinate from 0 is 327"},
        {"set", "sign-extended", "whose least y is 0 or less"},
        {"set", "only-live-cells", "a dead cell with 3 neighbours is not born"},
        {"set", "never-grows-east", "the column just beyond the right of the live cells"},
        {"set", "no-negative-x", "whose least x is -1 or less"},
        {"set", "lone-cells-stay", "a live cell with 0 neighbours survives"},
        {"set", "full-table", R"("kind":"timeout")"},
        {"set", "prints-y-first", "transposed"}}));

}  // namespace
}  // namespace tilelife::test
