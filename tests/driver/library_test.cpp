#include <thread>
#include <tilelife/tilelife.hpp>

#include "tests/support/shell.hpp"

// Not in `test`, where other files of the unit give some of the public names their inner meanings.
namespace tilelife {
namespace {

using Library = test::Shell;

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

TEST_F(Library, StepsManyBoardsInPlaceAndKeepsTheirHistory) {
  const std::vector<std::uint8_t> start = {0, 0, 0, 1, 1, 1, 0, 0, 0, /**/ 0, 0, 0, 0, 1, 0, 0, 0, 0};
  const std::vector<std::uint8_t> odd = {0, 1, 0, 0, 1, 0, 0, 1, 0, /**/ 0, 0, 0, 0, 0, 0, 0, 0, 0};
  std::vector<std::uint8_t> cells = start;
  const Boards boards = {cells.data(), 2, 3, 3};
  std::vector<std::uint8_t> frames(history_bytes(cells.size(), 5, 3));
  history(boards, frames.data(), 5, 3, {.board = "walls"});
  EXPECT_EQ(std::vector(frames.begin(), frames.begin() + 18), start);
  EXPECT_EQ(std::vector(frames.begin() + 18, frames.end()), odd);
  step(boards, cells.data(), 1, {.board = "walls"});
  EXPECT_EQ(cells, odd);

  const StopFlag stop = true;
  EXPECT_THROW(step(boards, cells.data(), 1, {}, {.stop = &stop}), Interrupted);
  EXPECT_THROW(step(boards, cells.data(), 1, {.board = "torus:4x4"}), InputError);
  EXPECT_THROW(step({cells.data(), -1, 3, 3}, cells.data()), InputError);
  EXPECT_THROW(history_bytes(1000, 1000, 1, {.memory_limit = 1'000'000}), LimitError);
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

static_assert(std::is_nothrow_move_constructible_v<World>);

TEST_F(Library, TellsItsErrorsApart) {
  World world({.memory_limit = 1 << 20});
  EXPECT_THROW(world.set_rule(""), InputError);
  EXPECT_THROW(world.load("missing.rle"), FileError);
  EXPECT_THROW(world.load_soup({.width = 1 << 20, .height = 1 << 20}), LimitError);
  EXPECT_THROW(world.parse("P4 99999 99999\n"), LimitError);
  EXPECT_THROW(world.parse("PLACE 999999999999o! AT 0 0\n"), LimitError);
  EXPECT_THROW(world.to_array({{1, 0}, {0, 0}}, nullptr), InputError);
  EXPECT_THROW(world.place(World(), {INT64_MAX, INT64_MIN}), InputError);
  EXPECT_THROW(static_cast<void>(world.count_squares({{0, 0}, {1 << 30, 1 << 30}}, 1)), LimitError);
  EXPECT_THROW(World({}, Engine::kHash).clear({.board = "torus:9x9"}), InputError);
}

TEST_F(Library, ParsesTextUnderASetting) {
  World world;
  world.parse("000\n111\n000\n", {.rule = "HighLife", .board = "torus"});
  EXPECT_EQ(world.rule() + " " + world.board(), "B36/S23 torus:3x3");
  world.step();
  EXPECT_EQ(world.population(), 9);
}

TEST_F(Library, CopiesAreApart) {
  for (const Engine engine : {Engine::kAuto, Engine::kTiles, Engine::kHash}) {
    World world({.threads = 1}, engine);
    world.load_soup({.width = 100, .height = 70}, {.rule = "HighLife"});
    world.step(5);
    World copy = world;
    world.step(5);
    EXPECT_EQ(copy.generation(), 5);
    copy.step(5);
    EXPECT_EQ(copy.serialize("rle"), world.serialize("rle"));
    world.clear();
    copy = world;
    EXPECT_EQ(copy.population(), 0);
    world.load_copy(world);
    EXPECT_EQ(world.rule(), "B3/S23");
  }
}

TEST_F(Library, ArraysListsAndCountsAgreeWithSingleCells) {
  constexpr std::int64_t kWidth = 131;
  constexpr std::int64_t kHeight = 70;
  World world;
  world.load_soup({.width = 200, .height = 200}, {.rule = "B3/S23:T200,200"});
  const Bounds window = {{-65, -35}, {65, 34}};
  std::vector<std::uint8_t> array(kWidth * kHeight, 9);
  world.to_array(window, array.data());
  std::vector<std::uint64_t> halves(2);
  World listed;
  for (std::int64_t i = 0; i < std::ssize(array); ++i) {
    const Cell cell = {window.min.x + i % kWidth, window.min.y + i / kWidth};
    ASSERT_EQ(array[i], world.alive(cell) ? 1 : 0);
    halves[i % kWidth / kHeight] += array[i];
    listed.set(cell, array[i] != 0);
  }
  EXPECT_EQ(world.count_squares(window, kHeight), halves);
  world.load_array(array.data(), kWidth, kHeight, {.rule = "B3/S23:P131,70"});
  EXPECT_EQ(world.digest(), listed.digest());
  world.set_cells(listed.cells(), false);
  EXPECT_EQ(world.population(), 0);
}

TEST_F(Library, PlacesAsAJobDoes) {
  World acorn;
  acorn.load("acorn");
  World world;
  world.place(acorn, {-4, 9}, 90, true);
  World job;
  job.parse("PLACE acorn AT -4 9 TURN 90 FLIP\n");
  EXPECT_EQ(world.digest(), job.digest());
}

TEST_F(Library, FindsFatesAndCensuses) {
  World world;
  world.load("glider");
  EXPECT_EQ(world.check_period(12).period, 4);
  EXPECT_EQ(world.check_period(13).kind, "no");
  EXPECT_EQ(world.fate().displacement.value().y, 1);
  world.load_soup({.index = 3});
  const Fate fate = world.fate();
  EXPECT_EQ(fate.json, out("tilelife fate --soup 16x16 --index 3 -f json"));
  EXPECT_EQ(fate.census, census(1, {.index = 3}));
  world.step(fate.settled_at.value());
  EXPECT_EQ(fate.population, world.population());
}

TEST_F(Library, DescribesASourceAndRefusesAnImpossibleSearch) {
  World world;
  world.load("gosper-gun");
  const std::vector<Source> sources = world.fate().sources;
  ASSERT_EQ(sources.size(), 1);
  EXPECT_EQ(sources[0].period, 30);
  EXPECT_EQ(sources[0].displacement.x, 0);
  EXPECT_EQ(sources[0].emits, (Census{{"xq4_153", 1}}));
  EXPECT_THROW(static_cast<void>(world.check_period(0)), InputError);
  EXPECT_THROW(static_cast<void>(world.fate(UINT64_MAX)), InputError);
  EXPECT_THROW(census(1, {}, {}, UINT64_MAX), InputError);
  EXPECT_THROW(census(1, {.density = 2}), InputError);
  EXPECT_THROW(census(1, {.seed = 2, .root = "k"}), InputError);
  EXPECT_THROW(census(2, {.index = UINT64_MAX}), InputError);
}

TEST_F(Library, StopsForACallbackOrAnotherThread) {
  for (const Engine engine : {Engine::kAuto, Engine::kHash}) {
    StopFlag stop = false;
    World world({.stop = &stop}, engine);
    world.load_soup({}, {.rule = "B2/S"});
    World plain = world;
    constexpr std::uint64_t kForever = std::uint64_t{1} << 50;
    EXPECT_FALSE(world.step_while(kForever, [&] { return world.generation() < 20; }));
    EXPECT_THROW(world.step_while(kForever, []() -> bool { throw std::out_of_range("the caller's"); }),
                 std::out_of_range);
    std::jthread other;
    const auto start_other = [&] {
      if (!other.joinable()) other = std::jthread([&] { stop = true; });
      return true;
    };
    EXPECT_THROW(world.step_while(kForever, start_other), Interrupted);
    other.join();
    stop = false;
    EXPECT_TRUE(world.step_while(3, [] { return true; }));
    plain.step(world.generation());
    EXPECT_EQ(world.digest(), plain.digest());
  }
}

TEST_F(Library, ComparesWorldsAndSaysWhatASaveLosesOrWhyItFails) {
  World world;
  world.load("glider");
  const World start = world;
  EXPECT_TRUE(world == start);
  world.step(4);
  EXPECT_TRUE(world != start);
  const std::string folder = out("printf %s \"$PWD/\"");
  EXPECT_TRUE(world.save(folder + "a.rle").empty());
  EXPECT_FALSE(world.save(folder + "a.cells").empty());
  try {
    world.save(folder + "missing/a.png");
    ADD_FAILURE();
  } catch (const FileError& error) {
    EXPECT_EQ(error.error_number(), ENOENT);
  }
}

TEST_F(Library, TheFlagStopsAllLongWorkAndLeavesNoFile) {
  StopFlag stop = false;
  World world({.stop = &stop});
  world.load("acorn");
  stop = true;
  EXPECT_THROW(world.load("glider"), Interrupted);
  EXPECT_THROW(world.save(out("printf %s \"$PWD/a.rle\"")), Interrupted);
  EXPECT_THROW(static_cast<void>(world.fate()), Interrupted);
  EXPECT_THROW(static_cast<void>(world.check_period(100)), Interrupted);
  EXPECT_THROW(static_cast<void>(world.cells()), Interrupted);
  EXPECT_THROW(census(1'000'000'000'000, {}, {}, 100, {.stop = &stop}), Interrupted);
  EXPECT_EQ(out("ls -A"), "");
  EXPECT_EQ(world.population(), 7);
}

}  // namespace
}  // namespace tilelife
