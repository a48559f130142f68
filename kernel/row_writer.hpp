#pragma once

#include "kernel/window_bundle.hpp"

namespace tilelife::kernel {

// How far a window's row moves the other way, to line up with the east tile.
[[gnu::always_inline]] inline int east_shift(const WindowLane& lane) { return -lane.shift & (kWordBits - 1); }

// Puts the target's columns of one lane's rows into the two tiles that its window straddles.
template <class Isa>
class RowWriter {
  using V = typename Isa::Vector;

 public:
  [[gnu::always_inline]] void aim(const WindowLane& lane) {
    columns_ = V(lane.target.columns);
    west_kept_ = V(~(lane.target.columns << lane.shift));
    east_kept_ = V(~(lane.target.columns >> east_shift(lane)));
  }

  [[gnu::always_inline]] void write(const WindowLane& lane, Word* west, Word* east, const V& rows) const {
    const V target = rows & columns_;
    Isa::store(west, (Isa::load(west) & west_kept_) | (target << lane.shift));
    Isa::store(east, (Isa::load(east) & east_kept_) | (target >> east_shift(lane)));
  }

 private:
  V columns_;
  V west_kept_;
  V east_kept_;
};

}  // namespace tilelife::kernel
