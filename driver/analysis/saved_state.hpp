#pragma once

#include "driver/base/stamp.hpp"

namespace tilelife::driver {

// A generation to go back to.
class SavedState {
 public:
  explicit SavedState(const Universe& universe)
      : stamp_(universe), corner_(universe.summary().bounds.corner()), generation_(universe.generation()) {}

  [[nodiscard]] Generation generation() const { return generation_; }

  // Brings the universe to `generation`, which it must have reached from this state before.
  void replay(Universe& universe, Generation generation) const {
    universe.clear();
    universe.set_generation(generation_);
    stamp_.put(universe, corner_);
    advance_again(universe, generation - generation_);
  }

  static void advance_again(Universe& universe, Generation generations, const tiles::Watch& watch = {}) {
    if (universe.advance(generations, watch) != tiles::Stop::kArrived) throw tiles::MemoryLimitError();
  }

 private:
  Stamp stamp_;
  Point corner_;
  Generation generation_;
};

}  // namespace tilelife::driver
