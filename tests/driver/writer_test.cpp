#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/text.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"

namespace tilelife::test {
namespace {

using driver::PatternWriter;

std::string written(PatternWriter write, const tiles::CellSource& map, const driver::PatternInfo& info = {}) {
  driver::StringOutput output;
  write(map, info, output);
  return output.text();
}

// Patches of every density, so that runs of all lengths cross the edges of words.
Cells random_pattern(Random& random, Coord reach) {
  Cells cells;
  for (Coord patches = pick(random, 0, 4); patches > 0; --patches) {
    const Point corner = {pick(random, -reach, reach), pick(random, -reach, reach)};
    const Coord width = pick(random, 1, 200);
    const double density = std::array{0.02, 0.5, 0.99, 1.0}[random() % 4];
    cells = united(cells, random_cells(random, Box::at(corner, width, pick(random, 1, 70)), density));
  }
  return cells;
}

TEST(Writers, AreUndoneByTheirReaders) {
  Random random(7);
  const driver::PatternInfo info = {"A name", "An author", {"one", "", "  x = 1, y = 1 o!"}};
  for (int round = 0; round < 40; ++round) {
    const bool far = round % 2 == 1;
    const Cells cells = random_pattern(random, far ? tiles::kCoordinateLimit - 300 : 150);
    TileMap map;
    map.set_rule(driver::parse_rule(round % 4 == 0 ? "B36/S23:T2000,1000" : "B3/S23"));
    map.set_generation(random());
    add_cells(map, cells);
    for (const PatternWriter write :
         {driver::write_rle, driver::write_macrocell, driver::write_snapshot, driver::write_life_106}) {
      const Loaded loaded(written(write, map, info));
      ASSERT_EQ(loaded.cells(), cells) << round;
      EXPECT_TRUE(loaded.engine.rule() == map.rule());
      EXPECT_EQ(loaded.engine.generation(), write == driver::write_life_106 ? 0 : map.generation());
      EXPECT_EQ(std::tie(loaded.info.name, loaded.info.author, loaded.info.comments),
                std::tie(info.name, info.author, info.comments));
      EXPECT_EQ(loaded.file.warnings, std::vector<std::string>{});
    }
    if (far || cells.empty()) continue;
    const Loaded loaded(written(driver::write_plaintext, map, info));
    EXPECT_EQ(moved(loaded.cells(), map.summary().bounds.corner() - loaded.engine.summary().bounds.corner()),
              cells)
        << round;
    EXPECT_EQ(loaded.info.comments, info.comments);
  }
}

// Writing what was read gives the same text, name, author and comments, so any chain of formats is safe.
void expect_text_kept(const tiles::CellSource& map, const driver::PatternInfo& info) {
  for (const PatternWriter write : {driver::write_rle, driver::write_plaintext, driver::write_life_106,
                                    driver::write_macrocell, driver::write_snapshot}) {
    const std::string text = written(write, map, info);
    const Loaded loaded(text);
    EXPECT_EQ(written(driver::write_rle, loaded.engine, loaded.info), written(driver::write_rle, map, info))
        << text;
    EXPECT_EQ(std::tie(loaded.info.name, loaded.info.author, loaded.info.comments),
              std::tie(info.name, info.author, info.comments))
        << text;
  }
}

TEST(Writers, KeepTextAsTextWhateverItResembles) {
  for (const char* pattern : {"bo$2bo$3o!", "x = 1, y = 1, rule = B38/S23\no!", "x = 0, y = 0\n!"}) {
    const Loaded start(pattern);
    for (const std::string text : {"Rule: B36/S23",
                                   "Rule: works in HighLife too",
                                   "!Rule: B36/S23",
                                   "rule = B36/S23",
                                   "RULE B36/S23",
                                   "Rule: 345/2/4",
                                   "Name: other",
                                   "name:",
                                   "Author: other",
                                   "#N other",
                                   "#O other",
                                   "#R 23/36",
                                   "#r 23/36",
                                   "#P 5 5",
                                   "#G 7",
                                   "#CXRLE Pos=5,5 Gen=7",
                                   "Pos=5,5",
                                   "x = 3, y = 3",
                                   "x = 3, y = 3, rule = B36/S23 3o!",
                                   "3o$3o!",
                                   "....",
                                   ".O.O",
                                   "**",
                                   "O",
                                   "5 5",
                                   "y,x",
                                   "[M2]",
                                   "#Life 1.06 5 5",
                                   "#MCell",
                                   "#FRAMES",
                                   "```",
                                   "•",
                                   "xs4_33"}) {
      expect_text_kept(start.engine, {.comments = {text}});
      expect_text_kept(start.engine, {.comments = {"  " + text, "", text}});
      expect_text_kept(start.engine, {.name = text});
      expect_text_kept(start.engine, {.author = text});
    }
  }
}

TEST(Writers, WriteRleAsGollyDoes) {
  TileMap map;
  EXPECT_EQ(written(driver::write_rle, map), "#CXRLE Pos=0,0 Gen=0\nx = 0, y = 0, rule = B3/S23\n!\n");
  add_cells(map, picture(".o/..o///ooo", {63, -2}));
  EXPECT_EQ(written(driver::write_rle, map),
            "#CXRLE Pos=63,-2 Gen=0\nx = 3, y = 5, rule = B3/S23\nbo$2bo3$3o!\n");
  Random random(1);
  add_cells(map, random_cells(random, Box::at({}, 500, 100), 0.1));
  const std::string text = written(driver::write_rle, map);
  const std::vector<std::string_view> lines = driver::words(text, "\n");
  for (const std::string_view line : std::span(lines).subspan(2)) {
    EXPECT_LE(line.size(), 70);
    EXPECT_FALSE(driver::is_digit(line.back())) << line;
  }
}

TEST(Writers, NameTheColumnsOfAListThatCouldBeAMatrix) {
  for (const Cells& cells : {Cells{{0, 255}, {255, 255}}, Cells{{2, 1}, {255, 1}}}) {
    TileMap map;
    add_cells(map, cells);
    EXPECT_EQ(Loaded(written(driver::write_cell_list, map)).cells(), cells);
  }
}

TEST(Writers, RefusePlaintextThatWouldBeNearlyAllDots) {
  TileMap map;
  add_cells(map, {{0, 0}, {Coord{1} << 40, 0}});
  EXPECT_TRUE(contains(failure_of([&] { written(driver::write_plaintext, map); }), "use .rle"));
}

std::string stored_snapshot() { return read_file(TILELIFE_SOURCE_DIR "/tests/data/version-1.tiles"); }

TEST(Snapshots, OfVersion1StayReadable) {
  const Loaded loaded(stored_snapshot());
  EXPECT_EQ(loaded.cells(), picture(kGlider, {-2, 5'000'000'000}));
  EXPECT_EQ(loaded.engine.generation(), 12'345'678'901);
  EXPECT_EQ(driver::rule_name(loaded.engine.rule()), "B36/S23:T100,0");
  EXPECT_EQ(loaded.info.name, "Glider");
  EXPECT_EQ(loaded.info.comments, std::vector<std::string>{"Kept for good."});
}

TEST(Snapshots, AreRefusedWhereverTheyAreCutOrChanged) {
  const std::string whole = stored_snapshot();
  const auto error = [](const std::string& bytes) {
    return failure_of([&] { return Loaded(bytes).cells(); });
  };
  for (std::size_t at = 4; at < whole.size(); ++at) {
    EXPECT_TRUE(contains(error(whole.substr(0, at)), "cut short")) << at;
    std::string changed = whole;
    changed[at] ^= 0x10;
    EXPECT_TRUE(contains(error(changed), "the snapshot is")) << at;
  }
  EXPECT_TRUE(contains(error(whole + "x"), "more data after its end"));
  EXPECT_TRUE(contains(error(std::string("\x89TILES\r\n\x04\0\0\0\x4a\x42\xd9\x1e", 16)),
                       "version 4, from a newer tilelife"));
}

}  // namespace
}  // namespace tilelife::test
