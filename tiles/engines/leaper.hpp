#pragma once

#include <unordered_map>

#include "tiles/engines/tile_engine.hpp"

namespace tilelife::tiles {

// Steps a bounded grid until it is proved to repeat, and from then on leaps over whole periods.
//
// Digests are sampled thousands of generations apart, at uneven gaps, so two fall a multiple of any period
// apart not long after one period has passed. Two equal ones only prompt the proof: the cells are copied, and
// compared after each divisor of that distance, so the period that is found is the least.
class Leaper {
 public:
  // The engine must be the same each time, and its cells unedited.
  Stop advance_to(TileEngine& engine, Generation goal, const Observer& observer);

 private:
  void plan_sample(Generation now);
  void sample(const TileEngine& engine, std::uint64_t digest);
  void compare(const TileEngine& engine, std::uint64_t digest);

  std::unordered_map<std::uint64_t, Generation> samples_;
  Generation next_look_ = 0;
  // During a proof.
  std::optional<Pattern> copy_;
  std::uint64_t digest_of_copy_ = 0;
  Generation distance_ = 0;  // between the two samples
  Generation period_ = 0;
};

}  // namespace tilelife::tiles
