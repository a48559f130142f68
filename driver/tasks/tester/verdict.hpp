#pragma once

#include "driver/tasks/tester/shrink.hpp"

namespace tilelife::driver {

// All that a test has found, and the forms in which it is told.
struct Verdict {
  const TestRequest& request;
  std::vector<TestCase> suite;
  std::vector<Outcome> outcomes;
  bool was_crowded = false;
  // The rest is for a failure.
  std::optional<FailingCase> smallest;
  std::vector<std::string> diagnosis;
  std::filesystem::path folder;  // in which that case is kept

  [[nodiscard]] std::string kept_file(std::string_view stem) const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string junit() const;
};

}  // namespace tilelife::driver
