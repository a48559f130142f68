// All that a test has found, the ways in which it is found out, and the forms in which it is told.
#pragma once

#include "driver/tasks/tester/subject.hpp"

namespace tilelife::driver {

// A case, and a run in which it failed.
struct FailingCase {
  TestCase test;
  Outcome outcome;
  int failures = 1;  // in so many runs
  int runs = 1;

  [[nodiscard]] bool comes_and_goes() const { return failures < runs; }
};

struct Verdict {
  const TestRequest& request;
  std::vector<TestCase> suite;
  std::vector<Outcome> outcomes;
  bool was_crowded = false;
  // The rest is for a failure.
  std::optional<FailingCase> smallest;
  std::vector<std::string> diagnosis;
  std::filesystem::path folder;  // in which that case is kept

  // The size of the suite, if there is none.
  [[nodiscard]] std::size_t first_failure() const {
    return std::ranges::find_if(outcomes, &Outcome::failed) - outcomes.begin();
  }
  // `format` is "text", "json" or "junit".
  [[nodiscard]] std::string told_as(std::string_view format) const;
};

// The smallest case that can be found in a short while with the same kind of failure as the first, checked by
// running it again.
FailingCase shrink_first_failure(const Verdict& verdict, Subject& subject);

// Findings about that case: from the suite, and from further runs.
std::vector<std::string> inquire_into(const FailingCase& smallest, const Verdict& verdict, Subject& subject);

}  // namespace tilelife::driver
