#pragma once

#include <cstdint>
#include <vector>

#include "kernel/kernel.hpp"
#include "kernel/rule_table.hpp"

namespace tilelife::kernel {

struct Trial {
  RuleTable table;
  Program program;
  int generations;
};

// One for each kind of logic.
std::vector<Trial> self_check_trials();

// Steps one bundle of random windows and compares all that the kernel returns with a cell-by-cell count.
bool matches_reference(const Kernel& kernel, const Trial& trial, std::uint64_t seed);

// The known-answer check that a kernel must pass, on windows, bands, leaves and arenas, before it is chosen.
bool passes_self_check(const Kernel& kernel);

}  // namespace tilelife::kernel
