#pragma once

#include "driver/support/system/console.hpp"
#include "driver/support/types.hpp"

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
  template <class Search>
  void attempt(const Search& search) const try {
    if (has_time()) search();
  } catch (...) {
    return;
  }
  // These two are for such a search, and throw to end it.
  void require_time() const;
  [[nodiscard]] Pattern run(const Pattern& from, Generation goal) const;

 private:
  tiles::EngineOptions options_;
  double seconds_;
  Stopwatch stopwatch_;
};

}  // namespace tilelife::driver
