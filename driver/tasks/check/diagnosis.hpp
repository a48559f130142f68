// Says what is wrong with another program, as far as its results show. It serves `--check` and `test`.
#pragma once

#include <span>

#include "driver/support/system/console.hpp"
#include "driver/tasks/check/difference.hpp"

namespace tilelife::driver {

// The time and the memory that a diagnosis may take.
class Allowance {
 public:
  // It takes a share of the options' memory, and has no more time once their interrupt is raised.
  explicit Allowance(const tiles::EngineOptions& options, double seconds = 10);

  [[nodiscard]] const tiles::EngineOptions& options() const { return options_; }
  [[nodiscard]] bool has_time() const {
    return stopwatch_.seconds() < seconds_ && !options_.interrupt.raised();
  }

  // Ends a search as soon as it runs out of either. Whatever stops it, the difference itself has been told.
  void attempt(const std::function<void()>& search) const;
  // These two are for such a search, and throw to end it.
  void require_time() const;
  [[nodiscard]] Pattern run(const Pattern& from, Generation goal) const;

 private:
  tiles::EngineOptions options_;
  double seconds_;
  Stopwatch stopwatch_;
};

// What the program made of one start.
struct Observation {
  Pattern start;
  Generation generation;
  std::optional<Difference> difference;  // none if it was right
  bool was_right_before;                 // in the generation before, so that this shows a single step

  // So many generations before the one observed, or the start's if that is later.
  [[nodiscard]] Generation before(Generation steps) const {
    return generation - std::min(steps, generation - start->generation());
  }
};

// A sentence for each. Once the allowance has run out, they are those found so far.
using Findings = std::vector<std::string>;

// The observations must be of one rule, grid and generation, and some wrong. `area` is that of the grid, or
// else of the start, or empty.
Findings diagnose(std::span<const Observation> observations, const Box& area, const Allowance& allowance);

// Whether so many tiles are few enough to be kept for that.
bool is_small_enough_to_diagnose(const Engine& start, bool is_on_backend);

// A part of a diagnosis. It makes mistakes that move, turn or delay a whole result, and names those that give
// just what the program did.
Findings find_whole_mistakes(const Observation& wrong, const Box& area, const Allowance& allowance);

}  // namespace tilelife::driver
