#pragma once

#include "kernel/rule_table.hpp"

namespace tilelife::kernel {

// Searches for a few steps that compute `table`. It takes milliseconds, and finds the same every time.
Program search_for_steps(const RuleTable& table);

}  // namespace tilelife::kernel
