#pragma once

#include <vector>

#include "driver/support/types.hpp"

namespace tilelife::driver {

struct StepRange {
  Coord first;
  Coord last;
};

// Boxes that all move alike, sorted so that another box need be tried against few of them.
class BoxTree {
 public:
  // There must be at least one.
  explicit BoxTree(std::vector<Box> boxes);

  // The first of `steps` at which any of them, moving by `speed` each, is within range of a box that
  // stands still; or else the last.
  [[nodiscard]] Coord first_meeting(const Box& other, Point speed, StepRange steps) const {
    return search(0, boxes_.size(), other, speed, steps);
  }

 private:
  void arrange(std::size_t begin, std::size_t end);
  [[nodiscard]] Coord search(std::size_t begin, std::size_t end, const Box& other, Point speed,
                             StepRange steps) const;

  // A tree: each range of boxes is halved across its longer side, and has its hull at the halfway index.
  std::vector<Box> boxes_;
  std::vector<Box> hulls_;
};

}  // namespace tilelife::driver
