// The task of `test`: tries another Life program on a suite of starts, and says what is wrong with it.
#pragma once

#include "driver/tasks/tester/subject.hpp"

namespace tilelife::driver {

// Returns the exit status.
int run_tester(const TestRequest& request);

}  // namespace tilelife::driver
