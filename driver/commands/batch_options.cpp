#include <fmt/format.h>
#include <unistd.h>

#include "driver/commands/batch_command.hpp"
#include "driver/commands/common_options.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/box_patterns.hpp"
#include "driver/tasks/check_method.hpp"

namespace tilelife::driver {
namespace {

std::vector<Kind> parse_kinds(std::string_view text) {
  std::vector<Kind> kinds;
  for (const std::string_view name : split(text, ",")) {
    const auto* known = std::ranges::find(kKindNames, lower(trim(name)));
    if (known == std::end(kKindNames)) {
      throw BadValue(in_quotes(name) + " is not a kind; choose from " +
                     join(std::vector<std::string>(std::begin(kKindNames), std::end(kKindNames)), ", "));
    }
    kinds.push_back(static_cast<Kind>(known - kKindNames));
  }
  return kinds;
}

void parse_soups(const Arguments& arguments, BatchPlan& plan) {
  arguments.forbid({"FILE", "--all"}, "cannot go with --soups");
  plan.source = BatchPlan::Source::kSoups;
  plan.soup = parse_soup_options(arguments);
  plan.count = arguments.count("--soups").value_or(0);
  plan.first = arguments.count("--first", 0, ~plan.count).value_or(0);
  check_soup(plan.soup, plan.rule.value_or(tiles::Rule()), plan.engine);
}

void parse_source(const Arguments& arguments, BatchPlan& plan) {
  if (arguments.has("--soups")) return parse_soups(arguments, plan);
  arguments.forbid({"--soup", "--first", "--density", "--symmetry", "--seed"}, "goes only with --soups N");
  if (const std::optional<Size> box = arguments.get("--all", parse_size)) {
    arguments.forbid({"FILE"}, "cannot go with --all");
    if (box->width > kMostBoxCells / box->height)
      throw BadValue(fmt::format("--all: a box may have at most {} cells", kMostBoxCells));
    plan.source = BatchPlan::Source::kBox;
    plan.box = *box;
    plan.skips_turns = !plan.rule || is_isotropic(plan.rule->table());
    plan.first = 1;
    plan.count = (std::uint64_t{1} << (box->width * box->height)) - 1;
    return;
  }
  plan.paths = arguments.all("FILE");
  if (plan.paths.empty() && isatty(STDIN_FILENO) != 0)
    throw BadValue("no input was given; name files or folders, or use --soups N or --all WxH");
  if (plan.paths.empty()) plan.paths = {"-"};
}

}  // namespace

BatchPlan parse_batch_plan(const Arguments& arguments) {
  BatchPlan plan;
  plan.engine = parse_engine_options(arguments);
  // Every core may hold an input at once. Dividing by --threads would make rows depend on it.
  if (!arguments.has("--max-memory")) plan.engine.memory_limit /= default_threads(cgroup_limits());
  plan.rule = arguments.get("--rule", parse_rule);
  if (plan.rule) check_method(plan.engine, *plan.rule);
  parse_source(arguments, plan);

  const std::string format = arguments.choice("--format", {"csv", "json", "none"});
  if (format != "none") plan.format = format == "csv" ? RowFormat::kCsv : RowFormat::kJson;
  if (!plan.format)
    arguments.forbid({"--kind", "--period", "--min-lifespan"}, "chooses rows, and --format none writes none");
  plan.goal = arguments.get("--generations", parse_goal);
  if (plan.goal)
    arguments.forbid({"--limit", "--census", "--kind", "--period", "--min-lifespan"},
                     "concerns fates, so cannot go with --generations");
  if (!plan.goal) arguments.forbid({"--digest"}, "goes only with --generations");
  plan.with_digest = arguments.has("--digest");
  plan.limit = parse_limit_option(arguments);
  plan.filter = {arguments.get("--kind", parse_kinds).value_or(std::vector<Kind>()),
                 arguments.count("--period", 1), arguments.count("--min-lifespan")};
  return plan;
}

Command batch_command() {
  const Options inputs = {
      {"FILE", "[FILE...]",
       "Pattern files, files of several RLEs, or folders. Default: RLEs on standard input", true},
      {"--soups", "N", "Run N random soups"},
      {"--soup", "WxH", "Their size. Default 16x16"},
      {"--first", "I", "The index of the first. Default 0"}};
  const Options own = {
      {"--all", "WxH", "Run every pattern that fits this box, up to symmetry"},
      limit_option(),
      {"-g,--generations", "N", "Report the state at generation N instead of the fate"},
      {"--digest", "", "With -g, add a fingerprint of the cells and their positions"},
      {"-f,--format", "F", "csv (the default), json or none"},
      {"--kind", "LIST",
       "Only rows of these kinds: dies, still, oscillator, spaceship, ash, growing, unknown"},
      {"--period", "N", "Only rows in which the whole, or some object, has this period"},
      {"--min-lifespan", "N", "Only rows that take at least N generations to settle"},
      {"--census", "FILE", "Write the total of each object as CSV, with a sample input"},
      {"-o,--output", "FILE", "Write the rows here as they come, and keep FILE.resume beside it"},
      {"--resume", "", "Carry on the batch that was writing to -o FILE"}};
  return {"batch", "Run many patterns or soups on all cores",
          joined({inputs, soup_options(), own, {method_option()}, engine_options()}),
          "tilelife batch --soups 100000 -f none --census census.csv\n"
          "tilelife batch --all 3x3 --kind still\n"
          "tilelife batch patterns/ -g 1000 --digest -o rows.csv --resume",
          [](const Arguments& arguments) {
            return run_batch(arguments, [](const BatchPlan& plan, const NextChunk& next,
                                           const TakeResult& take) { ChunkExecutor(plan).run(next, take); });
          }};
}

}  // namespace tilelife::driver
