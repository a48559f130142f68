#include <gtest/gtest.h>

#include <set>

#include "kernel/sweeps.hpp"
#include "tests/support/rules.hpp"

namespace tilelife::test {
namespace {

using kernel::Program;
using kernel::RuleTable;
using kernel::Word;

// Sweeps work on two rows at once, so this tries all that four rows of three cells can hold.
void expect_right_for_every_input(const RuleTable& table, const Program& program) {
  constexpr unsigned kInputs = 4'096;
  constexpr unsigned kAtOnce = 16;
  for (unsigned first = 0; first < kInputs; first += kAtOnce) {
    std::array<Word, 4 + kernel::kSites> rows{};
    for (unsigned i = 0; i < kAtOnce; ++i) {
      for (unsigned cell = 0; cell < 12; ++cell)
        rows[cell / 3] |= Word{(first + i) >> (11 - cell) & 1U} << (4 * i + cell % 3);
    }
    std::array<Word, 2> next{};
    kernel::sweep_words<1>(program, &rows[1], next.data(), 2);
    for (unsigned i = 0; i < kAtOnce; ++i) {
      ASSERT_EQ((next[0] >> (4 * i + 1) & 1) != 0, table[(first + i) / 8]) << first + i << " under " << table;
      ASSERT_EQ((next[1] >> (4 * i + 1) & 1) != 0, table[(first + i) % 512])
          << first + i << " under " << table;
    }
  }
}

TEST(Logic, CountingIsRightForEveryInput) {
  std::vector<RuleTable> tables = {kernel::conway_table(), kernel::totalistic_table(0b1001000, 0b1100),
                                   kernel::totalistic_table(0b111001000, 0b111011000)};
  for (unsigned counts = 0; counts < 512; ++counts) {
    tables.push_back(kernel::totalistic_table(counts, counts * 77 % 512));
    // These have no end terms.
    tables.push_back(kernel::totalistic_table(counts & 0b11111100, counts * 77 & 0b1111110));
  }
  for (const RuleTable& table : tables) expect_right_for_every_input(table, kernel::compile(table));
}

TEST(Logic, StepsAreRightForEveryInput) {
  std::mt19937_64 random(3);
  std::set<int> operations;
  for (int round = 0; round < 8; ++round) {
    const RuleTable sparse = random_table(random) & random_table(random) & random_table(random);
    for (const RuleTable& table : {random_table(random), sparse, ~sparse, random_isotropic_table(random)}) {
      const Program program = kernel::compile(table);
      expect_right_for_every_input(table, program);
      for (const kernel::Step* step = program.steps; step->operation != kernel::kEnd; ++step)
        operations.insert(step->operation);
    }
  }
  EXPECT_EQ(operations.size(), kernel::kEnd);
}

// A rule that had to read the cells instead would be several times slower.
TEST(Logic, FeaturesTellEveryHenselLetterApart) {
  std::set<unsigned> turns;
  for (unsigned letter = 0; letter < kernel::kNeighbourhoods; ++letter) {
    if (least_image(letter) != letter || (letter & kernel::kCentreBit) != 0) continue;
    RuleTable table;
    for (unsigned block = 0; block < kernel::kNeighbourhoods; ++block)
      table[block] = least_image(block) == letter;
    const Program program = kernel::compile(table);
    EXPECT_TRUE(program.logic != kernel::Logic::kGeneral || program.reads_features) << letter;
    expect_right_for_every_input(table, program);
    turns.insert(program.turns);
  }
  for (const unsigned alone : {0U, 1U, 2U, 4U}) EXPECT_TRUE(turns.contains(alone)) << alone;
}

}  // namespace
}  // namespace tilelife::test
