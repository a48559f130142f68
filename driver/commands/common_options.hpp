// The options that several commands share, and what they build.
#pragma once

#include "driver/commands/command.hpp"
#include "driver/patterns/start.hpp"

namespace tilelife::driver {

Options joined(const std::vector<Options>& groups);

inline const Option kRuleOption = {
    "-r,--rule", "RULE",
    "Such as B36/S23, HighLife, B2-a/S12 or B3/S23:T100,100. Default: the file's, or B3/S23"};
inline const Option kPickOption = {"--pick", "N", "Take the Nth of several patterns in one file. Default 1"};
inline const Option kLimitOption = {"--limit", "N",
                                    "Search this many generations for a fate. Default 100,000"};
inline const Option kScaleOption = {
    "--scale", "N", "Pixels for each cell of a picture, up to 1,024. Default: whatever fits a screen"};
inline constexpr std::uint64_t kLargestScale = 1024;

inline const Options kBudgetOptions = {
    {"--max-memory", "SIZE", "Such as 512M or 8G. Default: three quarters of what is available"},
    {"--max-time", "SECONDS", "Stop cleanly after this long; 10m, 2h and 1d work too"}};
inline const Option kMethodOption = {
    "--engine", "NAME",
    "tiles, hash (HashLife), or auto (the default), which moves to whichever is faster. Same results"};
// Those of the budget, and --threads, --kernel, --no-coasting and --quiet.
Options engine_options();
// Reads --engine too. Also puts the process under its limits of memory and time.
tiles::EngineOptions parse_engine_options(const Arguments& arguments);
const kernel::Kernel* parse_kernel(std::string_view name);

inline const Options kSoupOptions = {
    {"--density", "D", "The share of a soup's cells that live. Default 0.5"},
    {"--symmetry", "NAME",
     "C1 (none, the default), D2 (mirror), C2 (180), C4 (90), D4 (mirrors) or D8 (all)"},
    {"--seed", "N", "The same seed gives the same cells everywhere. Default 1"}};
// Reads --soup, --root and --soup-id too.
Soup parse_soup_options(const Arguments& arguments);

inline const Options kBoardOptions = {
    {"--board", "EDGES",
     "torus or walls: run on the whole picture, matrix, image or soup, counted from its corner. Or give a "
     "size, like torus:100x80"},
    {"--from", "FORMAT", "matrix, coordinates, picture or plaintext, where a file could be read in two ways"},
    {"--invert", "", "Swap live and dead on reading. Otherwise 0 is dead in every image and array"}};
// Reads --rule and --pick too.
LoadOptions parse_load_options(const Arguments& arguments, const tiles::EngineOptions& engine);

Option pattern_argument(const std::string& value_name);
// That, --soup and --scatter in its place, and the rule and board.
Options pattern_options();
StartRequest parse_start(const Arguments& arguments, const tiles::EngineOptions& engine);

}  // namespace tilelife::driver
