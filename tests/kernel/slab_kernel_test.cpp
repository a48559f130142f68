// Each kernel's slabs against a stand-in that works cell by cell.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <deque>

#include "kernel/self_check.hpp"
#include "tests/support/array_kernel.hpp"
#include "tests/support/rules.hpp"
#include "tiles/model/geometry.hpp"

namespace tilelife::test {
namespace {

using kernel::kMaxLanes;
using kernel::kSlabColumns;
using kernel::SlabBundle;
using kernel::Trial;
using kernel::Word;

// One lane of a bundle. Rows count from the slab's first, and columns of tiles likewise.
class PlainSlab {
 public:
  PlainSlab(SlabBundle& bundle, int lane) : bundle_(bundle), lane_(lane), height_(bundle.tile_rows * 64) {}

  void run(const kernel::RuleTable& even, const kernel::RuleTable& odd) {
    const kernel::SlabLane& tiles = bundle_.lanes[lane_];
    std::vector<Field> history(2);
    for_each_word(0,
                  [&](int column, int y) { history[0].at(column, y) = tiles.sinks[y >> 6][column][y & 63]; });
    for_each_word(kernel::kMaxHalo, [&](int column, int y) {
      history[1].at(column, y) = tiles.sources[(y >> 6) + 1][column + 1][y & 63];
    });
    for (int step = 0; step < bundle_.generations; ++step) {
      history.push_back(stepped(history.back(), step % 2 == 0 ? even : odd));
      if (bundle_.tallied) tally(history.back(), bundle_.tallies[step]);
    }
    for (int strip = 0; strip < height_ / 8; ++strip)
      bundle_.changed[strip][lane_] = bundle_.live_tiles[strip / 8][lane_] = 0;
    for_each_word(0, [&](int column, int y) {
      const auto back = [&](int count) {
        return history.end()[-1 - count].at(column, y) & on_grid(column, y);
      };
      const Word changed = (back(0) ^ back(2)) | (back(1) ^ back(bundle_.generations));
      bundle_.changed[y / 8][lane_] |= tiles::occupied_eighths(changed) << 8 * (column & 7);
      bundle_.live_tiles[y / 64][lane_] |= back(0) != 0 ? tiles::bit_range(column, column) : 0;
      tiles.sinks[y >> 6][column][y & 63] = back(0);
    });
  }

 private:
  // With a blank ring outside the neighbouring tiles.
  struct Field {
    std::vector<std::array<Word, kSlabColumns + 4>> rows{std::size_t{64} * (kernel::kMaxSlabTileRows + 2)};

    Word& at(int column, int y) { return rows[y + 64][column + 2]; }
  };

  template <class Visit>
  void for_each_word(int halo, const Visit& visit) const {
    const int beside = halo > 0 ? 1 : 0;
    for (int y = -halo; y < height_ + halo; ++y) {
      for (int column = -beside; column < kSlabColumns + beside; ++column) visit(column, y);
    }
  }

  [[nodiscard]] bool is_above(int y, const kernel::LaneWords& row) const {
    return y < static_cast<std::int64_t>(row[lane_]);
  }
  [[nodiscard]] Word on_grid(int column, int y) const {
    if (!bundle_.clipped) return ~Word{0};
    const bool inside = !is_above(y, bundle_.first_grid_row) && is_above(y, bundle_.end_grid_row);
    return inside ? bundle_.grid_columns[column + 1][lane_] : 0;
  }

  Field stepped(Field& from, const kernel::RuleTable& table) const {
    Field next;
    for_each_word(kernel::kMaxHalo, [&](int column, int y) {
      Word word = 0;
      unsigned block = 0;
      for (int x = -1; x <= 64; ++x) {
        const auto cell = [&](int dy) {
          return static_cast<unsigned>(from.at(column + (x >> 6), y + dy) >> (x & 63)) & 1U;
        };
        block = ((block << 1U) & 0b110'110'110U) | (cell(-1) << 6U) | (cell(0) << 3U) | cell(1);
        if (x > 0) word |= static_cast<Word>(table[block]) << (x - 1);
      }
      next.at(column, y) = bundle_.walled ? word & on_grid(column, y) : word;
    });
    return next;
  }

  void tally(Field& field, kernel::SlabTallies& tallies) const {
    for_each_word(0, [&](int column, int y) {
      const Word word = field.at(column, y) & on_grid(column, y);
      if (word == 0 || is_above(y, bundle_.first_grid_row) || !is_above(y, bundle_.end_tallied_row)) return;
      tallies.population[lane_] += std::popcount(word);
      tallies.columns[column][lane_] |= word;
      if (tallies.first_row[lane_] == 0) tallies.first_row[lane_] = y + 1;
      tallies.last_row[lane_] = y + 1;
      const Word key = tiles::mix(tiles::mix(bundle_.tile_x[lane_] + column) ^ (bundle_.top[lane_] + y));
      if (bundle_.digested) tallies.digest[lane_] += tiles::mix(key ^ word);
    });
  }

  SlabBundle& bundle_;
  int lane_;
  int height_;
};

kernel::SlabHashes plain_slab_hashes(std::span<const Trial> trials) {
  static const Trial* next_trial;
  next_trial = trials.data();
  const kernel::Kernel plain = {.lanes = kMaxLanes, .step_slabs = [](SlabBundle& bundle) {
                                  const kernel::RuleTable& table = next_trial++->table;
                                  for (int lane = 0; lane < kMaxLanes; ++lane)
                                    PlainSlab(bundle, lane).run(table, table);
                                }};
  return kernel::slab_hashes(plain, trials);
}

TEST(SelfCheck, KnowsTheAnswersThatAPlainCountGives) {
  const std::vector<Trial> trials = kernel::self_check_trials();
  const kernel::SlabHashes expected = plain_slab_hashes(trials);
  const kernel::Kernel& widest = *kernels_under_test().back();
  ASSERT_EQ(widest.lanes, kMaxLanes);
  EXPECT_EQ(kernel::slab_hashes(widest, trials), expected);
  EXPECT_TRUE(kernel::passes_self_check(widest)) << fmt::format("{:#018x}", fmt::join(expected, ", "));
}

// All that a bundle points to. Copies of one seed hold the same cells.
struct SlabSetting {
  struct alignas(64) Tile {
    std::array<Word, 64> rows{};

    friend bool operator==(const Tile&, const Tile&) = default;
  };

  SlabSetting(std::uint64_t seed, int generations, const std::array<Trial, 2>& rules) {
    std::mt19937_64 random(seed);
    const int heights[] = {1, 2, 3, 1, kernel::kMaxSlabTileRows};
    bundle->programs[0] = &rules[0].program;
    bundle->programs[1] = &rules[1].program;
    bundle->generations = generations;
    bundle->tile_rows = heights[seed % std::size(heights)];
    bundle->clipped = seed % 3 != 0;
    bundle->walled = seed % 3 != 1;
    bundle->tallied = seed % 7 != 0;
    bundle->digested = bundle->tallied && seed % 7 % 2 == 1;
    // The kernel may not count on finding its rows blank.
    for (Tile& tile : scratch) tile.rows.fill(random());
    bundle->scratch = scratch.data();
    for (int lane = 0; lane < kMaxLanes; ++lane) fill_lane(lane, random);
  }

  void fill_lane(int lane, std::mt19937_64& random) {
    const auto new_tile = [&](std::deque<Tile>& tiles) {
      Tile& tile = tiles.emplace_back();
      const Word first = random() % 3 == 0 ? 0 : random() % 96;
      for (Word y = first; y < std::min<Word>(64, 64 - first % 2 * 40); ++y) tile.rows[y] = random();
      return tile.rows.data();
    };
    for (auto& row : bundle->lanes[lane].sources)
      std::ranges::generate(row, [&] { return new_tile(sources); });
    for (auto& row : bundle->lanes[lane].sinks)
      std::ranges::generate(row, [&] { return new_tile(sinks[lane]); });
    const auto near = [&](int edge) { return edge + static_cast<int>(random() % 100) - 50; };
    const int left = near(0);
    const int right = near(lane % 2 == 0 ? 512 : 200);
    for (int column = -1; column <= kSlabColumns; ++column)
      bundle->grid_columns[column + 1][lane] = tiles::bit_range(left - 64 * column, right - 64 * column);
    const int end = near(64 * bundle->tile_rows);
    bundle->first_grid_row[lane] = near(0);
    bundle->end_grid_row[lane] = end;
    bundle->end_tallied_row[lane] = lane % 3 == 0 ? std::min(end, 64) : end;
    bundle->tile_x[lane] = random();
    bundle->top[lane] = random();
  }

  [[nodiscard]] std::vector<Word> findings(int lane) const {
    std::vector<Word> words;
    for (int strip = 0; strip < 8 * bundle->tile_rows; ++strip)
      words.insert(words.end(), {bundle->changed[strip][lane], bundle->live_tiles[strip / 8][lane]});
    for (const kernel::SlabTallies& tallies : bundle->tallies) {
      words.insert(words.end(), {tallies.population[lane], tallies.digest[lane], tallies.first_row[lane],
                                 tallies.last_row[lane]});
      for (const kernel::LaneWords& column : tallies.columns) words.push_back(column[lane]);
    }
    return words;
  }

  std::unique_ptr<SlabBundle> bundle = std::make_unique<SlabBundle>();
  std::vector<Tile> scratch{kernel::slab_scratch_bytes(kMaxLanes) / sizeof(Tile) + 1};
  std::deque<Tile> sources;
  std::array<std::deque<Tile>, kMaxLanes> sinks;
};

// The cycles of the heights, flags, lengths and rules share no factor, so that they meet in many ways.
TEST(Kernels, StepSlabsOfEachHeightAndLengthUnderEachLogic) {
  std::mt19937_64 random(3);
  std::vector<Trial> rules = kernel::self_check_trials();
  for (int i = 0; i < 2; ++i) {
    for (kernel::RuleTable table :
         {random_totalistic_table(random), random_isotropic_table(random), random_table(random)})
      rules.push_back({table.reset(0), kernel::compile(table.reset(0)), 0});
  }
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const std::array pair = {rules[seed % rules.size()], rules[seed * 2 % rules.size()]};
    const int generations = static_cast<int>(seed % 8 * 2 + 1);
    SlabSetting expected(seed, generations, pair);
    for (int lane = 0; lane < kMaxLanes; ++lane)
      PlainSlab(*expected.bundle, lane).run(pair[0].table, pair[1].table);
    for (const kernel::Kernel* kernel : kernels_under_test()) {
      SlabSetting found(seed, generations, pair);
      kernel->step_slabs(*found.bundle);
      for (int lane = 0; lane < kernel->lanes; ++lane) {
        SCOPED_TRACE(testing::Message() << kernel->name << ", seed " << seed << ", lane " << lane);
        ASSERT_TRUE(found.sinks[lane] == expected.sinks[lane]);
        ASSERT_EQ(found.findings(lane), expected.findings(lane));
      }
    }
  }
}

}  // namespace
}  // namespace tilelife::test
