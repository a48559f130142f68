#pragma once

#include "driver/formats/load.hpp"
#include "tests/support/reference_life.hpp"

namespace tilelife::test {

// A pattern read from bytes, as from a file named "in".
struct Loaded {
  explicit Loaded(const std::string& bytes, const driver::LoadOptions& options = {})
      : info(driver::read_pattern(driver::open_memory("in", bytes), options, universe)) {}

  [[nodiscard]] Cells cells() const { return cells_of(universe); }

  Universe universe{{.memory_limit = std::size_t{1} << 30}};
  driver::PatternInfo info;
};

// The message of the Failure that `act` throws.
template <class Act>
std::string failure_of(const Act& act) {
  try {
    act();
  } catch (const driver::Failure& failure) {
    return failure.what();
  }
  return "(no failure)";
}

}  // namespace tilelife::test
