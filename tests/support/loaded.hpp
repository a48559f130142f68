#pragma once

#include "driver/patterns/readers/load.hpp"
#include "tests/support/reference_life.hpp"

namespace tilelife::test {

// A pattern read from bytes, as from a file named "in".
struct Loaded {
  explicit Loaded(const std::string& bytes, const driver::LoadOptions& options = {})
      : file(driver::read_pattern(driver::open_memory("in", bytes),
                                  {{.memory_limit = std::size_t{1} << 30}, options.rule, options.pick})) {
    engine.load(file.pattern);
  }

  [[nodiscard]] Cells cells() const { return cells_of(*file.pattern); }

  driver::PatternFile file;
  driver::PatternInfo info = file.info;
  TileEngine engine;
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
