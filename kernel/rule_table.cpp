#include "kernel/rule_table.hpp"

#include <array>
#include <bit>

#include "kernel/steps.hpp"

namespace tilelife::kernel {
namespace {

unsigned neighbours(unsigned neighbourhood) {
  return static_cast<unsigned>(std::popcount(neighbourhood & ~kCentreBit));
}

// A function of the cell and the ones digit is a table of four bits, numbered cell + 2 * ones.
void split_into_parts(unsigned function, Part (&parts)[2]) {  // NOLINT(modernize-avoid-c-arrays): plain data
  constexpr std::array<unsigned, kParts> kTables = {0b0000, 0b1111, 0b1010, 0b1100, 0b1000, 0b0001};
  for (std::uint8_t a = 0; a < kParts; ++a) {
    for (std::uint8_t b = 0; b < kParts; ++b) {
      if ((kTables[a] ^ kTables[b]) != function) continue;
      parts[0] = static_cast<Part>(a);
      parts[1] = static_cast<Part>(b);
    }
  }
}

Program counting_program(unsigned birth, unsigned survival) {
  // For the populations 2 * pairs and one more.
  const auto function = [&](int pairs) {
    const unsigned dead = birth >> (2 * pairs);
    const unsigned live = survival << 1U >> (2 * pairs);
    return (dead & 1U) | (live & 1U) << 1U | (dead & 2U) << 1U | (live & 2U) << 2U;
  };
  Program program = {.logic = Logic::kTotalistic};
  // A term's coefficient is the XOR of the rule's values at all the numbers that its own covers.
  for (int term = 0; term < kTerms; ++term) {
    unsigned coefficient = 0;
    for (int covered = 0; covered <= term; ++covered)
      coefficient ^= (covered & ~term) == 0 ? function(covered) : 0;
    split_into_parts(coefficient, program.coefficients[term]);
    program.has_end_terms |= coefficient != 0 && (term == 0 || term == kTerms - 1);
  }
  return program;
}

Program fastest_program(const RuleTable& table) {
  unsigned birth = 0;
  unsigned survival = 0;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    if (table[neighbourhood])
      ((neighbourhood & kCentreBit) != 0 ? survival : birth) |= 1U << neighbours(neighbourhood);
  }
  if (table != totalistic_table(birth, survival)) return search_for_steps(table);
  if (birth == 0b1001000 && survival == 0b1100) return {.logic = Logic::kHighLife};
  if (birth == 0b111001000 && survival == 0b111011000) return {.logic = Logic::kDayAndNight};
  return counting_program(birth, survival);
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
  Program program = fastest_program(table);
  program.fills_empty_space = table[0];
  return program;
}

}  // namespace tilelife::kernel
