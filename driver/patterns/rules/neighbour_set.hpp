// How rules name a cell's neighbours, for both reading and writing them.
#pragma once

#include <bit>
#include <string_view>

#include "kernel/rule_table.hpp"

namespace tilelife::driver {

// The cells of the 3x3 neighbourhood that a rule looks at, and the suffix that says so.
struct NeighbourSet {
  std::string_view suffix;
  unsigned neighbours;

  [[nodiscard]] constexpr int size() const { return std::popcount(neighbours); }
  [[nodiscard]] constexpr int count(unsigned neighbourhood) const {
    return std::popcount(neighbourhood & neighbours);
  }

  // A neighbourhood's bit in a MAP rule: its cells and centre, closed up in reading order.
  [[nodiscard]] constexpr unsigned map_index(unsigned neighbourhood) const {
    unsigned index = 0;
    for (unsigned bit = kernel::kNeighbourhoods / 2; bit != 0; bit /= 2) {
      if (((neighbours | kernel::kCentreBit) & bit) != 0)
        index = 2 * index + ((neighbourhood & bit) != 0 ? 1 : 0);
    }
    return index;
  }
  // How many characters a MAP rule takes, at six bits each.
  [[nodiscard]] constexpr std::size_t map_length() const { return ((std::size_t{2} << size()) + 5) / 6; }
};

inline constexpr NeighbourSet kMoore = {"", 0b111'101'111};
inline constexpr NeighbourSet kVonNeumann = {"V", 0b010'101'010};
inline constexpr NeighbourSet kHexagonal = {"H", 0b110'101'011};
inline constexpr NeighbourSet kNeighbourSets[] = {kMoore, kVonNeumann, kHexagonal};

// Hensel's letters for this many neighbours, in alphabetical order; none for 0 and 8.
std::string_view hensel_letters(int neighbours);

// The letter of a 3x3 neighbourhood, as an index of a rule table; '\0' where its count has none.
char hensel_letter(unsigned neighbourhood);

inline constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace tilelife::driver
