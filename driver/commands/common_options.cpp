#include "driver/commands/common_options.hpp"

#include <fmt/format.h>

#include "driver/analysis/fate_finder.hpp"
#include "driver/patterns/generators/scatter.hpp"
#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/check_method.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace {

PatternFile soup_start(const Arguments& arguments, const LoadOptions& options) {
  Soup soup = parse_soup_options(arguments);
  soup.index = arguments.count("--index").value_or(0);
  tiles::Rule rule = options.rule.value_or(tiles::Rule());
  if (options.board) rule = on_board(rule, *options.board, soup.size);
  check_soup(soup, rule, options.engine);
  const bool is_shared = options.remote != nullptr && !soup.catagolue;
  return {
      .pattern = is_shared ? options.remote->make_soup(soup, rule) : make_soup(soup, rule, options.engine),
      .extent = soup.size};
}

PatternFile scatter_start(const Arguments& arguments, const LoadOptions& options) {
  const std::optional<std::uint64_t> count = arguments.count("--count");
  const std::optional<Size> area = arguments.get("--area", parse_size);
  if (!count || !area) throw BadValue("--scatter needs --count N and --area WxH");
  // With --rule, the pattern's own rule and grid have no say.
  const PatternFile one = load_pattern(arguments.text("--scatter").value_or(""),
                                       {.engine = options.engine,
                                        .rule = options.rule ? std::optional(tiles::Rule()) : std::nullopt,
                                        .needs_tiles = true});
  tiles::Rule rule = options.rule.value_or(one.pattern->rule());
  if (options.board) rule = on_board(rule, *options.board, *area);
  return {.pattern = make_scatter({*count, *area, arguments.count("--seed").value_or(1)}, *one.pattern, rule,
                                  options.engine, options.remote),
          .warnings = one.warnings};
}

PatternFile make_start(const Arguments& arguments, const LoadOptions& options) {
  const bool is_soup = arguments.has("--soup") || arguments.has("--soup-id");
  if (!is_soup) arguments.forbid({"--density", "--index", "--symmetry"}, "goes only with --soup");
  if (!arguments.has("--scatter")) arguments.forbid({"--count", "--area"}, "goes only with --scatter");
  if (const std::optional<std::string> pattern = arguments.text("PATTERN")) {
    arguments.forbid({"--soup", "--soup-id", "--scatter"},
                     "takes the place of a pattern; give one or the other");
    arguments.forbid({"--seed"}, "goes only with --soup or --scatter");
    return load_pattern(*pattern, options);
  }
  arguments.forbid({"--pick"}, "goes only with a pattern file");
  if (!arguments.has("--check")) arguments.forbid({"--from", "--invert"}, "goes only with a file to read");
  if (is_soup) {
    arguments.forbid({"--scatter"}, "cannot go with --soup");
    return soup_start(arguments, options);
  }
  if (arguments.has("--scatter")) return scatter_start(arguments, options);
  throw BadValue(
      "no pattern was given; name a file, - for standard input, a built-in such as glider, or use --soup "
      "WxH");
}

}  // namespace

Options joined(const std::vector<Options>& groups) {
  Options all;
  for (const Options& group : groups) all.insert(all.end(), group.begin(), group.end());
  return all;
}

Options limit_options() {
  return {{"--max-memory", "SIZE", "Such as 512M or 8G. Default: three quarters of what is available"},
          {"--max-time", "SECONDS", "Stop cleanly after this long; 10m, 2h and 1d work too"}};
}

Options engine_options() {
  const Options own = {
      {"-r,--rule", "RULE",
       "Such as B36/S23, HighLife, B2-a/S12 or B3/S23:T100,100. Default: the file's, or B3/S23"},
      {"-t,--threads", "N", "Default: the cores available"},
      {"--kernel", "NAME",
       "scalar, sse2, avx2, avx512 or neon. Default: the best here. Results depend on neither this nor "
       "the threads"},
      {"--no-coasting", "",
       "Step lone spaceships and oscillators too, rather than work out where they will be. Same results"}};
  return joined({own, limit_options(), {{"-q,--quiet", "", "Leave out progress and the closing summary"}}});
}

Option method_option() {
  return {"--engine", "NAME",
          "tiles, hash (HashLife), or auto (the default), which moves to whichever is faster. Same results"};
}

const kernel::Kernel* parse_kernel(std::string_view name) {
  if (const kernel::Kernel* found = kernel::find_kernel(lower(name))) return found;
  std::vector<std::string> usable;
  for (const kernel::Kernel* kernel : kernel::usable_kernels()) usable.emplace_back(kernel->name);
  const bool exists = std::ranges::count(kernel::kKernelNames, lower(name)) != 0;
  throw BadValue(fmt::format("{} {}; choose from {}", in_quotes(name),
                             exists ? "does not run on this processor" : "is not a kernel",
                             join(usable, ", ")));
}

tiles::EngineOptions parse_engine_options(const Arguments& arguments) {
  const CgroupLimits limits = cgroup_limits();
  const std::uint64_t memory =
      arguments.get("--max-memory", parse_bytes).value_or(default_memory_limit(limits));
  limit_heap(memory);
  if (const auto seconds = arguments.get("--max-time", parse_seconds)) set_time_limit(*seconds);
  tiles::EngineOptions options = {
      arguments.get("--kernel", parse_kernel).value_or(nullptr),
      static_cast<int>(arguments.count("--threads", 1, kMostThreads).value_or(default_threads(limits))),
      memory, !arguments.has("--no-coasting")};
  const std::string method = arguments.choice("--engine", {"auto", "tiles", "hash"});
  options.method = method == "auto"   ? tiles::Method::kAuto
                   : method == "hash" ? tiles::Method::kHash
                                      : tiles::Method::kTiles;
  return options;
}

tiles::EngineOptions interruptible(tiles::EngineOptions options) {
  options.interrupt = tiles::Interrupt(stop_flag());
  return options;
}

Options soup_options() {
  return {{"--density", "D", "The share of a soup's cells that live. Default 0.5"},
          {"--symmetry", "NAME",
           "C1 (none, the default), D2 (mirror), C2 (180), C4 (90), D4 (mirrors) or D8 (all)"},
          {"--seed", "N", "The same seed gives the same cells everywhere. Default 1"}};
}

Soup parse_soup_options(const Arguments& arguments) {
  Soup soup;
  if (const auto root = arguments.text(arguments.has("--root") ? "--root" : "--soup-id")) {
    arguments.forbid({"--soup", "--density", "--seed", "--index"},
                     "cannot go with Catagolue's soups, which their ids settle");
    soup.catagolue = {
        *root, arguments.get("--symmetry", parse_catagolue_symmetry).value_or(parse_catagolue_symmetry("C1")),
        arguments.has("--soup-id")};
    soup.size = soup.catagolue->symmetry->size();
    return soup;
  }
  soup.size = arguments.get("--soup", parse_size).value_or(soup.size);
  soup.density = arguments.get("--density", parse_fraction).value_or(soup.density);
  soup.seed = arguments.count("--seed").value_or(soup.seed);
  soup.symmetry = arguments.get("--symmetry", parse_symmetry).value_or(soup.symmetry);
  return soup;
}

Option limit_option() { return {"--limit", "N", "Search this many generations for a fate. Default 100,000"}; }

Generation parse_limit_option(const Arguments& arguments) {
  return arguments.count("--limit", 0, Generation{1} << 60).value_or(kDefaultFateLimit);
}

Option scale_option() {
  return {"--scale", "N", "Pixels for each cell of a picture, up to 1,024. Default: whatever fits a screen"};
}

std::optional<Coord> parse_scale_option(const Arguments& arguments) {
  return arguments.count("--scale", 1, 1024);
}

Option pattern_argument(const std::string& value_name) {
  std::vector<std::string> names;
  for (const KnownPattern& known : known_patterns()) names.emplace_back(known.name);
  return {"PATTERN", value_name,
          "A pattern, job or snapshot file; - for standard input; an apgcode; an RLE such as 'b2o$2o$bo!'; "
          "or one of: " +
              join(names, ", ")};
}

Option pick_option() { return {"--pick", "N", "Take the Nth of several RLEs in one file. Default 1"}; }

Options board_options() {
  return {{"--board", "EDGES",
           "torus or walls: run on the whole picture, matrix, image or soup, counted from its corner. Or "
           "give a size, like torus:100x80"},
          {"--from", "FORMAT",
           "matrix, coordinates, picture or plaintext, where a file could be read in two ways"},
          {"--invert", "", "Swap live and dead on reading. Otherwise 0 is dead in every image and array"}};
}

LoadOptions parse_load_options(const Arguments& arguments, const tiles::EngineOptions& engine,
                               RemoteStore* remote) {
  LoadOptions options = {.engine = engine,
                         .rule = arguments.get("--rule", parse_rule),
                         .pick = arguments.count("--pick", 1).value_or(1),
                         .from = arguments.get("--from", parse_reading).value_or(Reading::kByContent),
                         .board = arguments.get("--board", parse_board),
                         .invert = arguments.has("--invert"),
                         .remote = remote};
  if (options.rule && options.rule->topology().bounded())
    arguments.forbid({"--board"},
                     "cannot go with a --rule that has a grid; write the size as in torus:100x80");
  return options;
}

Options pattern_options() {
  return joined({{pattern_argument("[PATTERN]"), pick_option(), {"--soup", "WxH", "Start from random cells"}},
                 soup_options(),
                 {{"--index", "I", "Which soup of the seed, as numbered by batch. Default 0"},
                  {"--soup-id", "ID",
                   "Start from Catagolue's soup of this id; --symmetry then takes its names, such as D4_+1"},
                  {"--scatter", "PATTERN", "Start from copies of a pattern, placed and turned at random"},
                  {"--count", "N", "How many copies"},
                  {"--area", "WxH", "Where they are placed"}},
                 board_options()});
}

PatternFile load_start(const Arguments& arguments, const tiles::EngineOptions& options, Console& console,
                       RemoteStore* remote) {
  PatternFile start = make_start(arguments, parse_load_options(arguments, options, remote));
  check_method(options, start.pattern->rule());
  for (const std::string& warning : start.warnings) console.warn(warning);
  if (const auto text = rule_caveat(start.pattern->rule()); !text.empty())
    console.warn(caveat("tilelife", text));
  return start;
}

}  // namespace tilelife::driver
