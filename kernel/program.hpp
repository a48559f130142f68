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
  kGeneral,     // any function of the 3x3 neighbourhood, as a list of steps
};

// A counting rule is a polynomial in the twos, fours and eights of the neighbourhood's population: its
// terms are 1, twos, fours, twos & fours, and eights. Their coefficients are functions of the cell and the
// ones digit, and each of the sixteen such functions is the XOR of two of these.
enum Part : std::uint8_t { kNever, kAlways, kCell, kOnes, kCellAndOnes, kNeitherCellNorOnes, kParts };
inline constexpr int kTerms = 5;

// Steps read and write numbered slots: the nine cells in reading order, the facts about them that
// features.hpp defines, and then whatever the steps store.
inline constexpr int kFirstFeatureSlot = 9;
inline constexpr int kFirstTurnSlot = 16;
inline constexpr int kFirstFreeSlot = 19;
inline constexpr int kSlots = 80;
inline constexpr int kMaxSteps = 383;  // enough for 128 loads, a store and a choice to join each, and the end

// A step changes the accumulator, by its slots x and y. operations.hpp numbers the ways.
struct Step {
  std::uint8_t operation;
  std::uint8_t x;
  std::uint8_t y;
};

struct Program {
  Logic logic;
  bool fills_empty_space;  // an empty neighbourhood gives birth

  // For kTotalistic.
  Part coefficients[kTerms][2];
  bool has_end_terms;  // the first and the last, which most rules lack

  // For kGeneral. The next state is what the steps leave in the accumulator.
  bool reads_features;
  unsigned turns;  // which of the dearest features
  int slots;       // that they use
  Step steps[kMaxSteps];
};

}  // namespace tilelife::kernel
