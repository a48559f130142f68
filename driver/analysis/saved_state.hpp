#pragma once

#include "driver/base/stamp.hpp"

namespace tilelife::driver {

// A run that falls short, for want of memory or coordinates, must not be taken for a result.
inline void advance_or_throw(Universe& universe, Generation generations, const tiles::Watch& watch = {}) {
  if (universe.advance(generations, watch) != tiles::Stop::kArrived) throw tiles::MemoryLimitError();
}

// A generation to go back to, or to recognise.
class SavedState {
 public:
  explicit SavedState(const Universe& universe)
      : stamp_(universe), summary_(universe.summary()), generation_(universe.generation()) {}

  [[nodiscard]] Generation generation() const { return generation_; }

  // Whether the universe holds just these cells, moved by `shift`.
  [[nodiscard]] bool matches(const Universe& universe, Point shift) const {
    return universe.summary().population == summary_.population &&
           stamp_.lives_in(universe, summary_.bounds.corner() + shift);
  }

  // Brings the universe from this state to `generation`.
  void replay(Universe& universe, Generation generation) const {
    universe.clear();
    universe.set_generation(generation_);
    stamp_.put(universe, summary_.bounds.corner());
    advance_or_throw(universe, generation - generation_);
  }

 private:
  Stamp stamp_;
  tiles::Summary summary_;
  Generation generation_;
};

}  // namespace tilelife::driver
