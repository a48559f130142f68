#include <tilelife/tilelife.hpp>

#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using Library = Shell;

TEST_F(Library, LoadsStepsQueriesAndSavesAsTheProgramDoes) {
  World world({.threads = 2});
  world.load("acorn");
  world.set({-100, -100});
  world.set({-100, -100}, false);
  world.step(5206);
  EXPECT_EQ(world.population(), 633);
  std::vector<Cell> cells;
  world.for_each_cell([&](Cell cell) { cells.push_back(cell); });
  EXPECT_EQ(cells.size(), 633);
  EXPECT_TRUE(world.alive(cells.back()));
  EXPECT_EQ(world.bounds().value().max.y, cells.back().y);

  world.save(out("printf %s \"$PWD/a.mc.gz\""));
  const std::string row = out("tilelife run a.mc.gz -g 5206 -f csv --digest | tail -n 1");
  EXPECT_EQ(row, out("tilelife run acorn -g 5206 -f csv --digest | tail -n 1"));
  EXPECT_EQ(std::stoull(row.substr(row.rfind(',') + 1), nullptr, 16), world.digest());
}

TEST_F(Library, ThrowsItsOwnErrorAndChangesNothing) {
  World world;
  world.parse("x = 3, y = 1, rule = HighLife\n3o!");
  EXPECT_THROW(world.parse("x = 1, y = 1\n2o$?!"), Error);
  EXPECT_THROW(world.set_rule("B3/S23:P2,2"), Error);
  EXPECT_THROW(world.set({std::int64_t{1} << 62, 0}), Error);
  EXPECT_THROW(world.save("no-suffix"), Error);
  EXPECT_EQ(world.population(), 3);
  EXPECT_EQ(world.rule(), "B36/S23");
  EXPECT_FALSE(World().bounds().has_value());
}

TEST_F(Library, GivesAPopulationPast64BitsOnlyAsText) {
  World world;
  EXPECT_EQ(world.population_text(), "0");
  // 4^37 blocks.
  std::string macrocell = "[M2]\n**$**$\n";
  for (int level = 4; level <= 40; ++level) {
    const std::string quarter = " " + std::to_string(level - 3);
    macrocell += std::to_string(level) + quarter + quarter + quarter + quarter + "\n";
  }
  world.parse(macrocell);
  world.step(std::uint64_t{1} << 40);
  EXPECT_EQ(world.population_text(), "75557863725914323419136");
  EXPECT_THROW(static_cast<void>(world.population()), Error);
  EXPECT_THROW(static_cast<void>(world.digest()), Error);
  EXPECT_THROW(world.for_each_cell([](Cell) {}), Error);
}

}  // namespace
}  // namespace tilelife::test
