#include <gtest/gtest.h>

#include "kernel/self_check.hpp"
#include "tests/support/array_kernel.hpp"
#include "tests/support/reference_life.hpp"
#include "tests/support/rules.hpp"

namespace tilelife::test {
namespace {

Cells cells_in_arena(const kernel::ArenaPlane& plane) {
  Cells cells;
  for (Coord band = 0; band < kernel::kArenaBands; ++band) {
    for (Coord y = 0; y < kernel::kArenaRows; ++y) {
      tiles::for_each_bit(
          (plane.words[band * kernel::kBandStride + y] & kernel::kBandCells) >> kernel::kArenaHalo,
          [&](int x) {
            cells.insert({band * kernel::kBandWidth + x, y});
          });
    }
  }
  return cells;
}

std::unique_ptr<kernel::Arena> arena_holding(const Cells& cells) {
  auto arena = std::make_unique<kernel::Arena>();
  for (const auto [x, y] : cells) {
    arena->planes[0].words[x / kernel::kBandWidth * kernel::kBandStride + y] |=
        kernel::Word{1} << (x % kernel::kBandWidth + kernel::kArenaHalo);
    for (const int dx : {-kernel::kArenaHalo, kernel::kArenaHalo}) {
      for (const int dy : {-kernel::kArenaHalo, kernel::kArenaHalo})
        arena->awake.bands[(x + dx) / kernel::kBandWidth] |= kernel::Word{1} << (y + dy) / kernel::kStripRows;
    }
  }
  return arena;
}

// The patches lie across the borders of bands, and parts of them fall asleep and are woken again.
TEST(ArenaKernel, MatchesTheReferenceInBothPlanes) {
  Random random(7);
  kernel::RuleTable any_table = random_table(random);
  any_table[0] = false;
  const std::pair<kernel::RuleTable, int> trials[] = {
      {kernel::conway_table(), 60},
      {kernel::totalistic_table(0b1001000, 0b1100), 30},
      {kernel::totalistic_table(0b111001000, 0b111011000), 10},
      {kernel::totalistic_table(0b100, 0), 4},  // which spreads at the speed of light
      {any_table, 4}};
  for (const auto& [table, passes] : trials) {
    const kernel::Program program = kernel::compile(table);
    std::vector<Cells> history = {united(random_cells(random, Box::at({272, 240}, 16, 16), 0.5),
                                         random_cells(random, Box::at({326, 205}, 8, 30), 0.4))};
    const auto generations_in = [](int pass) { return pass % 3 == 2 ? 2 : 4; };
    while (std::ssize(history) <= 4L * passes) history.push_back(reference_step(history.back(), table));
    for (const kernel::Kernel* kernel : kernels_under_test()) {
      const auto arena = arena_holding(history[0]);
      for (int pass = 0, age = 0; pass < passes; ++pass) {
        kernel->step_arena(*arena, program, 1, generations_in(pass));
        age += generations_in(pass);
        ASSERT_EQ(cells_in_arena(arena->planes[0]), history[age]) << kernel->name << " at " << age;
        ASSERT_EQ(cells_in_arena(arena->planes[1]), history[age - 1]) << kernel->name << " at " << age;
      }
    }
  }
}

TEST(ArenaKernel, LetsPeriodTwoSleep) {
  for (const kernel::Kernel* kernel : kernels_under_test()) {
    const auto arena = arena_holding({{279, 248}, {280, 248}, {281, 248}});
    kernel->step_arena(*arena, kernel::compile(kernel::conway_table()), 1, 4);
    EXPECT_EQ(std::ranges::count(arena->awake.bands, 0), kernel::kArenaBands) << kernel->name;
  }
}

template <kernel::Logic kFaulty>
bool passes_with_a_wrong_cell() {
  kernel::Kernel faulty = kernel::kScalarKernel;
  faulty.step_arena = [](kernel::Arena& arena, const kernel::Program& program, int passes, int generations) {
    kernel::kScalarKernel.step_arena(arena, program, passes, generations);
    if (program.logic == kFaulty)
      arena.planes[0].words[2 * kernel::kBandStride + 20] ^= kernel::Word{1} << kernel::kArenaHalo;
  };
  return kernel::passes_self_check(faulty);
}

TEST(ArenaKernel, IsRefusedIfItGetsOneCellWrong) {
  EXPECT_FALSE(passes_with_a_wrong_cell<kernel::Logic::kConway>());
  EXPECT_FALSE(passes_with_a_wrong_cell<kernel::Logic::kHighLife>());
  EXPECT_FALSE(passes_with_a_wrong_cell<kernel::Logic::kGeneral>());
}

}  // namespace
}  // namespace tilelife::test
