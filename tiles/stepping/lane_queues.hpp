#pragma once

#include <span>

#include "tiles/stepping/pass.hpp"

namespace tilelife::tiles {

// Sorts targets by height until there is one for each lane, since a bundle takes as long as its tallest.
// `run` gets each bundle with its tallest last.
class LaneQueues {
 public:
  explicit LaneQueues(int lanes) : lanes_(static_cast<std::size_t>(lanes)) {}

  template <class Run>
  [[gnu::always_inline]] void add(const Target& target, const Run& run) {
    auto& [targets, size] = queues_[target.strips];
    targets[size++] = target;
    used_ |= Word{1} << target.strips;
    if (size == lanes_) run(std::span(targets).first(std::exchange(size, 0)));
  }

  // Runs the rest in mixed bundles. Lanes that would idle take half of the tallest.
  template <class Run>
  void flush(const Run& run) {
    if (used_ == 0) return;
    std::array<Target, kernel::kMaxLanes * kernel::kMaxTargetStrips> rest;
    std::size_t count = 0;
    for_each_bit(std::exchange(used_, 0), [&](int height) {
      for (auto& [targets, size] = queues_[height]; size > 0; --size) rest[count++] = targets[size - 1];
    });
    const auto insert = [&](const Target& target) {
      std::size_t place = count++;
      for (; place > 0 && rest[place - 1].strips > target.strips; --place) rest[place] = rest[place - 1];
      rest[place] = target;
    };
    while ((count & (lanes_ - 1)) != 0 && rest[count - 1].strips >= kStripsWorthSplitting) {
      const auto [group, column, width, top, strips] = rest[--count];
      const int half = strips / 2;
      insert({group, column, width, top, half});
      insert({group, column, width, top + half, strips - half});
    }
    for (std::size_t size = 0; count > 0; count -= size) {
      size = std::min(count, lanes_);
      run(std::span(rest).subspan(count - size, size));
    }
  }

 private:
  static constexpr int kStripsWorthSplitting = 5;

  struct Queue {
    std::array<Target, kernel::kMaxLanes> targets;
    std::size_t size;
  };

  std::size_t lanes_;
  std::array<Queue, kernel::kMaxTargetStrips + 1> queues_{};
  Word used_ = 0;
};

}  // namespace tilelife::tiles
