#pragma once

#include <array>

#include "tiles/stepping/pass.hpp"

namespace tilelife::tiles {

// Decides which parts of one group a pass must step.
//
// A group is 64x64 blocks of 8x8 cells, and a *strip* is one row of its blocks, so a word has a bit for each
// block of a strip. In one pass a change spreads by at most a block, so only the blocks next to a
// change of the last pass, here or in a neighbouring group, are *wanted*. The invariant: every wanted block
// on the grid lies in just one of the targets that are emitted. A target may also cover blocks that are not
// wanted, which costs only time. A digested pass has targets of whole tiles.
class Planner {
 public:
  template <class Emit>
  void plan(Group& group, const Pass& pass, const BlockMasks& on_grid, const Emit& emit) {
    // Most groups on a sparse plane hold one small thing, which needs no search.
    const ChangeBoard& own = group.buffers[pass.from].changes;
    if (!pass.digested && !touched_by_neighbours(group, pass.from)) {
      const Word columns = dilate(own.columns) & on_grid.columns;
      const Word rows = dilate(own.rows) & on_grid.rows;
      if (columns == 0 || rows == 0) return;
      const Target lone = {&group, lowest_bit(columns), kWindowBlocks, lowest_bit(rows),
                           std::countr_one(rows >> lowest_bit(rows))};
      if ((columns & ~lone.blocks()) == 0 && lone.strips <= kernel::kMaxTargetStrips && rows == lone.rows()) {
        return emit(lone);
      }
    }
    const Word wanted_rows = find_wanted(group, pass.from);
    const Word rows = wanted_rows & on_grid.rows;
    if (pass.digested) {
      cover_tiles(group, rows, on_grid.columns, emit);
    } else {
      for_each_run(rows, kernel::kMaxTargetStrips, [&](int top, int strips) {
        cover_strips(Target{&group, 0, kWindowBlocks, top, strips}, on_grid.columns, emit);
      });
    }
    for_each_bit(wanted_rows, [this](int strip) { wanted(strip) = 0; });
  }

 private:
  static constexpr int kLast = kBlocksPerGroupSide - 1;
  // A window is a word wide, with a halo on each side.
  static constexpr int kWindowBlocks = kernel::kWordBits / kBlockSide - 2;

  // What the blocks of a neighbour spread to here.
  static Word from_west(Word blocks) { return blocks >> kLast; }
  static Word from_east(Word blocks) { return blocks << kLast; }

  template <class Visit>
  static void for_each_run(Word bits, int longest, const Visit& visit) {
    while (bits != 0) {
      const int first = lowest_bit(bits);
      const int length = std::min(std::countr_one(bits >> first), longest);
      bits &= ~bit_range(first, first + length - 1);
      visit(first, length);
    }
  }

  Word& wanted(int strip) { return wanted_[strip + 1]; }

  void want_around(int strip, Word blocks) {
    for (int offset = -1; offset <= 1; ++offset) wanted(strip + offset) |= blocks;
  }

  static bool touched_by_neighbours(const Group& group, int buffer) {
    const auto of = [&](int direction) -> const ChangeBoard& {
      return group.neighbours[direction]->buffers[buffer].changes;
    };
    const Word low = of(kEast).columns | of(kSouthWest).rows | of(kSouth).rows | of(kSouthEast).rows;
    const Word high = of(kWest).columns | of(kNorthWest).rows | of(kNorth).rows | of(kNorthEast).rows;
    return (from_east(low) | from_west(high)) != 0;
  }

  // Fills in wanted() and returns the mask of its strips that are not zero.
  Word find_wanted(const Group& group, int buffer) {
    const auto changes = [&](int direction) -> const ChangeBoard& {
      return group.neighbours[direction]->buffers[buffer].changes;
    };
    const ChangeBoard& own = group.buffers[buffer].changes;
    Word rows = own.rows;
    for_each_bit(own.rows, [&](int strip) { want_around(strip, dilate(own.strips[strip])); });

    const auto pull_side = [&](const ChangeBoard& side, const auto& reaching) {
      if (reaching(side.columns) == 0) return;
      for_each_bit(side.rows, [&](int strip) {
        const Word blocks = reaching(side.strips[strip]);
        want_around(strip, blocks);
        rows |= static_cast<Word>(blocks != 0) << strip;
      });
    };
    pull_side(changes(kWest), [](Word blocks) { return from_west(blocks); });
    pull_side(changes(kEast), [](Word blocks) { return from_east(blocks); });
    rows = dilate(rows);

    const auto pull_end = [&](int middle, int theirs) {
      const Word blocks = from_west(changes(middle - 1).strips[theirs]) |
                          dilate(changes(middle).strips[theirs]) |
                          from_east(changes(middle + 1).strips[theirs]);
      wanted(kLast - theirs) |= blocks;
      rows |= static_cast<Word>(blocks != 0) << (kLast - theirs);
    };
    pull_end(kNorth, kLast);
    pull_end(kSouth, 0);
    return rows;
  }

  template <class Emit>
  void cover_tiles(Group& group, Word rows, Word columns, const Emit& emit) {
    constexpr int kSide = kernel::kTileStrips;
    Word tiles = 0;
    for_each_bit(rows,
                 [&](int strip) { tiles |= occupied_eighths(wanted(strip) & columns) << (strip & ~7); });
    for (int column = 0; column < kSide; ++column) {
      const Word strips = (tiles >> column & 0x0101010101010101) * 0xff;
      for_each_run(strips, kernel::kMaxTargetStrips, [&](int top, int count) {
        emit(Target{&group, column * kSide, kSide, top, count});
      });
    }
  }

  // Lays windows from west to east over a run of strips, and cuts each to the strips that want it.
  template <class Emit>
  void cover_strips(Target window, Word allowed_columns, const Emit& emit) {
    const Word* strips = &wanted(window.top);
    Word columns = 0;
    Word solid_columns = ~Word{0};
    for (int strip = 0; strip < window.strips; ++strip) {
      columns |= strips[strip];
      solid_columns &= strips[strip];
    }
    for (columns &= allowed_columns; columns != 0; columns &= ~window.blocks()) {
      window.column = lowest_bit(columns);
      const Word blocks = window.blocks();
      if ((solid_columns & blocks) != 0) {
        emit(window);
        continue;
      }
      Word rows = 0;
      for (int strip = 0; strip < window.strips; ++strip)
        rows |= static_cast<Word>((strips[strip] & blocks) != 0) << strip;
      // Stepping a gap of one strip costs less than a second window's halo.
      rows |= (rows << 1) & (rows >> 1);
      while (rows != 0) {
        const int first = lowest_bit(rows);
        emit(Target{window.group, window.column, window.width, window.top + first,
                    std::countr_one(rows >> first)});
        rows &= rows + (Word{1} << first);
      }
    }
  }

  // Zero between calls, but for the spare ends, which are never read.
  std::array<Word, kBlocksPerGroupSide + 2> wanted_{};
};

}  // namespace tilelife::tiles
