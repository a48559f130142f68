#include <fmt/format.h>
#include <unistd.h>

#include "driver/commands/batch_command.hpp"
#include "driver/commands/common_options.hpp"
#include "driver/patterns/common_names.hpp"
#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/batch_input.hpp"
#include "driver/tasks/batch/box_patterns.hpp"
#include "driver/tasks/batch/census_table.hpp"
#include "driver/tasks/check_method.hpp"
#include "tiles/engines/make_engine.hpp"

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

// The label that a census has for an object, from its name or any apgcode for it.
std::string parse_object(std::string_view text, const BatchPlan& plan) {
  if (const KnownPattern* known = find_known_pattern(text); known != nullptr && !known->apgcode.empty())
    return std::string(known->apgcode);
  for (const NamedObject& object : named_objects()) {
    if (name_key(object.name) == name_key(text)) return std::string(object.apgcode);
  }
  if (text.starts_with("yl") || text.starts_with("ov_") || !is_object_label(text)) return std::string(text);
  std::unique_ptr<ByteSource> source = text.starts_with('x') ? open_built_in(text) : nullptr;
  if (!source) throw BadValue(in_quotes(text) + " is not an apgcode, such as xq4_153, or an object's name");
  if (plan.sweep.rules.size() > 1) return std::string(text);
  const tiles::Rule rule =
      plan.sweep.rules.empty() ? tiles::Rule() : tiles::Rule(plan.sweep.rules[0].table(), {});
  const std::unique_ptr<Engine> engine = tiles::make_engine({});
  engine->load(read_pattern(std::move(source), {.rule = rule}).pattern);
  const Fate fate = FateFinder(1000, {}).fate_of(*engine);
  const bool is_one =
      fate.settled_at == 0 && fate.census && fate.census->size() == 1 && fate.census->at(0).count == 1;
  return is_one ? fate.census->at(0).apgcode : std::string(text);
}

void parse_rules(const Arguments& arguments, const std::vector<std::string>& rules, BatchPlan& plan) {
  Arguments one = arguments;
  for (const std::string& text : rules) {
    one.set("--rule", {text});
    plan.sweep.rules.push_back(parse_load_options(one, plan.engine).rule.value_or(tiles::Rule()));
    check_method(plan.engine, plan.sweep.rules.back());
  }
  plan.sweep.has_columns = rules.size() > 1 || arguments.has("--rules");
  one.erase("--rule");
  plan.reading = parse_load_options(one, plan.engine);
  plan.reading_options = arguments.retyped({"--board", "--from", "--invert"});
}

void parse_soups(const Arguments& arguments, BatchPlan& plan) {
  arguments.forbid({"FILE", "--all"}, "cannot go with --soups");
  plan.source = BatchPlan::Source::kSoups;
  arguments.forbid({"--from", "--invert"}, "goes only with files");
  Arguments one_soup = arguments;
  if (!arguments.has("--root") && has_any_of(arguments.text("--density").value_or(""), ":")) {
    plan.sweep.densities = arguments.get("--density", parse_densities).value_or(std::vector<double>());
    plan.sweep.has_columns = true;
    one_soup.erase("--density");
  }
  plan.soup = parse_soup_options(one_soup);
  plan.count = arguments.count("--soups").value_or(0);
  plan.first = arguments.count("--first", 0, ~plan.count).value_or(0);
  const std::uint64_t densities = std::max<std::size_t>(plan.sweep.densities.size(), 1);
  for (std::uint64_t setting = 0; setting < plan.sweep.size(); setting += densities)
    check_soup(plan.soup, BatchInput(plan, {}, setting).soup_rule(), plan.engine);
}

void parse_source(const Arguments& arguments, BatchPlan& plan) {
  if (arguments.has("--soups")) return parse_soups(arguments, plan);
  arguments.forbid({"--soup", "--first", "--density", "--symmetry", "--seed", "--root"},
                   "goes only with --soups N");
  if (const std::optional<Size> box = arguments.get("--all", parse_size)) {
    arguments.forbid({"FILE"}, "cannot go with --all");
    if (box->width > kMostBoxCells / box->height)
      throw BadValue(fmt::format("--all: a box may have at most {} cells", kMostBoxCells));
    plan.source = BatchPlan::Source::kBox;
    plan.box = *box;
    plan.skips_turns =
        !plan.reading.board && std::ranges::all_of(plan.sweep.rules, is_isotropic, &tiles::Rule::table);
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

std::vector<std::string> listed_rules(const Arguments& arguments) {
  std::vector<std::string> rules = arguments.all("--rule");
  if (const std::optional<std::string> path = arguments.text("--rules")) {
    const std::vector<std::string> more = read_rule_list(*path);
    rules.insert(rules.end(), more.begin(), more.end());
  }
  return rules;
}

BatchPlan parse_batch_plan(const Arguments& arguments, const std::vector<std::string>& rules) {
  BatchPlan plan;
  plan.engine = parse_engine_options(arguments);
  // Every core may hold an input at once. Dividing by --threads would make rows depend on it.
  if (!arguments.has("--max-memory")) plan.engine.memory_limit /= default_threads(cgroup_limits());
  parse_rules(arguments, rules, plan);
  parse_source(arguments, plan);
  if (plan.count > ~std::uint64_t{0} / plan.sweep.size())
    throw BadValue("this sweep would have over 2^64 inputs");

  const std::string format = arguments.choice("--format", {"csv", "json", "none"});
  if (format != "none") plan.format = format == "csv" ? RowFormat::kCsv : RowFormat::kJson;
  if (!plan.format)
    arguments.forbid({"--kind", "--period", "--min-lifespan", "--object"},
                     "chooses rows, and --format none writes none");
  plan.goal = arguments.get("--generations", parse_goal);
  if (plan.goal)
    arguments.forbid({"--limit", "--census", "--kind", "--period", "--min-lifespan", "--object"},
                     "concerns fates, so cannot go with --generations");
  if (!plan.goal) arguments.forbid({"--digest", "--every"}, "goes only with --generations");
  if (!arguments.has("--census")) arguments.forbid({"--samples"}, "goes only with --census");
  plan.samples = arguments.count("--samples", 1, kMostSamples).value_or(1);
  plan.every = arguments.get("--every", parse_every);
  if (plan.source != BatchPlan::Source::kFiles && plan.every && plan.goal &&
      plan.every->count_up_to(plan.goal->number) > kMostRowsForInput)
    throw BadValue("each input would have over " + counted(kMostRowsForInput, "row") +
                   "; use a larger --every");
  plan.with_digest = arguments.has("--digest");
  plan.limit = parse_limit_option(arguments);
  plan.filter = {arguments.get("--kind", parse_kinds).value_or(std::vector<Kind>()),
                 arguments.count("--period", 1), arguments.count("--min-lifespan"),
                 arguments.get("--object", [&](std::string_view text) { return parse_object(text, plan); })
                     .value_or("")};
  return plan;
}

Command batch_command() {
  const Options inputs = {
      {"FILE", "[FILE...]",
       "Patterns as for run, files of several RLEs, or folders. Default: RLEs on standard input", true},
      {"--soups", "N", "Run N random soups"},
      {"--soup", "WxH", "Their size. Default 16x16"},
      {"--first", "I", "The index of the first. Default 0"},
      {"--root", "TEXT",
       "Run Catagolue's soups, whose ids are TEXT and then the index; --symmetry takes its names"},
      {"--rules", "FILE",
       "Run every input under each rule in this file, one to a line, as repeating -r does"}};
  const Options own = {
      {"--all", "WxH", "Run every pattern that fits this box, up to symmetry"},
      limit_option(),
      {"-g,--generations", "N", "Report the state at generation N instead of the fate"},
      {"-e,--every", "K",
       "With -g, a row for the first generation and each multiple of K, or with xK each power"},
      {"--digest", "", "With -g, add a fingerprint of the cells and their positions"},
      {"-f,--format", "F", "csv (the default), json or none"},
      {"--kind", "LIST",
       "Only rows of these kinds: dies, still, oscillator, spaceship, ash, growing, unknown"},
      {"--period", "N", "Only rows in which the whole, or some object, has this period"},
      {"--min-lifespan", "N", "Only rows that take at least N generations to settle"},
      {"--object", "APGCODE", "Only rows that hold this object, which may also be given by name"},
      {"--census", "FILE", "Write the total of each object as CSV, with a sample input"},
      {"--samples", "K", "Keep the first K inputs that had each object. Default 1"},
      {"-o,--output", "FILE", "Write the rows here as they come, and keep FILE.resume beside it"},
      {"--resume", "", "Carry on the batch that was writing to -o FILE"}};
  Options options =
      joined({inputs, soup_options(), board_options(), own, {method_option()}, engine_options()});
  for (Option& option : options) {
    if (option.key() == "--density") option.help += ". A:B:STEP runs each soup at every density from A to B";
    if (option.key() == "--max-memory") option.help += ", divided among the cores";
    if (option.key() != "--rule") continue;
    option.help += ". May be repeated";
    option.repeats = true;
  }
  return {"batch", "Run many patterns or soups on all cores", options,
          "tilelife batch --soups 100000 -f none --census census.csv\n"
          "tilelife batch --all 3x3 --kind still\n"
          "tilelife batch --soups 10 --soup 256x256 --board torus --density 0.1:0.9:0.1 -g 1000 -e 10\n"
          "tilelife batch patterns/ -g 1000 --digest -o rows.csv --resume",
          [](const Arguments& arguments) {
            return run_batch(arguments, [](const BatchPlan& plan, const NextChunk& next,
                                           const TakeResult& take) { ChunkExecutor(plan).run(next, take); });
          }};
}

}  // namespace tilelife::driver
