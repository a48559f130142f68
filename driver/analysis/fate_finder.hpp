#pragma once

#include "driver/analysis/cycle_cache.hpp"

namespace tilelife::driver {

inline constexpr Generation kDefaultFateLimit = 100'000;

// Says what becomes of patterns, one after another. docs/analysis.md explains the method.
class FateFinder {
 public:
  FateFinder(Generation limit, const tiles::EngineOptions& engine) : limit_(limit), cycles_(engine) {}

  // Finding the exact generation of settling more than doubles the work, so `wants_settling` is
  // asked once all else is known; leave it empty for never. The universe ends at some other generation.
  // Running out of memory or coordinates gives Fate::stopped.
  Fate fate_of(Universe& universe, const std::function<bool(const Fate&)>& wants_settling);
  Fate fate_of(Universe& universe) {
    return fate_of(universe, [](const Fate&) { return true; });
  }

 private:
  Fate examine(Universe& universe, const std::function<bool(const Fate&)>& wants_settling);
  void add_census_in_cycle(Universe& universe, Fate& fate);

  Generation limit_;
  CycleCache cycles_;
};

}  // namespace tilelife::driver
