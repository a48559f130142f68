// A rule in the form that the kernels run. Plain data, like everything in window_bundle.hpp.
#pragma once

#include <cstdint>

#include "kernel/word.hpp"

namespace tilelife::kernel {

enum class Logic : std::uint8_t {
  kConway,    // B3/S23, as a fixed circuit
  kHighLife,  // and likewise these two
  kDayAndNight,
  kTotalistic,  // any other rule that only counts its eight neighbours
  kGeneral,     // any function of the 3x3 neighbourhood
};

// A counting rule is an XOR of products of the cell (bit 0 of a term's number) and the binary digits
// of the neighbourhood's population (bits 1 to 4). Bit n of `birth` or `survival` stands for n neighbours,
// and bit t of the result says whether term t takes part.
inline constexpr unsigned kTerms = 20;
constexpr std::uint32_t terms_of(unsigned birth, unsigned survival) {
  std::uint32_t terms = 0;
  // A term's coefficient is the XOR of the rule's values at all the numbers that its own covers.
  for (unsigned term = 0; term < kTerms; ++term) {
    for (unsigned covered = 0; covered <= term; ++covered) {
      const unsigned counts = covered % 2 == 1 ? survival << 1U : birth;
      if ((covered & ~term) == 0) terms ^= ((counts >> covered / 2) & 1U) << term;
    }
  }
  return terms;
}
inline constexpr std::uint32_t kHighLifeTerms = terms_of(0b1001000, 0b1100);
inline constexpr std::uint32_t kDayAndNightTerms = terms_of(0b111001000, 0b111011000);

// The general path tests *selectors*: first the nine cells of the neighbourhood in reading order, then the
// features of features.hpp. Its gates read and write numbered slots.
inline constexpr int kNeighbourhoodCells = 9;
inline constexpr int kFeatures = 10;
inline constexpr int kSelectors = kNeighbourhoodCells + kFeatures;
inline constexpr int kZeroSlot = 0;
inline constexpr int kOneSlot = 1;
inline constexpr int kFirstGateSlot = 2;
// No function of nine cells needs more than 141 gates.
inline constexpr int kMaxGates = 141;

// slot = selector ? high : low, where the selector is that of the gate's level.
struct Gate {
  std::uint8_t low;
  std::uint8_t high;
};

// A run of gates that share a selector, which therefore stays in registers.
struct Level {
  std::uint8_t selector;
  std::uint8_t gates;
};

struct Program {
  Logic logic;

  std::uint32_t terms;  // for kTotalistic

  // kGeneral: a decision diagram, leaves first. Gate i writes slot kFirstGateSlot + i.
  bool reads_features;
  int level_count;
  int result_slot;
  Level levels[kSelectors];
  Gate gates[kMaxGates];
};

}  // namespace tilelife::kernel
