#pragma once

#include <gtest/gtest.h>

#include "tests/support/array_kernel.hpp"
#include "tests/support/reference_life.hpp"

namespace tilelife::test {

// One engine for each kernel and the reference, moved on together by the same strides.
class Lockstep {
 public:
  Lockstep(const tiles::Rule& rule, const Cells& cells) : rule_(rule) {
    int threads = 1;
    for (const kernel::Kernel* kernel : kernels_under_test()) {
      engines_.push_back(std::make_unique<TileEngine>(tiles::EngineOptions{kernel, threads++}));
      // A small grid would otherwise never see a window.
      if (threads % 2 == 1) engines_.back()->use_sheets(tiles::SheetUse::kNowhere);
      engines_.back()->set_rule(rule);
    }
    for (const Point cell : cells) set_cell(cell, true);
  }

  [[nodiscard]] const Cells& cells() const { return cells_; }
  [[nodiscard]] const TileEngine& engine() const { return *engines_.back(); }

  void set_cell(Point cell, bool alive) {
    for (const auto& engine : engines_) engine->set_cell(cell, alive);
    if (alive) cells_.insert(cell);
    if (!alive) cells_.erase(cell);
  }

  void set_rule(const tiles::Rule& rule) {
    rule_ = rule;
    for (const auto& engine : engines_) engine->set_rule(rule);
  }

  void advance(int generations, bool watched) {
    std::vector<tiles::Summary> expected;
    for (int step = 0; step < generations; ++step) {
      cells_ = reference_step(cells_, rule_.table(), rule_.topology(), generation_++);
      expected.push_back(reference_summary(cells_));
    }
    for (const auto& engine : engines_) {
      SCOPED_TRACE(testing::Message() << engine->options().kernel->name << " at generation " << generation_);
      std::vector<tiles::Summary> seen;
      tiles::Observer observer;
      if (watched)
        observer.on_generation = [&](Generation, const tiles::Summary& summary) { seen.push_back(summary); };
      ASSERT_EQ(engine->advance(generations, observer), tiles::Stop::kArrived);
      ASSERT_EQ(engine->generation(), generation_);
      ASSERT_EQ(engine->digest(), reference_digest(cells_));
      ASSERT_EQ(engine->summary(), expected.back());
      if (watched) {
        ASSERT_EQ(seen, expected);
      }
    }
    ASSERT_EQ(cells_of(*engines_.back()), cells_);
  }

  // Short strides are where sleeping goes wrong, so they come up most.
  void wander(Random& random, int generations) {
    while (generations > 0 && !testing::Test::HasFatalFailure()) {
      const int stride =
          std::min<int>(generations, static_cast<int>(pick(random, 1, random() % 2 == 0 ? 4 : 30)));
      advance(stride, random() % 2 == 0);
      generations -= stride;
    }
  }

 private:
  tiles::Rule rule_;
  Cells cells_;
  Generation generation_ = 0;
  std::vector<std::unique_ptr<TileEngine>> engines_;
};

// Near the corner of a tile or a group, at the origin or very far from it.
inline Point awkward_place(Random& random) {
  const auto coordinate = [&] {
    const Coord bases[] = {
        0, 0, 64, -64, 512, -512, Coord{1} << 31, -(Coord{1} << 32), Coord{1} << 60, -(Coord{1} << 60)};
    return bases[random() % std::size(bases)] + pick(random, -24, 8);
  };
  const Coord x = coordinate();
  return {x, coordinate()};
}

}  // namespace tilelife::test
