#include "driver/commands/common_options.hpp"

#include <fmt/format.h>

#include "driver/analysis/fate_finder.hpp"
#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace {

Reading parse_reading(std::string_view text) {
  const std::string name = lower(text);
  if (name == "matrix") return Reading::kMatrix;
  if (name == "coordinates") return Reading::kCoordinates;
  if (name == "picture") return Reading::kPicture;
  if (name == "plaintext") return Reading::kPlaintext;
  throw BadValue(in_quotes(text) + " is not a reading; choose matrix, coordinates, picture or plaintext");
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

Option rule_option() {
  return {"-r,--rule", "RULE",
          "Such as B36/S23, HighLife, B2-a/S12 or B3/S23:T100,100. Default: the file's, or B3/S23"};
}

Options engine_options() {
  const Options own = {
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
  const bool exists = std::ranges::count(kernel::kKernelNames, lower(name)) != 0;
  throw BadValue(fmt::format("{} {}; choose from {}", in_quotes(name),
                             exists ? "does not run on this processor" : "is not a kernel",
                             join(kernel::usable_kernels(), ", ", &kernel::Kernel::name)));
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
  options.threads = threads_within(options.threads, memory);
  const std::string method = arguments.choice("--engine", {"auto", "tiles", "hash"});
  options.method = method == "auto"   ? tiles::Method::kAuto
                   : method == "hash" ? tiles::Method::kHash
                                      : tiles::Method::kTiles;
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
  return arguments.count("--limit").value_or(kDefaultFateLimit);
}

Option scale_option() {
  return {"--scale", "N", "Pixels for each cell of a picture, up to 1,024. Default: whatever fits a screen"};
}

std::optional<Coord> parse_scale_option(const Arguments& arguments) {
  return arguments.count("--scale", 1, 1024);
}

Option pattern_argument(const std::string& value_name) {
  return {"PATTERN", value_name,
          "A pattern, job or snapshot file; - for standard input; an apgcode; an RLE such as 'b2o$2o$bo!'; "
          "or one of: " +
              join(known_patterns(), ", ", &KnownPattern::name)};
}

Option pick_option() { return {"--pick", "N", "Take the Nth of several patterns in one file. Default 1"}; }

Options board_options() {
  return {{"--board", "EDGES",
           "torus or walls: run on the whole picture, matrix, image or soup, counted from its corner. Or "
           "give a size, like torus:100x80"},
          {"--from", "FORMAT",
           "matrix, coordinates, picture or plaintext, where a file could be read in two ways"},
          {"--invert", "", "Swap live and dead on reading. Otherwise 0 is dead in every image and array"}};
}

LoadOptions parse_load_options(const Arguments& arguments, const tiles::EngineOptions& engine) {
  return {.engine = engine,
          .rule = arguments.get("--rule", parse_rule),
          .pick = arguments.count("--pick", 1),
          .from = arguments.get("--from", parse_reading).value_or(Reading::kByContent),
          .board = arguments.get("--board", parse_board),
          .invert = arguments.has("--invert")};
}

Options pattern_options() {
  return joined({{pattern_argument("[PATTERN]"), pick_option(), {"--soup", "WxH", "Start from random cells"}},
                 soup_options(),
                 {{"--index", "I", "Which soup of the seed, as numbered by batch. Default 0"},
                  {"--soup-id", "ID",
                   "Start from Catagolue's soup of this id; --symmetry then takes its names, such as D4_+1"},
                  {"--scatter", "PATTERN", "Start from copies of a pattern, placed and turned at random"},
                  {"--count", "N", "How many copies"},
                  {"--area", "WxH", "Where they are placed"},
                  rule_option()},
                 board_options()});
}

StartRequest parse_start(const Arguments& arguments, const tiles::EngineOptions& engine) {
  StartRequest start = {.reading = parse_load_options(arguments, engine)};
  const bool is_soup = arguments.has("--soup") || arguments.has("--soup-id");
  if (!is_soup) arguments.forbid({"--density", "--index", "--symmetry"}, "goes only with --soup");
  if (!arguments.has("--scatter")) arguments.forbid({"--count", "--area"}, "goes only with --scatter");
  if (const std::optional<std::string> pattern = arguments.text("PATTERN")) {
    arguments.forbid({"--soup", "--soup-id", "--scatter"},
                     "takes the place of a pattern; give one or the other");
    arguments.forbid({"--seed"}, "goes only with --soup or --scatter");
    start.pattern = *pattern;
    return start;
  }
  arguments.forbid({"--pick"}, "goes only with a pattern file");
  if (!arguments.has("--check")) arguments.forbid({"--from", "--invert"}, "goes only with a file to read");
  if (is_soup) {
    arguments.forbid({"--scatter"}, "cannot go with --soup");
    start.soup.emplace(parse_soup_options(arguments)).index = arguments.count("--index").value_or(0);
  } else if (const std::optional<std::string> copied = arguments.text("--scatter")) {
    const std::optional<std::uint64_t> count = arguments.count("--count");
    const std::optional<Size> area = arguments.get("--area", parse_size);
    if (!count || !area) throw BadValue("--scatter needs --count N and --area WxH");
    start.pattern = *copied;
    start.scatter = {*count, *area, arguments.count("--seed").value_or(1)};
  } else {
    throw BadValue(
        "no pattern was given; name a file, - for standard input, a built-in such as glider, or use --soup "
        "WxH");
  }
  return start;
}

}  // namespace tilelife::driver
