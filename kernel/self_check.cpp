#include "kernel/self_check.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <vector>

#include "kernel/features.hpp"
#include "kernel/operations.hpp"

namespace tilelife::kernel {
namespace {

// Serves both as a hash and as a source of noise.
Word stir(Word hash, Word word) { return std::rotl((hash ^ word) * 0x9e3779b97f4a7c15, 29); }

// Enough for a window with a target of one strip, or for a leaf with a margin.
using Rows = std::array<Word, kLeafSide + kStripRows>;

// Only the cells within `margin` of the target are worked out.
Rows reference_step(const Rows& rows, const RuleTable& table, const Area& target, int margin) {
  const int first = std::countr_zero(target.columns) - margin;
  Rows next{};
  for (int y = target.first_row - margin; y < target.end_row + margin; ++y) {
    unsigned neighbourhood = 0;
    Word word = 0;
    for (int x = first - 1; x <= kWordBits - first; ++x) {
      const auto cell = [&](int dy) { return static_cast<unsigned>(rows[y + dy] >> x) & 1U; };
      neighbourhood = ((neighbourhood << 1U) & 0b110'110'110U) | (cell(-1) << 6U) | (cell(0) << 3U) | cell(1);
      word = word >> 1 | static_cast<Word>(table[neighbourhood]) << (kWordBits - 1);
    }
    next[y] = word >> first;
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
Word or_over(const Area& target, Value value) {
  Word sum = 0;
  for (int y = target.first_row; y < target.end_row; ++y) sum |= value(y);
  return sum & target.columns;
}

bool blocks_match(Word blocks, int lane, Word cells) {
  for (int block = 0; block < 8; ++block) {
    if (((blocks >> (8 * lane + block)) & 1) != static_cast<Word>(((cells >> (8 * block)) & 0xff) != 0))
      return false;
  }
  return true;
}

bool tallies_match(const LaneTallies& tallies, int lane, const Area& target, const Rows& rows) {
  Word population = 0;
  Word live_rows = 0;
  for (int y = target.first_row; y < target.end_row; ++y) {
    if ((rows[y] & target.columns) == 0) continue;
    population += static_cast<Word>(std::popcount(rows[y] & target.columns));
    live_rows |= Word{1} << (y - target.first_row);
  }
  return tallies.population[lane] == population && tallies.rows[0][lane] == live_rows &&
         tallies.rows[1][lane] == 0 &&
         tallies.columns[lane] == or_over(target, [&](int y) { return rows[y]; });
}

bool lane_matches(const WindowBundle& bundle, int lane, const RuleTable& table, const Rows& earlier,
                  const Rows& start, const Rows& stored) {
  const Area& target = bundle.lanes[lane].target;
  std::vector<Rows> history = {earlier, start};
  for (int generation = 0; generation < bundle.generations; ++generation) {
    history.push_back(reference_step(history.back(), table, target, bundle.generations - 1 - generation));
    if (!tallies_match(bundle.tallies[generation], lane, target, history.back())) return false;
  }
  const auto back = [&](std::size_t count, int y) { return history[history.size() - 1 - count][y]; };
  for (int y = target.first_row; y < target.end_row; ++y) {
    if (stored[y] != ((back(0, y) & target.columns) | (earlier[y] & ~target.columns))) return false;
  }
  const Word changed =
      or_over(target, [&](int y) { return (back(0, y) ^ back(2, y)) | (back(1, y) ^ start[y]); });
  const Word live = or_over(target, [&](int y) { return back(0, y); });
  const Word west = ~Word{0} >> bundle.lanes[lane].shift;
  const LaneFindings& found = bundle.findings;
  return blocks_match(bundle.changed[0], lane, changed) &&
         found.changed_strips[lane] == (changed != 0 ? 1 : 0) &&
         found.west_live_strips[lane] == ((live & west) != 0 ? 1 : 0) &&
         found.east_live_strips[lane] == ((live & ~west) != 0 ? 1 : 0);
}

bool windows_match(const Kernel& kernel, const Trial& trial, Word seed, WindowBundle& bundle) {
  const auto& [table, program, generations] = trial;
  auto random = [&seed] { return seed = stir(seed, 0x5bd1e995); };
  std::vector<Field> sources(kernel.lanes);
  std::vector<Field> sinks(kernel.lanes);
  bundle.programs[0] = bundle.programs[1] = &program;
  bundle.generations = generations;
  bundle.strips = 1;
  bundle.tallied = true;
  for (int i = 0; i < kernel.lanes; ++i) {
    for (Rows* rows : {&sources[i].west, &sources[i].east, &sinks[i].west, &sinks[i].east}) {
      std::ranges::generate(*rows, [&] {
        const Word half_full = random();
        return half_full & random();
      });
    }
    WindowLane& lane = bundle.lanes[i];
    lane.shift = 8 * (1 + i % 7);
    lane.target = {~Word{0} >> 2 * kHalo << kHalo, kHalo, kHalo + kStripRows};
    lane.strips = 1;
    lane.sources[0] = {sources[i].west.data(), sources[i].east.data()};
    lane.earlier[0] = {sinks[i].west.data(), sinks[i].east.data()};
    lane.sinks[0] = {sinks[i].west.data(), sinks[i].east.data()};
  }
  const std::vector<Field> earlier = sinks;
  kernel.step(bundle);
  kernel.store(bundle);
  for (int i = 0; i < kernel.lanes; ++i) {
    const int shift = bundle.lanes[i].shift;
    if (!lane_matches(bundle, i, table, earlier[i].window(shift), sources[i].window(shift),
                      sinks[i].window(shift))) {
      return false;
    }
  }
  return true;
}

// One generation, as the sweeps are those of windows. Each lane has the same leaves in another order.
bool leaves_match(const Kernel& kernel, const Trial& trial) {
  Word leaves[kMaxLanes][kLeafWords];
  Word middles[kMaxLanes][kLeafWords];
  LeafBundle bundle = {{&trial.program, &trial.program}, 1};
  for (Word lane = 0, noise = 0; lane < kMaxLanes; ++lane) {
    for (Word& word : leaves[lane]) word = noise = stir(noise, 1);
    for (Word i = 0; i < 4; ++i) bundle.quarters[lane][i] = leaves[(lane + i) % kMaxLanes];
    bundle.middles[lane] = middles[lane];
  }
  kernel.step_leaves(bundle);
  const auto row_in = [](const Word* leaf, int y) { return leaf[y / 2] >> y % 2 * kLeafSide & 0xffffffff; };
  constexpr int kMargin = kLeafSide / 2;
  for (int lane = 0; lane < kernel.lanes; ++lane) {
    Rows rows{};
    for (int y = 0; y < kLeafSide + 2; ++y) {
      const Word* const* pair = bundle.quarters[lane] + (y + kMargin - 1 < kLeafSide ? 0 : 2);
      const int row = (y + kMargin - 1) % kLeafSide;
      rows[y] = row_in(pair[0], row) | row_in(pair[1], row) << kLeafSide;
    }
    rows = reference_step(rows, trial.table, {Word{0xffffffff} << kMargin, 1, kLeafSide + 1}, 0);
    for (int y = 0; y < kLeafSide; ++y) {
      if (row_in(middles[lane], y) != (rows[y + 1] >> kMargin & 0xffffffff)) return false;
    }
  }
  return true;
}

// Two passes over a patch that straddles two bands. Only the corner of the arena that they reach is filled
// in.
bool arena_matches(const Kernel& kernel, const Trial& trial) {
  const std::unique_ptr<Arena> arena(new Arena);
  arena->awake = arena->used = {{0, 0b1110, 0b1110}};
  Word* const words = arena->planes[0].words;
  Rows rows{};
  for (int y = 16; y < 24; ++y) rows[y] = stir(rows[y - 1], y) & Word{0xffff} << 24;
  for (int y = 0; y < std::ssize(rows); ++y) {
    for (int band = 0; band < 4; ++band)
      words[band * kBandStride + y] = arena->planes[1].words[band * kBandStride + y] = 0;
    words[kBandStride + y] = rows[y] << (32 - kArenaHalo) & kBandCells;
    words[2 * kBandStride + y] = rows[y] >> 32 << kArenaHalo;
  }
  kernel.step_arena(*arena, trial.program, 1, 4);
  kernel.step_arena(*arena, trial.program, 1, 2);
  for (int reach = 1; reach <= 6; ++reach)
    rows = reference_step(rows, trial.table, {Word{0xffff} << 24, 16, 24}, reach);
  for (int y = 0; y < std::ssize(rows); ++y) {
    const Word west = (words[kBandStride + y] & kBandCells) >> (32 - kArenaHalo);
    if ((west | words[2 * kBandStride + y] >> kArenaHalo << 32) != rows[y]) return false;
  }
  return true;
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

// The XOR of every formula's result, on operands that take in all the cells and features.
Trial trial_of_all_operations() {
  constexpr std::uint8_t kSum = kFirstFreeSlot;
  constexpr std::uint8_t kResult = kFirstFreeSlot + 1;
  Trial trial = {
      {}, {.logic = Logic::kGeneral, .reads_features = true, .turns = ~0U, .slots = kResult + 1}, 1};
  std::array<RuleTable, kFirstFreeSlot> facts;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    for (int i = 0; i < kFirstFeatureSlot; ++i)
      facts[i][neighbourhood] = (neighbourhood & neighbour_bit(i % 3 - 1, i / 3 - 1)) != 0;
  }
  find_features([&](int dx, int dy) { return facts[3 * (dy + 1) + dx + 1]; }, ~0U,
                [&](int slot, const RuleTable& fact) { facts[slot] = fact; });
  Step* steps = trial.program.steps;
  *steps++ = {kStore, kSum, 0};
  for (std::uint8_t operation = 0; operation < kFormulas; ++operation) {
    const auto fact = [&](int offset) {
      return static_cast<std::uint8_t>((operation + offset) % kFirstFreeSlot);
    };
    with_formula(operation, [&](auto formula) {
      trial.table ^= formula(facts[fact(0)], facts[fact(5)], facts[fact(13)]);
    });
    for (const Step& step :
         {Step{kLoad, fact(0), 0}, Step{operation, fact(5), fact(13)}, Step{kStore, kResult, 0},
          Step{kLoadDifference, kSum, kResult}, Step{kStore, kSum, 0}})
      *steps++ = step;
  }
  *steps = {kEnd, 0, 0};
  trial.program.fills_empty_space = trial.table[0];
  return trial;
}

// A torus of 64 by 32 cells, which starts in the middle of a word. It fills the band's ring exactly.
bool band_matches(const Kernel& kernel, const Trial& trial) {
  constexpr long kColumns = 2;
  constexpr long kHeight = 32;
  constexpr int kLeft = 5;
  struct Memory {
    alignas(64) Word cells[band_vectors(kColumns, kHeight) * kMaxLanes];
    alignas(64) Word scratch[band_scratch_vectors(kColumns, 1, true) * kMaxLanes];
    alignas(64) Word words[kHeight];
  };
  const std::unique_ptr<Memory> memory(new Memory);
  const long rows = kHeight / kernel.lanes;
  std::fill_n(memory->cells, band_vectors(kColumns, rows) * kernel.lanes, 0);
  const BandColumn tallied[kStripRows] = {{Word{0xffffffff} << 3, ~Word{0} << kLeft, 1},
                                          {Word{0xffffffff} << 2, ~(~Word{0} << kLeft), 2}};
  Band band = {memory->cells, memory->scratch, kColumns, rows, 0,       kLeft, kLeft + kWordBits - 1,
               true,          {-1, -1},        tallied,  0,    kHeight, 0};
  const auto word_of = [&](long slot) -> Word& {
    return memory->words[slot % rows * kernel.lanes + slot / rows];
  };

  std::array<Word, kHeight> start;
  for (long y = 0; y < kHeight; ++y) word_of(y) = start[y] = stir(stir(1, y), y);
  kernel.write_band_side(band, kLeft, kWordBits, memory->words);
  BandTally tally;
  kernel.step_band(band, {{&trial.program, &trial.program}, 1, &tally, true});
  kernel.read_band_side(band, kLeft, kWordBits, memory->words);

  Word population = 0;
  Word digest = 0;
  for (long y = 0; y < kHeight; ++y) {
    Word next = 0;
    for (int half = 0; half < 2; ++half) {
      Rows near{};
      for (int i = 0; i < 3; ++i) near[i] = std::rotr(start[(y + i + kHeight - 1) % kHeight], 32 * half - 16);
      next |= (reference_step(near, trial.table, {Word{0xffffffff} << 16, 1, 2}, 0)[1] >> 16 & 0xffffffff)
              << 32 * half;
    }
    if (word_of((y + kHeight - 1) % kHeight) != next) return false;
    population += static_cast<Word>(std::popcount(next));
    for (const auto& [key, word] : {std::pair{1, next << kLeft}, {2, next >> (kWordBits - kLeft)}})
      digest += word == 0 ? 0 : mix(mix(static_cast<Word>(key ^ y)) ^ word);
  }
  return tally.population == population && tally.digest == digest;
}

// Tori of 8x8 cells, each of which is one word.
bool stack_matches(const Kernel& kernel, const Trial& trial) {
  constexpr StackShape kShape = {8, 8, 10, true};
  alignas(64) Word room[(12 * kShape.stride + kStackOverrun) * kMaxLanes] = {};
  alignas(64) Word boards[kWordBits * kMaxLanes];
  const long count = kWordBits * kernel.lanes;
  for (long board = 0; board < count; ++board) boards[board] = stir(stir(2, board), board);
  Word* cells = room + (2 * kShape.stride + 1) * kernel.lanes;
  kernel.stack.load(kShape, cells, boards, count);
  kernel.stack.step(kShape, cells, trial.program);
  kernel.stack.store(kShape, cells - kShape.stride * kernel.lanes, boards, count);
  for (long board = 0; board < count; board += count / 3) {
    const Word start = stir(stir(2, board), board);
    Rows rows{};
    for (int y = 0; y < 10; ++y) rows[y] = (std::rotr(start, 8 * (y - 1)) & 0xff) * 0x010101;
    rows = reference_step(rows, trial.table, {0xff00, 1, 9}, 0);
    for (int y = 0; y < 8; ++y) {
      if ((rows[y + 1] >> 8 & 0xff) != (boards[board] >> 8 * y & 0xff)) return false;
    }
  }
  return true;
}

}  // namespace

bool matches_reference(const Kernel& kernel, const Trial& trial, std::uint64_t seed) {
  return windows_match(kernel, trial, seed, *std::make_unique<WindowBundle>());
}

std::vector<Trial> self_check_trials() {
  const auto counting = [](unsigned birth, unsigned survival, int generations) {
    const RuleTable table = totalistic_table(birth, survival);
    return Trial{table, compile(table), generations};
  };
  return {counting(0b1000, 0b1100, 7), counting(0b1001000, 0b1100, 1), counting(0b111001000, 0b111011000, 3),
          counting(0b111010000, 0b111101000, 1), trial_of_all_operations()};
}

bool passes_self_check(const Kernel& kernel) {
  const std::vector<Trial> trials = self_check_trials();
  // Fresh pages cost more than the stepping does, so one bundle serves for all.
  const auto bundle = std::make_unique<WindowBundle>();
  const auto matches = [&](const Trial& trial) {
    return windows_match(kernel, trial, 1, *bundle) && arena_matches(kernel, trial) &&
           band_matches(kernel, trial);
  };
  return std::ranges::all_of(trials, matches) && tile_tally_matches(kernel) &&
         leaves_match(kernel, trials[0]) && stack_matches(kernel, trials[0]);
}

}  // namespace tilelife::kernel
