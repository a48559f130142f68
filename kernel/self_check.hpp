#pragma once

#include <cstdint>

#include "kernel/kernel.hpp"
#include "kernel/rule_table.hpp"

namespace tilelife::kernel {

// Steps one bundle of random windows and compares all that the kernel returns with a cell-by-cell count.
bool matches_reference(const Kernel& kernel, const RuleTable& table, const Program& program, int generations,
                       std::uint64_t seed);

// The known-answer check that a kernel must pass, for each kind of logic, before it is chosen.
bool passes_self_check(const Kernel& kernel);

}  // namespace tilelife::kernel
