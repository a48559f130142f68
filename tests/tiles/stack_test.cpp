// Stacks of boards, against the reference stepping each alone.
#include <gtest/gtest.h>

#include <map>

#include "tests/support/array_kernel.hpp"
#include "tests/support/dense_life.hpp"
#include "tests/support/rules.hpp"
#include "tiles/stacks/stack_cycles.hpp"

namespace tilelife::test {
namespace {

using tiles::BoardStack;

// A stack of random boards, with the reference for some of them.
struct WatchedStack {
  WatchedStack(const tiles::Rule& rule, int count, const kernel::Kernel* kernel, int most_watched)
      : stack(rule, count, {kernel}) {
    const Box box = rule.topology().box();
    Random random(count + box.width());
    for (int board = 0; board < count; ++board) {
      for (Coord left = box.width() * box.height(), i = 0; left > 0; left -= tiles::kTileSide, ++i)
        stack.word(board, i) = random() & tiles::bit_range(0, left - 1);
    }
    for (int i = 0; i < most_watched; ++i) {
      const auto board = static_cast<int>(i == 0 ? count - 1 : pick(random, 0, count - 1));
      add_cells(references.try_emplace(board, rule, box).first->second, cells_of(*stack.pattern(board)));
    }
  }

  static Cells cells_in(const DenseLife& reference) {
    Cells cells;
    for (Coord y = 0; y <= reference.room().bottom; ++y) {
      for (Coord x = 0; x <= reference.room().right; ++x) {
        if (reference.cell({x, y})) cells.insert({x, y});
      }
    }
    return cells;
  }

  void advance(Generation generations) {
    stack.advance(generations);
    for (auto& [board, reference] : references) {
      for (Generation done = 0; done < generations; ++done) reference.step();
      const Cells cells = cells_in(reference);
      ASSERT_EQ(cells_of(*stack.pattern(board)), cells) << "board " << board;
      ASSERT_EQ(stack.summary(board), reference_summary(cells));
      ASSERT_EQ(stack.digest(board), reference_digest(cells));
    }
  }

  BoardStack stack;
  std::map<int, DenseLife> references;
};

TEST(Stack, MatchesTheReferenceAtAnySizeCountAndRule) {
  Random random(1);
  const kernel::RuleTable tables[] = {kernel::conway_table(), random_totalistic_table(random).set(0),
                                      random_isotropic_table(random), random_table(random).set(0),
                                      kernel::totalistic_table(0b1001000, 0b1100)};
  const tiles::Size sizes[] = {{1, 1}, {1, 5},  {6, 1},  {2, 2},   {7, 9},
                               {8, 8}, {63, 2}, {64, 3}, {129, 4}, {3, 66}};
  for (const kernel::Kernel* kernel : kernels_under_test()) {
    const int capacity = BoardStack::capacity({kernel});
    const int counts[] = {1, 2, 63, capacity - 1, capacity};
    for (const auto [width, height] : sizes) {
      for (const bool wraps : {false, true}) {
        const Coord table = pick(random, 0, std::size(tables) - 1);
        const int count = counts[pick(random, 0, std::size(counts) - 1)];
        SCOPED_TRACE(testing::Message() << kernel->name << ", " << count << " of " << width << "x" << height
                                        << ", wraps " << wraps << ", table " << table);
        WatchedStack run({tables[table], {width, height, wraps, true}}, count, kernel, 3);
        for (const Generation generations : {0, 1, 2, 25}) run.advance(generations);
      }
    }
  }
}

TEST(Stack, HandsTheLastBoardsAwakeToAnEngine) {
  WatchedStack run({kernel::conway_table(), {24, 22, true, true}}, 6, nullptr, 12);
  run.advance(1501);
  // Lanes would never finish this.
  WatchedStack walled({kernel::conway_table(), {6, 5, false, true}}, 9, nullptr, 12);
  walled.stack.advance(Generation{1} << 60);
  for (auto& [board, reference] : walled.references) {
    while (reference.generation() < 200) reference.step();
    EXPECT_EQ(cells_of(*walled.stack.pattern(board)), WatchedStack::cells_in(reference));
  }
}

// Returns the period that it should have found.
Generation expect_cycle(const tiles::BoardCycle& found, const Cells& cells, DenseLife& reference,
                        Generation limit) {
  std::map<Cells, Generation> seen;
  while (reference.generation() <= 2 * limit &&
         seen.try_emplace(WatchedStack::cells_in(reference), reference.generation()).second)
    reference.step();
  const auto first = seen.find(WatchedStack::cells_in(reference));
  const bool is_within =
      first != seen.end() && first->second <= limit && reference.generation() - first->second <= limit;
  EXPECT_EQ(found.period, is_within ? reference.generation() - first->second : 0);
  if (!is_within) return 0;
  EXPECT_EQ(found.settled_at, first->second);
  EXPECT_EQ(cells, first->first);
  return found.period;
}

TEST(Stack, FindsWhereEachCycleBeginsAndItsLeastPeriod) {
  const kernel::RuleTable tables[] = {kernel::conway_table(), kernel::totalistic_table(0b11000, 0b11000),
                                      kernel::totalistic_table(0b1001, 0b1100)};
  std::set<Generation> periods;
  for (const kernel::Kernel* kernel : kernels_under_test()) {
    for (const kernel::RuleTable& table : tables) {
      for (const Generation limit : {1, 20, 150}) {
        SCOPED_TRACE(testing::Message() << kernel->name << ", limit " << limit);
        WatchedStack run({table, {5, 6, limit != 20, true}}, BoardStack::capacity({kernel}), kernel, 12);
        const auto cycles = find_cycles(run.stack, limit, limit);
        for (auto& [board, reference] : run.references)
          periods.insert(
              expect_cycle(cycles[board].value(), cells_of(*run.stack.pattern(board)), reference, limit));
      }
    }
  }
  EXPECT_TRUE(periods.contains(0));
  EXPECT_GT(*periods.rbegin(), 16U);
}

}  // namespace
}  // namespace tilelife::test
