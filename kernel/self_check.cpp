#include "kernel/self_check.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <random>
#include <vector>

namespace tilelife::kernel {
namespace {

constexpr int kHalo = kStripRows;
constexpr int kWindowStrips = 3;
constexpr int kTargetEnd = kHalo + kStripRows;
constexpr Word kTargetColumns = 0x00ffffffffffff00;

using Rows = std::array<Word, std::size_t{kWindowStrips} * kStripRows>;

// Only the rows within `margin` of the target are worked out, and the outermost columns never.
Rows reference_step(const Rows& rows, const RuleTable& table, int margin) {
  Rows next{};
  for (int y = kHalo - margin; y < kTargetEnd + margin; ++y) {
    unsigned block = 0;
    for (int x = 0; x < kWordBits; ++x) {
      const auto cell = [&](int dy) { return static_cast<unsigned>(rows[y + dy] >> x) & 1U; };
      block = ((block << 1U) & 0b110'110'110U) | (cell(-1) << 6U) | (cell(0) << 3U) | cell(1);
      if (x >= 2) next[y] |= static_cast<Word>(table[block]) << (x - 1);
    }
  }
  return next;
}

// Two columns of words, and a window that straddles them.
struct Field {
  Rows west{};
  Rows east{};

  [[nodiscard]] Rows window(int shift) const {
    Rows rows;
    for (std::size_t y = 0; y < rows.size(); ++y)
      rows[y] = (west[y] >> shift) | (east[y] << (kWordBits - shift));
    return rows;
  }
};

template <class Value>
Word or_of_target(Value value) {
  Word sum = 0;
  for (int y = kHalo; y < kTargetEnd; ++y) sum |= value(y);
  return sum & kTargetColumns;
}

bool blocks_match(Word blocks, int lane, Word cells) {
  for (int block = 0; block < 8; ++block) {
    if (((blocks >> (8 * lane + block)) & 1) != static_cast<Word>(((cells >> (8 * block)) & 0xff) != 0))
      return false;
  }
  return true;
}

bool tallies_match(const LaneTallies& tallies, int lane, const Rows& rows) {
  Word population = 0;
  Word live_rows = 0;
  for (Word y = kHalo; y < kTargetEnd; ++y) {
    if ((rows[y] & kTargetColumns) == 0) continue;
    population += static_cast<Word>(std::popcount(rows[y] & kTargetColumns));
    live_rows |= Word{1} << (y - kHalo);
  }
  return tallies.population[lane] == population && tallies.rows[0][lane] == live_rows &&
         tallies.rows[1][lane] == 0 && tallies.columns[lane] == or_of_target([&](int y) { return rows[y]; });
}

bool lane_matches(const WindowBundle& bundle, int lane, const RuleTable& table, const Rows& earlier,
                  const Rows& start, const Rows& stored) {
  std::vector<Rows> history = {earlier, start};
  for (int generation = 0; generation < bundle.generations; ++generation) {
    history.push_back(reference_step(history.back(), table, bundle.generations - 1 - generation));
    if (!tallies_match(bundle.tallies[generation], lane, history.back())) return false;
  }
  const auto back = [&](std::size_t count, int y) { return history[history.size() - 1 - count][y]; };
  for (int y = kHalo; y < kTargetEnd; ++y) {
    if (stored[y] != ((back(0, y) & kTargetColumns) | (earlier[y] & ~kTargetColumns))) return false;
  }
  const Word changed =
      or_of_target([&](int y) { return (back(0, y) ^ back(2, y)) | (back(1, y) ^ start[y]); });
  const Word live = or_of_target([&](int y) { return back(0, y); });
  const Word west = ~Word{0} >> bundle.lanes[lane].shift;
  const LaneFindings& found = bundle.findings;
  return blocks_match(bundle.changed[0], lane, changed) &&
         found.changed_strips[lane] == (changed != 0 ? 1 : 0) &&
         found.west_live_strips[lane] == ((live & west) != 0 ? 1 : 0) &&
         found.east_live_strips[lane] == ((live & ~west) != 0 ? 1 : 0);
}

bool tile_tally_matches(const Kernel& kernel) {
  std::array<Word, kWordBits> rows{};
  std::array<Word, kTileStrips> columns{};
  TileTally expected{};
  for (unsigned y = 1; y < rows.size(); y += 3) {
    rows[y] = Word{y} << (y - 1) / 2;
    columns[y / kStripRows] = ~(Word{0x25} << y / kStripRows * 4);
    const Word counted = rows[y] & columns[y / kStripRows];
    expected.columns |= counted;
    expected.rows |= static_cast<Word>(counted != 0) << y;
    expected.population += std::popcount(counted);
  }
  const TileTally tally = kernel.tally_tile(rows.data(), columns.data());
  return tally.columns == expected.columns && tally.rows == expected.rows &&
         tally.population == expected.population;
}

// A diagram small enough to write down: where the count is odd, copy the northern neighbour.
bool general_logic_matches(const Kernel& kernel) {
  RuleTable table;
  for (unsigned block = 0; block < kNeighbourhoods; ++block) {
    table[block] = std::popcount(block & ~kCentreBit) % 2 == 1 && (block & neighbour_bit(0, -1)) != 0;
  }
  Program program{};
  program.logic = Logic::kGeneral;
  program.reads_features = true;
  program.level_count = 2;
  program.levels[0] = {1, 1};
  program.levels[1] = {kNeighbourhoodCells, 1};
  program.gates[0] = {kZeroSlot, kOneSlot};
  program.gates[1] = {kZeroSlot, kFirstGateSlot};
  program.result_slot = kFirstGateSlot + 1;
  return matches_reference(kernel, table, program, 1, 3);
}

}  // namespace

bool matches_reference(const Kernel& kernel, const RuleTable& table, const Program& program, int generations,
                       std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Field> sources(kernel.lanes);
  std::vector<Field> sinks(kernel.lanes);
  const auto bundle = std::make_unique<WindowBundle>();
  bundle->programs[0] = bundle->programs[1] = &program;
  bundle->generations = generations;
  bundle->strips = 1;
  bundle->tallied = true;
  for (int i = 0; i < kernel.lanes; ++i) {
    for (Rows* rows : {&sources[i].west, &sources[i].east, &sinks[i].west, &sinks[i].east}) {
      std::ranges::generate(*rows, [&] {
        const Word half_full = random();
        return half_full & random();
      });
    }
    WindowLane& lane = bundle->lanes[i];
    lane.shift = 8 * (1 + i % 7);
    lane.target = {kTargetColumns, kHalo, kTargetEnd};
    lane.strips = 1;
    lane.sources[0] = {sources[i].west.data(), sources[i].east.data()};
    lane.earlier[0] = {sinks[i].west.data(), sinks[i].east.data()};
    lane.sinks[0] = {sinks[i].west.data(), sinks[i].east.data()};
  }
  const std::vector<Field> earlier = sinks;
  kernel.step(*bundle);
  kernel.store(*bundle);
  for (int i = 0; i < kernel.lanes; ++i) {
    const int shift = bundle->lanes[i].shift;
    if (!lane_matches(*bundle, i, table, earlier[i].window(shift), sources[i].window(shift),
                      sinks[i].window(shift))) {
      return false;
    }
  }
  return true;
}

bool passes_self_check(const Kernel& kernel) {
  const RuleTable anneal = totalistic_table(0b111010000, 0b111101000);
  return matches_reference(kernel, conway_table(), compile(conway_table()), 3, 1) &&
         matches_reference(kernel, anneal, compile(anneal), 1, 2) && general_logic_matches(kernel) &&
         tile_tally_matches(kernel);
}

}  // namespace tilelife::kernel
