// Gathers the evidence for a diagnosis: from the suite, and from further runs.
#pragma once

#include "driver/tasks/tester/shrink.hpp"

namespace tilelife::driver {

// What sets the failing cases apart, such as their width, if something does.
std::optional<std::string> find_common_trait(std::span<const TestCase> suite,
                                             std::span<const Outcome> outcomes);

// Findings about a wrong result. `largest` is a large case that was wrong too.
std::vector<std::string> inquire(const FailingCase& smallest, const TestCase& largest, Subject& subject);

}  // namespace tilelife::driver
