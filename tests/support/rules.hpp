// Random rules of each family, as tables.
#pragma once

#include <algorithm>
#include <random>

#include "kernel/rule_table.hpp"

namespace tilelife::test {

// The least of the eight rotations and reflections of a 3x3 neighbourhood.
inline unsigned least_image(unsigned neighbourhood) {
  unsigned least = neighbourhood;
  for (int symmetry = 1; symmetry < 8; ++symmetry) {
    unsigned image = 0;
    for (int cell = 0; cell < 9; ++cell) {
      int dx = cell % 3 - 1;
      int dy = cell / 3 - 1;
      if ((neighbourhood & kernel::neighbour_bit(dx, dy)) == 0) continue;
      if ((symmetry & 4) != 0) std::swap(dx, dy);
      image |= kernel::neighbour_bit((symmetry & 1) != 0 ? -dx : dx, (symmetry & 2) != 0 ? -dy : dy);
    }
    least = std::min(least, image);
  }
  return least;
}

inline kernel::RuleTable random_totalistic_table(std::mt19937_64& random) {
  const unsigned birth = random() % 512;
  return kernel::totalistic_table(birth, random() % 512);
}

inline kernel::RuleTable random_table(std::mt19937_64& random) {
  kernel::RuleTable table;
  for (unsigned neighbourhood = 0; neighbourhood < kernel::kNeighbourhoods; ++neighbourhood)
    table[neighbourhood] = random() % 2 == 0;
  return table;
}

inline kernel::RuleTable random_isotropic_table(std::mt19937_64& random) {
  kernel::RuleTable table = random_table(random);
  for (unsigned neighbourhood = 0; neighbourhood < kernel::kNeighbourhoods; ++neighbourhood)
    table[neighbourhood] = table[least_image(neighbourhood)];
  return table;
}

}  // namespace tilelife::test
