// Hensel's letters for the arrangements of a cell's live neighbours.
#pragma once

#include <string_view>

namespace tilelife::driver {

// The letters for this many neighbours, in alphabetical order; none for 0 and 8.
std::string_view hensel_letters(int neighbours);

// The letter of a 3x3 neighbourhood, as an index of a rule table; '\0' where its count has none.
char hensel_letter(unsigned neighbourhood);

}  // namespace tilelife::driver
