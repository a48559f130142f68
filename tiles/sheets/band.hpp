#pragma once

#include <atomic>
#include <memory>
#include <span>
#include <vector>

#include "kernel/kernel.hpp"
#include "tiles/model/rule.hpp"
#include "tiles/store/group.hpp"
#include "tiles/store/piece_pool.hpp"

namespace tilelife::tiles {

// What all the bands of a sheet have in common.
struct SheetShape {
  Box cells;                  // those that the sheet answers for
  Box extent;                 // with the halo that it reads from tiles
  bool wraps_across = false;  // the sides of the extent are joined, and not dead beyond
  bool wraps_down = false;

  // That of the first word. Words line up with tiles.
  [[nodiscard]] Coord first_x() const { return tile_of(extent.left) * kTileSide; }
  [[nodiscard]] long columns() const { return divide_up(extent.right - first_x() + 1, 2 * kTileSide) * 2; }

  friend bool operator==(const SheetShape&, const SheetShape&) = default;
};

// One thread's share of a sheet: some of its rows, between copies of its neighbours' nearest.
//
// A band is stepped in *stages* of at most `depth` generations, which is how many rows it copies. It ends
// each by posting its own first and last rows. The invariant: it begins stage n only when both neighbours
// have ended stage n - 1. So none is more than a stage ahead, and two sets of posted rows are enough.
class Band {
 public:
  enum class Access { kRead, kEdit, kFill };  // the last leaves dead whatever is not written

  // The rows [top, bottom] of the extent, which are at least `depth`.
  Band(const kernel::Kernel& kernel, const SheetShape& shape, Coord top, Coord bottom, int depth);

  // Must come first, from the thread that will step it, so that its memory is near. All its cells are dead.
  void allocate();
  void stand_on(Band& below) { below_ = &below, below.above_ = this; }
  [[nodiscard]] int depth() const { return depth_; }
  [[nodiscard]] std::size_t bytes() const { return memory_.bytes(); }

  // Calls visit(part, words, stride) for pieces of the box, each of which lies in one tile. Row i of a piece
  // is words[i * stride], with the bits of that tile. Rows that are not this band's are passed over.
  template <class Visit>
  void for_each_piece(Box box, Access access, const Visit& visit);
  // The same for a box of a few columns, far faster. A piece lies in one row of tiles, and bit 0 of its words
  // is the box's left. To fill it, the box must have all the band's rows.
  template <class Visit>
  void for_each_side_piece(Box box, Access access, const Visit& visit);

  // Makes it this thread's for the next stage, if that is before `end` and may begin.
  bool claim(std::uint64_t end);
  [[nodiscard]] std::uint64_t stage() const { return progress_.load(std::memory_order_acquire) / 2; }
  // Adds to `tallies`, unless it is empty.
  void step(const Rule& rule, Generation from, int generations, std::span<Tally> tallies, bool digested);
  void end_stage();
  // Of the present generation, with no digest.
  [[nodiscard]] Tally tally();

 private:
  static constexpr long kRowsAtOnce = kStripRows;

  // Where a row is kept.
  struct Slot {
    long row;
    long lane;
  };

  [[nodiscard]] Slot slot_of(Coord y) const;
  template <class Copy>
  void copy_rows(Coord top, Word* posted, const Copy& copy);
  [[nodiscard]] Tally placed(const kernel::BandTally& tally) const;
  [[nodiscard]] Word* posted(std::uint64_t stage, bool last_rows) const;

  // Twice the stages that have ended, plus one during the next.
  alignas(64) std::atomic<std::uint64_t> progress_ = 0;
  alignas(64) Word* posted_ = nullptr;
  long posted_words_ = 0;  // for each end and stage
  Band* above_ = nullptr;
  Band* below_ = nullptr;

  const kernel::Kernel& kernel_;
  long lanes_;
  int depth_;
  Box own_;
  Point origin_;  // the kernel's first cell
  Box tallied_;   // counted from that
  std::vector<kernel::BandColumn> tallied_columns_;
  kernel::Band form_;
  Pages memory_;
  Word* words_ = nullptr;  // for cells on their way in or out
};

template <class Visit>
void Band::for_each_piece(Box box, Access access, const Visit& visit) {
  box = box.overlap(own_);
  if (box.empty()) return;
  const long stride = form_.columns * lanes_;
  // Each row of vectors holds rows that are form_.rows apart.
  for (Coord done = 0, total = std::min<Coord>(box.height(), form_.rows), count = 0; done < total;
       done += count) {
    const Slot first = slot_of(box.top + done);
    count = std::min({kRowsAtOnce, total - done, form_.rows - first.row});
    if (access == Access::kFill) std::fill_n(words_, count * stride, 0);
    for (long i = 0; access != Access::kFill && i < count; ++i)
      kernel_.read_band_row(form_, first.row + i, words_ + i * stride);
    long lane = first.lane;
    for (Coord top = box.top + done; top <= box.bottom; top += form_.rows, lane = (lane + 1) & (lanes_ - 1)) {
      const Coord bottom = std::min(box.bottom, top + count - 1);
      for (Coord y = top, last = 0; y <= bottom; y = last + 1) {
        last = std::min(bottom, y | (kTileSide - 1));
        Word* words = words_ + (y - top) * stride + lane;
        for (Coord x = box.left; x <= box.right; x = (x | (kTileSide - 1)) + 1) {
          visit(Box{x, y, std::min(box.right, x | (kTileSide - 1)), last},
                words + tile_of(x - origin_.x) * lanes_, stride);
        }
      }
    }
    for (long i = 0; access != Access::kRead && i < count; ++i)
      kernel_.write_band_row(form_, first.row + i, words_ + i * stride);
  }
}

template <class Visit>
void Band::for_each_side_piece(Box box, Access access, const Visit& visit) {
  box = box.overlap(own_);
  if (box.empty()) return;
  const auto width = static_cast<int>(box.width());
  if (access == Access::kFill) std::fill_n(words_, form_.rows * lanes_, 0);
  if (access != Access::kFill) kernel_.read_band_side(form_, box.left - origin_.x, width, words_);
  for (Coord y = box.top, last = 0; y <= box.bottom; y = last + 1) {
    const auto [row, lane] = slot_of(y);
    last = std::min({box.bottom, y | (kTileSide - 1), y + form_.rows - 1 - row});
    visit(Box{box.left, y, box.right, last}, words_ + row * lanes_ + lane, lanes_);
  }
  if (access != Access::kRead) kernel_.write_band_side(form_, box.left - origin_.x, width, words_);
}

}  // namespace tilelife::tiles
