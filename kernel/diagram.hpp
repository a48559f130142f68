#pragma once

#include "kernel/rule_table.hpp"

namespace tilelife::kernel {

// Searches for a small decision diagram that computes `table` from the neighbourhood's selectors.
Program diagram_program(const RuleTable& table);

}  // namespace tilelife::kernel
