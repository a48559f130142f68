// A task's first generation. The command line and the library fill in the same request, and it is checked
// here.
#pragma once

#include "driver/patterns/generators/scatter.hpp"
#include "driver/patterns/generators/soup.hpp"
#include "driver/patterns/readers/pattern_file.hpp"
#include "driver/support/system/console.hpp"

namespace tilelife::driver {

struct StartRequest {
  std::string pattern;             // whatever load_pattern takes
  std::optional<Soup> soup;        // in its place
  std::optional<Scatter> scatter;  // of copies of it
  LoadOptions reading;
};

// These throw BadValue: if a board is asked for under a rule that has a grid of its own, and if the engine
// that is asked for cannot run the rule.
void check_board(const LoadOptions& options);
void check_method(tiles::EngineOptions options, const tiles::Rule& rule);

// The rule and board that the options give to a pattern that has this rule, and perhaps a size, of its own.
tiles::Rule rule_for(const LoadOptions& options, const tiles::Rule& own, Size size);

PatternFile make_start(const StartRequest& request);
// The same, and prints any warnings about it.
PatternFile load_start(const StartRequest& request, Console& console);

}  // namespace tilelife::driver
