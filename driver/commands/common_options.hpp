// The options that several commands share, and what they build.
#pragma once

#include "driver/commands/command.hpp"
#include "driver/patterns/start.hpp"

namespace tilelife::driver {

using Options = std::vector<Option>;

Options joined(const std::vector<Options>& groups);

// --max-memory and --max-time.
Options limit_options();
Option rule_option();
// The limits, and --threads, --kernel, --no-coasting and --quiet.
Options engine_options();
Option method_option();
// Reads --engine too. Also puts the process under its limits of memory and time.
tiles::EngineOptions parse_engine_options(const Arguments& arguments);
const kernel::Kernel* parse_kernel(std::string_view name);

// --density, --seed and --symmetry.
Options soup_options();
// Reads --soup, --root and --soup-id too.
Soup parse_soup_options(const Arguments& arguments);

Option limit_option();
Generation parse_limit_option(const Arguments& arguments);

Option scale_option();
std::optional<Coord> parse_scale_option(const Arguments& arguments);

Option pattern_argument(const std::string& value_name);
Option pick_option();
// --board, --from and --invert.
Options board_options();
// Reads --rule and --pick too.
LoadOptions parse_load_options(const Arguments& arguments, const tiles::EngineOptions& engine);
// The PATTERN argument, --soup and --scatter in its place, and the rule and board.
Options pattern_options();
StartRequest parse_start(const Arguments& arguments, const tiles::EngineOptions& engine);

}  // namespace tilelife::driver
