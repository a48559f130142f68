#include "driver/commands/common_options.hpp"

#include <fmt/format.h>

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

Options engine_options() {
  const Options own = {
      {"-t,--threads", "N", "Default: the cores available"},
      {"--kernel", "NAME",
       "scalar, sse2, avx2, avx512 or neon. Default: the best here. Results depend on neither this nor "
       "the threads"},
      {"--no-coasting", "",
       "Step lone spaceships and oscillators too, rather than work out where they will be. Same results"}};
  return joined({own, kBudgetOptions, {{"-q,--quiet", "", "Leave out progress and the closing summary"}}});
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
  const auto threads = arguments.count("--threads", 1, kMostThreads).value_or(default_threads(limits));
  const std::string method = arguments.choice("--engine", {"auto", "tiles", "hash"});
  return {.kernel = arguments.get("--kernel", parse_kernel).value_or(nullptr),
          .threads = threads_within(static_cast<int>(threads), memory),
          .memory_limit = memory,
          .coasting = !arguments.has("--no-coasting"),
          .method = method == "auto"   ? tiles::Method::kAuto
                    : method == "hash" ? tiles::Method::kHash
                                       : tiles::Method::kTiles};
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

Option pattern_argument(const std::string& value_name) {
  return {"PATTERN", value_name,
          "A pattern, job or snapshot file; - for standard input; an apgcode; an RLE such as 'b2o$2o$bo!'; "
          "or one of: " +
              join(known_patterns(), ", ", &KnownPattern::name)};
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
  return joined({{pattern_argument("[PATTERN]"), kPickOption, {"--soup", "WxH", "Start from random cells"}},
                 kSoupOptions,
                 {{"--index", "I", "Which soup of the seed, as numbered by batch. Default 0"},
                  {"--soup-id", "ID",
                   "Start from Catagolue's soup of this id; --symmetry then takes its names, such as D4_+1"},
                  {"--scatter", "PATTERN", "Start from copies of a pattern, placed and turned at random"},
                  {"--count", "N", "How many copies"},
                  {"--area", "WxH", "Where they are placed"},
                  kRuleOption},
                 kBoardOptions});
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
