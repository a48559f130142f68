#pragma once

#include "driver/analysis/census/shape_cache.hpp"
#include "tiles/stacks/board_stack.hpp"

namespace tilelife::driver {

using FateTest = std::function<bool(const Fate&)>;

// Says what becomes of patterns, one after another. docs/analysis.md defines a fate, and
// docs/internals.md has the method.
class FateFinder {
 public:
  FateFinder(Generation limit, const tiles::EngineOptions& options) : limit_(limit), shapes_(options) {}

  // Finding the exact generation of settling more than doubles the work, so `wants_settling` is
  // asked once all else is known; leave it empty for never. The engine ends at some other generation.
  // Running out of memory or coordinates gives Fate::stopped.
  Fate fate_of(
      Engine& engine, const FateTest& wants_settling = [](const Fate&) { return true; });
  // The same for the boards of a stack, but without evidence. It leaves out any that `fate_of` would be
  // quicker for. The stack and the engine are spoilt. Throws Interrupt::Raised or bad_alloc.
  std::vector<std::optional<Fate>> fates_of(tiles::BoardStack& stack, Engine& engine);

 private:
  Generation limit_;
  ShapeCache shapes_;
};

// What FateFinder does for a pattern that can come apart: one on no grid, whose rule does not flash.
Fate fate_on_open_plane(Engine& engine, Generation limit, ShapeCache& shapes, const FateTest& wants_settling);

// Whether the engine's pattern is itself again after `span` generations, moved or not. If so, the fate has
// the least period and no census; if not, it is `no`. The engine ends at some other generation.
Fate check_period(Engine& engine, Generation span);

}  // namespace tilelife::driver
