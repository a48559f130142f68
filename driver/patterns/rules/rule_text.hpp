// Rules as text. docs/formats.md lists the spellings.
#pragma once

#include <string>
#include <string_view>

#include "tiles/model/rule.hpp"

namespace tilelife::driver {

// Throws BadValue, naming the kind of rule if it is one that cannot be run.
tiles::Rule parse_rule(std::string_view text);

// Whether parse_rule would succeed.
bool is_rule(std::string_view text);

// Whether this is LifeHistory, LifeSuper or their like, whose patterns use further states as annotations.
bool is_history_rule(std::string_view text);

// The usual spelling, which Golly reads too.
std::string rule_name(const tiles::Rule& rule);

// What follows the colon, such as T100,60. Parsing throws BadValue with what is to be said of the rule. A
// board is spelled as the grid of its size.
tiles::Topology parse_grid(std::string_view text);
std::string grid_name(const tiles::Topology& grid);

// Whether no rotation or reflection changes the rule.
bool is_isotropic(const kernel::RuleTable& table);
// Whether it heeds only a cell's state and the number of its eight neighbours.
bool is_totalistic(const kernel::RuleTable& table);

}  // namespace tilelife::driver
