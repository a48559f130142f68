// Says what is wrong with another program, as far as its results show. It serves `--check` and `test`.
#pragma once

#include <span>

#include "driver/tasks/check/allowance.hpp"
#include "driver/tasks/check/difference.hpp"

namespace tilelife::driver {

// What the program made of one start.
struct Observation {
  Pattern start;
  Generation generation;
  std::optional<Difference> difference;  // none if it was right
  bool was_right_before;                 // in the generation before, so that this shows a single step
};

// A sentence for each finding. The observations must be of one rule, grid and generation, and some wrong.
// `area` is that of the grid, or else of the start, or empty. If the allowance runs out, these are the
// findings so far.
std::vector<std::string> diagnose(std::span<const Observation> observations, const Box& area,
                                  const Allowance& allowance);

// Whether so many tiles are few enough to be kept for that.
bool is_small_enough_to_diagnose(const Engine& start, bool is_on_backend);

// A part of a diagnosis. It makes mistakes that move, turn or delay a whole result, and names those that give
// just what the program did.
std::vector<std::string> find_whole_mistakes(const Pattern& start, const Difference& difference,
                                             const Box& area, const Allowance& allowance);

}  // namespace tilelife::driver
