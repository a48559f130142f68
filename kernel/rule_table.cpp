#include "kernel/rule_table.hpp"

#include <bit>

#include "kernel/diagram.hpp"

namespace tilelife::kernel {
namespace {

unsigned neighbours(unsigned neighbourhood) {
  return static_cast<unsigned>(std::popcount(neighbourhood & ~kCentreBit));
}

}  // namespace

RuleTable totalistic_table(unsigned birth, unsigned survival) {
  RuleTable table;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    table[neighbourhood] =
        ((((neighbourhood & kCentreBit) != 0 ? survival : birth) >> neighbours(neighbourhood)) & 1U) != 0;
  }
  return table;
}

RuleTable conway_table() {
  static const RuleTable table = totalistic_table(0b1000, 0b1100);
  return table;
}

Program compile(const RuleTable& table) {
  if (table == conway_table()) return {.logic = Logic::kConway};
  if (table == totalistic_table(0b1001000, 0b1100)) return {.logic = Logic::kHighLife};
  if (table == totalistic_table(0b111001000, 0b111011000)) return {.logic = Logic::kDayAndNight};
  return diagram_program(table);
}

}  // namespace tilelife::kernel
