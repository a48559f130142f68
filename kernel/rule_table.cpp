#include "kernel/rule_table.hpp"

#include <array>
#include <bit>

#include "kernel/diagram.hpp"

namespace tilelife::kernel {
namespace {

unsigned neighbours(unsigned block) { return static_cast<unsigned>(std::popcount(block & ~kCentreBit)); }

bool is_totalistic(const RuleTable& table) {
  unsigned birth = 0;
  unsigned survival = 0;
  for (unsigned block = 0; block < kBlockPatterns; ++block) {
    if (table[block]) ((block & kCentreBit) != 0 ? survival : birth) |= 1U << neighbours(block);
  }
  return table == totalistic_table(birth, survival);
}

// A term's coefficient is the XOR of the rule's values at all the indices that its own covers.
Program totalistic_program(const RuleTable& table) {
  Program program{};
  program.logic = Logic::kTotalistic;
  std::array<bool, std::size(program.terms)> values{};
  for (unsigned block = 0; block < kBlockPatterns; ++block) {
    const auto population = static_cast<unsigned>(std::popcount(block));
    values.at(2 * population + ((block & kCentreBit) != 0 ? 1 : 0)) = table[block];
  }
  for (unsigned term = 0; term < values.size(); ++term) {
    for (unsigned covered = 0; covered <= term; ++covered) {
      if ((covered & ~term) == 0 && values[covered]) program.terms[term] = ~program.terms[term];
    }
  }
  return program;
}

}  // namespace

RuleTable totalistic_table(unsigned birth, unsigned survival) {
  RuleTable table;
  for (unsigned block = 0; block < kBlockPatterns; ++block) {
    table[block] = ((((block & kCentreBit) != 0 ? survival : birth) >> neighbours(block)) & 1U) != 0;
  }
  return table;
}

RuleTable conway_table() {
  static const RuleTable table = totalistic_table(0b1000, 0b1100);
  return table;
}

Program compile(const RuleTable& table) {
  if (table == conway_table()) {
    Program program{};
    program.logic = Logic::kConway;
    return program;
  }
  return is_totalistic(table) ? totalistic_program(table) : diagram_program(table);
}

}  // namespace tilelife::kernel
