// Censuses of objects that lie across the joins of a grid, or by its walls.
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using GridCensus = Shell;

// On each grid, a block is cut by the join at the top.
TEST_F(GridCensus, CountsAnObjectOnAJoinOnce) {
  const std::pair<const char*, const char*> cases[] = {{"T20,20", "4 9\n5 9"},    {"T20+3,20", "1 9\n2 9"},
                                                       {"K20*,20", "-5 9\n-6 9"}, {"K20*+1,20", "-6 9\n-7 9"},
                                                       {"C20,20", "-5 9\n-6 9"},  {"S20", "-10 4\n-10 5"}};
  for (const auto& [grid, other_half] : cases) {
    write("a.lif", std::string("#Life 1.06\n4 -10\n5 -10\n-1 0\n0 0\n1 0\n") + other_half + "\n");
    const std::string fate = out(std::string("tilelife fate a.lif -f json -r 'B3/S23:") + grid + "'");
    EXPECT_TRUE(contains(fate, R"("census":{"xp2_7":1,"xs4_33":1})")) << grid;
  }
}

TEST_F(GridCensus, NamesAllButWhatNeedsTheEdges) {
  const auto census = [&](const std::string& arguments) {
    return out("tilelife fate " + arguments + " -f json | grep -o 'census[^}]*' | cut -d{ -f2 | tr -d '\"'");
  };
  EXPECT_EQ(census("--soup 20x20 --index 15 --board walls"), "xs6_696:2,zz_UNNAMED:2\n");
  // The block is within range of what leans on the top wall.
  EXPECT_EQ(census("'2b3o$bo3bob2o$b2ob2ob2o!' --board walls:12x12"), "xs4_33:1,zz_UNNAMED:1\n");
  // A ring round a torus, and a cell that lives on its own images.
  EXPECT_EQ(census("'12o2$12o!' -r B/S2 --board torus:12x12"), "zz_UNNAMED:1\n");
  write("a.lif", "#Life 1.06\n-10 -10\n-1 0\n0 0\n1 0\n");
  EXPECT_EQ(census("a.lif -r B3/S23:S20"), "xp2_7:1,zz_UNNAMED:1\n");
}

}  // namespace
}  // namespace tilelife::test
