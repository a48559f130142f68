// Macrocell files and snapshots of patterns that are held as trees.
#include <fmt/format.h>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/patterns/snapshot.hpp"
#include "driver/patterns/writers/save.hpp"
#include "driver/support/io/hashes.hpp"
#include "tests/support/loaded.hpp"
#include "tests/support/shell.hpp"
#include "tiles/hashing/tree.hpp"

namespace tilelife::test {
namespace {

using driver::write_macrocell;
using driver::write_snapshot;

driver::PatternFile opened(const std::string& bytes, std::size_t memory_limit = std::size_t{1} << 30) {
  return driver::read_pattern(driver::open_memory("in", bytes), {{.memory_limit = memory_limit}});
}

std::string refusal_of(const std::string& bytes) {
  return failure_of([&] { opened(bytes); });
}

std::string file_of(driver::PatternWriter write, const tiles::CellSource& cells,
                    const driver::PatternInfo& info = {}) {
  driver::StringOutput output;
  write(cells, info, output);
  return output.text();
}

bool is_tree(const tiles::Pattern& pattern) { return tiles::tree_of(*pattern) != nullptr; }
int version_of(const std::string& snapshot) { return snapshot.at(8); }

// A glider, and above it nodes whose children are `quarters`, with {0} for the node before.
std::string nested_glider(int top, const std::string& quarters) {
  std::string text = "[M2]\n.*$..*$***$\n";
  for (int level = 4; level <= top; ++level)
    text += fmt::format("{} {}\n", level, fmt::format(fmt::runtime(quarters), level - 3));
  return text;
}

TEST(TreeFiles, HoldMoreThan2To64Cells) {
  constexpr Coord kHalf = Coord{1} << 49;
  const tiles::Pattern first = opened(nested_glider(50, "{0} {0} {0} {0}")).pattern;
  for (const driver::PatternWriter write : {write_macrocell, write_snapshot}) {
    const std::string bytes = file_of(write, *first);
    EXPECT_LT(bytes.size(), 2'000);
    const tiles::Pattern second = opened(bytes).pattern;
    EXPECT_TRUE(second->summary().population == tiles::Population{5} << 94);
    EXPECT_EQ(second->summary().bounds, (Box{-kHalf, 1 - kHalf, kHalf - 6, kHalf - 5}));
    EXPECT_EQ(file_of(write, *second), bytes);
  }
}

TEST(TreeFiles, MayHaveARootOfAnyLevelWhoseLifeIsInRange) {
  for (int top = 4; top <= 120; ++top) {
    const std::string quarter = nested_glider(top - 1, "{0} 0 0 0");
    EXPECT_EQ(cells_of(*opened(quarter + fmt::format("{} 0 0 0 {}", top, top - 3)).pattern),
              picture(kGlider, {0, 1}));
    const std::string far = quarter + fmt::format("{} {} 0 0 0", top, top - 3);
    if (top > 62) {
      EXPECT_TRUE(contains(refusal_of(far), "outside the range of coordinates")) << top;
    } else {
      const Coord half = Coord{1} << (top - 1);
      EXPECT_EQ(cells_of(*opened(far).pattern), picture(kGlider, {-half, 1 - half}));
    }
  }
}

TEST(TreeFiles, OfASmallPatternHoldTheSameCellsAsFromTiles) {
  Random random(3);
  for (int round = 0; round < 20; ++round) {
    TileMap map;
    map.set_generation(random());
    add_cells(map, random_cells(random, Box::at({pick(random, -300, 0), pick(random, -300, 0)}, 300, 300),
                                0.0002 * round));
    tiles::Tree tree;
    tree.assign(map);
    for (const driver::PatternWriter write : {write_macrocell, write_snapshot}) {
      const tiles::Pattern read = opened(file_of(write, tree)).pattern;
      EXPECT_EQ(cells_of(*read), cells_of(map));
      EXPECT_EQ(read->generation(), map.generation());
    }
  }
}

TEST(TreeFiles, OfALargePatternAreReadBackAsTrees) {
  Random random(4);
  TileMap map;
  map.set_rule(driver::parse_rule("B36/S23"));
  map.set_generation(random());
  for (int cell = 0; cell < 9'000; ++cell)
    map.set_cell({pick(random, -5'000, 5'000), pick(random, -9'000, 900)});
  tiles::Tree tree;
  tree.assign(map);
  EXPECT_EQ(version_of(file_of(write_snapshot, map)), 1);
  EXPECT_EQ(version_of(file_of(write_snapshot, tree)), 2);
  for (const driver::PatternWriter write : {write_macrocell, write_snapshot}) {
    const std::string bytes = file_of(write, tree, {"A name", "An author", {"one"}});
    const driver::PatternFile file = opened(bytes);
    EXPECT_TRUE(is_tree(file.pattern));
    EXPECT_EQ(cells_of(*file.pattern), cells_of(map));
    EXPECT_TRUE(file.pattern->rule() == map.rule());
    EXPECT_EQ(file.pattern->generation(), map.generation());
    EXPECT_EQ(file.info.name + file.info.author + file.info.comments.at(0), "A nameAn authorone");
    EXPECT_TRUE(file.warnings.empty());
    EXPECT_TRUE(contains(failure_of([&] { opened(bytes, 300'000); }), "more than the memory limit"));
  }
}

TEST(TreeFiles, ReopenWithinALimitThatTheirTilesWouldPass) {
  const std::string text = nested_glider(11, "{0} {0} {0} {0}");

  constexpr std::size_t kLimit = std::size_t{1} << 20;
  const std::string tight = file_of(write_snapshot, *opened(text, kLimit).pattern);
  EXPECT_EQ(version_of(tight), 2);
  EXPECT_EQ(opened(tight, kLimit).pattern->digest(), opened(text).pattern->digest());
}

std::string stored_tree() { return read_file(TILELIFE_SOURCE_DIR "/tests/data/version-2.tiles"); }

TEST(Snapshots, OfVersion2StayReadable) {
  const driver::PatternFile file = opened(stored_tree());
  EXPECT_EQ(file_of(write_macrocell, *file.pattern),
            "[M2] (tilelife)\n#R B36/S23\n#G 12345678901\n" + nested_glider(45, "{0} {0} 0 {0}").substr(5));
  EXPECT_EQ(file.info.name, "Gliders");
  EXPECT_EQ(file.info.comments, std::vector<std::string>{"Kept for good."});
  EXPECT_TRUE(file.is_snapshot);
}

TEST(Snapshots, OfVersion2AreRefusedWhereverTheyAreCutOrChanged) {
  const std::string whole = stored_tree();
  for (std::size_t at = 4; at < whole.size(); ++at) {
    EXPECT_TRUE(contains(refusal_of(whole.substr(0, at)), "cut short")) << at;
    std::string changed = whole;
    changed[at] ^= 0x10;
    EXPECT_TRUE(contains(refusal_of(changed), "the snapshot is")) << at;
  }
  EXPECT_TRUE(contains(refusal_of(whole + "x"), "more data after its end"));
}

// A snapshot of one cell, laid out as the manual says, with a check after each part.
std::string tree_snapshot(std::uint64_t root_level, std::uint64_t roots, std::uint32_t root_quarter) {
  const auto bytes = [](auto value) {
    return std::string(reinterpret_cast<const char*>(&value), sizeof value);
  };
  const std::string one = bytes(std::uint64_t{1});
  std::string file;
  std::uint32_t checksum = 0;
  for (const std::string& part :
       {"\x89TILES\r\n" + bytes(2), one + bytes(root_level) + bytes(4) + "Life" + std::string(12, '\0'), one,
        bytes(std::array<std::uint32_t, 32>{0, 0, 0, 1 << 2}), one, bytes(tiles::Quarters{0, 1, 0, 0}),
        bytes(roots), bytes(tiles::Quarters{0, 0, 0, root_quarter})}) {
    checksum = driver::checksum_of(part, checksum);
    file += part + bytes(checksum);
  }
  return file;
}

TEST(Snapshots, OfVersion2MustMakeATree) {
  EXPECT_EQ(cells_of(*opened(tree_snapshot(7, 1, 1)).pattern), (Cells{{34, 4}}));
  EXPECT_TRUE(contains(refusal_of(tree_snapshot(6, 1, 1)), "an impossible level"));
  EXPECT_TRUE(contains(refusal_of(tree_snapshot(64, 1, 1)), "an impossible level"));
  EXPECT_TRUE(contains(refusal_of(tree_snapshot(7, 0, 1)), "no single root"));
  EXPECT_TRUE(contains(refusal_of(tree_snapshot(7, 1, 2)), "a square that is not defined"));
}

}  // namespace
}  // namespace tilelife::test
