#pragma once

#include "driver/commands/command.hpp"

namespace tilelife::driver {

inline constexpr std::string_view kProgramSummary =
    "run Conway's Game of Life and other two-state rules, fast and exactly";
inline constexpr std::string_view kStatusHelp =
    "0 done; 1 a failure to read or write; 2 a bad option or bad input; 3 stopped at a limit; 4 a check "
    "differs; 128+n ended by signal n.";

std::string program_help(const std::string& program, const std::vector<Command>& commands);
std::string command_help(const std::string& program, const Command& command);
// "-g, --generations N"
std::string option_term(const Option& option);
// "run [PATTERN] [options]"
std::string command_synopsis(const Command& command);
std::string version_text(const std::string& program);

}  // namespace tilelife::driver
