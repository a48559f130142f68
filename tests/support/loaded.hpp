#pragma once

#include "driver/patterns/readers/load.hpp"
#include "driver/support/errors.hpp"
#include "tests/support/reference_life.hpp"

namespace tilelife::test {

// A pattern read from bytes, as from a file named "in".
struct Loaded {
  explicit Loaded(const std::string& bytes, const driver::LoadOptions& options = {})
      : file(read(bytes, options)) {
    engine.load(file.pattern);
  }

  static driver::PatternFile read(const std::string& bytes, driver::LoadOptions options) {
    options.engine.memory_limit = std::size_t{1} << 30;
    return driver::read_pattern(driver::open_memory("in", bytes), options);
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
  } catch (const tiles::MemoryLimitError&) {
    return driver::current_failure().what();
  }
  return "(no failure)";
}

inline std::string read_error(const std::string& bytes) {
  return failure_of([&] { return Loaded(bytes).cells(); });
}

}  // namespace tilelife::test
