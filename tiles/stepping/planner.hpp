#pragma once

#include <array>

#include "kernel/window_bundle.hpp"
#include "tiles/store/group.hpp"

namespace tilelife::tiles {

// A window's target is six blocks wide, which leaves one block of halo on each side of a word.
inline constexpr int kTargetBlocks = 6;

// The blocks [column, column + 6) of the strips [top, top + strips) of one group, less any beyond its edge.
struct Window {
  Group* group;
  int column;
  int top;
  int strips;

  [[nodiscard]] Word blocks() const { return ((Word{1} << kTargetBlocks) - 1) << column; }
  [[nodiscard]] Word rows() const { return ((Word{1} << strips) - 1) << top; }
  // The cell in the top left corner of the halo.
  [[nodiscard]] Point origin() const {
    return group->box().corner() + Point{Coord{column - 1} * kBlockSide, Coord{top - 1} * kBlockSide};
  }
};

// Covers with disjoint windows all the blocks of a group that are within one block of a change.
class Planner {
 public:
  template <class Emit>
  void plan(Group& group, int buffer, const BlockMasks& on_grid, const Emit& emit) {
    // Most groups on a sparse plane hold one small thing, which needs no search.
    const ChangeBoard& own = group.buffers[buffer].changes;
    if (!touched_by_neighbours(group, buffer)) {
      const Word columns = dilate(own.columns) & on_grid.columns;
      const Word rows = dilate(own.rows) & on_grid.rows;
      if (columns == 0 || rows == 0) return;
      const Window lone = {&group, lowest_bit(columns), lowest_bit(rows),
                           std::countr_one(rows >> lowest_bit(rows))};
      if ((columns & ~lone.blocks()) == 0 && lone.strips <= kernel::kMaxTargetStrips &&
          rows >> lone.top >> lone.strips == 0) {
        emit(lone);
        return;
      }
    }
    const Word wanted_rows = find_wanted(group, buffer);
    for (Word rows = wanted_rows & on_grid.rows; rows != 0;) {
      const int top = lowest_bit(rows);
      const int strips = std::min(std::countr_one(rows >> top), kernel::kMaxTargetStrips);
      rows &= ~(((Word{1} << strips) - 1) << top);
      cover_band(Window{&group, 0, top, strips}, on_grid.columns, emit);
    }
    for_each_bit(wanted_rows, [this](int strip) { wanted(strip) = 0; });
  }

 private:
  Word& wanted(int strip) { return wanted_[strip + 1]; }

  void want_around(int strip, Word blocks) {
    wanted(strip - 1) |= blocks;
    wanted(strip) |= blocks;
    wanted(strip + 1) |= blocks;
  }

  static bool touched_by_neighbours(const Group& group, int buffer) {
    const auto of = [&](int direction) -> const ChangeBoard& {
      return group.neighbours[direction]->buffers[buffer].changes;
    };
    const Word low = of(kEast).columns | of(kSouthWest).rows | of(kSouth).rows | of(kSouthEast).rows;
    const Word high = of(kWest).columns | of(kNorthWest).rows | of(kNorth).rows | of(kNorthEast).rows;
    return ((low & 1) | (high >> kLast)) != 0;
  }

  // Fills in wanted() and returns the mask of its strips that are not zero.
  Word find_wanted(const Group& group, int buffer) {
    const auto changes = [&](int direction) -> const ChangeBoard& {
      return group.neighbours[direction]->buffers[buffer].changes;
    };
    const ChangeBoard& own = group.buffers[buffer].changes;
    Word rows = own.rows;
    for_each_bit(own.rows, [&](int strip) { want_around(strip, dilate(own.strips[strip])); });

    const auto pull_side = [&](const ChangeBoard& side, int their_column, int our_column) {
      if (((side.columns >> their_column) & 1) == 0) return;
      for_each_bit(side.rows, [&](int strip) {
        const Word touches = (side.strips[strip] >> their_column) & 1;
        want_around(strip, touches << our_column);
        rows |= touches << strip;
      });
    };
    pull_side(changes(kWest), kLast, 0);
    pull_side(changes(kEast), 0, kLast);

    const auto pull_end = [&](int middle, int their_strip, int our_strip) {
      const Word blocks = (changes(middle - 1).strips[their_strip] >> kLast) |
                          dilate(changes(middle).strips[their_strip]) |
                          (changes(middle + 1).strips[their_strip] << kLast);
      wanted(our_strip) |= blocks;
      return static_cast<Word>(blocks != 0) << our_strip;
    };
    return dilate(rows) | pull_end(kNorth, kLast, 0) | pull_end(kSouth, 0, kLast);
  }

  // Lays windows from west to east over a run of strips, and cuts each to the strips that want it.
  template <class Emit>
  void cover_band(Window band, Word allowed_columns, const Emit& emit) {
    const Word* strips = &wanted(band.top);
    Word columns = 0;
    Word solid_columns = ~Word{0};
    for (int strip = 0; strip < band.strips; ++strip) {
      columns |= strips[strip];
      solid_columns &= strips[strip];
    }
    for (columns &= allowed_columns; columns != 0; columns &= ~band.blocks()) {
      band.column = lowest_bit(columns);
      const Word blocks = band.blocks();
      if ((solid_columns & blocks) != 0) {
        emit(band);
        continue;
      }
      Word rows = 0;
      for (int strip = 0; strip < band.strips; ++strip)
        rows |= static_cast<Word>((strips[strip] & blocks) != 0) << strip;
      // Stepping a gap of one strip costs less than a second window's halo.
      rows |= (rows << 1) & (rows >> 1);
      while (rows != 0) {
        const int first = lowest_bit(rows);
        emit(Window{band.group, band.column, band.top + first, std::countr_one(rows >> first)});
        rows &= rows + (Word{1} << first);
      }
    }
  }

  static constexpr int kLast = kBlocksPerGroupSide - 1;
  // Zero between calls, but for the two spare ends, which are never read.
  std::array<Word, kBlocksPerGroupSide + 2> wanted_{};
};

}  // namespace tilelife::tiles
