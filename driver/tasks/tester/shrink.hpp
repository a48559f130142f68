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

// The smallest case that it can find in a short while with the same kind of failure, checked by running it
// again. `slowest_pass` is the longest that the program has taken to be right, if it ever was.
FailingCase shrink(FailingCase first, Subject& subject, std::optional<double> slowest_pass);

}  // namespace tilelife::driver
