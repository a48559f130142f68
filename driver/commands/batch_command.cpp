#include <fmt/format.h>
#include <unistd.h>

#include <cmath>

#include "driver/commands/common_options.hpp"
#include "driver/patterns/known_patterns.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/hashes.hpp"
#include "driver/support/io/table_reader.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/batch/batch.hpp"
#include "driver/tasks/fate.hpp"

namespace tilelife::driver {
namespace {

constexpr Coord kMostBoxCells = 49;
constexpr std::size_t kMostSweepSteps = 1'000'000;

// Those that decide what a row or a census says, and so must be repeated to carry a batch on.
Options row_options() {
  const Options soups = {
      {"--soup", "WxH", "The size of the soups. Default 16x16"},
      {"--first", "I", "The index of the first. Default 0"},
      {"--root", "TEXT",
       "Run Catagolue's soups, whose ids are TEXT and then the index; --symmetry takes its names"}};
  const Options own = {
      {"--all", "WxH", "Run every pattern that fits this box, up to symmetry"},
      kLimitOption,
      {"-g,--generations", "N", "Report the state at generation N instead of the fate"},
      {"-e,--every", "K",
       "With -g, a row for the first generation and each multiple of K, or with xK each power"},
      {"--digest", "", "With -g, add a fingerprint of the cells and their positions"},
      {"-f,--format", "F", "csv (the default), json or none"},
      {"--kind", "LIST",
       "Only rows of these kinds: dies, still, oscillator, spaceship, ash, growing, unknown"},
      {"--period", "N", "Only rows in which the whole, or some object, has this period"},
      {"--min-lifespan", "N", "Only rows that take at least N generations to settle, or never do"},
      {"--object", "APGCODE", "Only rows that hold this object, which may also be given by name"},
      {"--samples", "K", "Keep the first K inputs that had each object, up to 1,000. Default 1"}};
  return joined({{kRuleOption}, soups, kSoupOptions, kBoardOptions, own});
}

// The number of soups is left out, so that a batch can be extended. Resume files hold this text.
std::string row_settings(const Arguments& arguments, const Sweep& sweep) {
  std::string settings =
      (arguments.has("--soups") ? "--soups N" : "batch") + arguments.retyped(row_options());
  if (!arguments.has("--rules")) return settings;
  std::uint32_t rules = 0;
  for (const tiles::Rule& rule : sweep.rules) rules = checksum_of(rule_name(rule) + "\n", rules);
  return settings + fmt::format(" --rules <{}, {:08x}>", counted(sweep.rules.size(), "rule"), rules);
}

std::vector<Kind> parse_kinds(std::string_view text) {
  std::vector<Kind> kinds;
  for (const std::string_view name : split(text, ",")) {
    const auto* known = std::ranges::find(kKindNames, lower(trim(name)));
    if (known == std::end(kKindNames))
      throw BadValue(in_quotes(name) + " is not a kind; choose from " + join(kKindNames, ", "));
    kinds.push_back(static_cast<Kind>(known - kKindNames));
  }
  return kinds;
}

// The label that a census has for an object, from its name or any apgcode for it.
std::string parse_object(std::string_view text, const BatchRequest& request) {
  if (const KnownPattern* known = find_known_pattern(text); known != nullptr && !known->apgcode.empty())
    return std::string(known->apgcode);
  if (text.starts_with("yl") || text.starts_with("ov_") || !is_object_label(text)) return std::string(text);
  std::unique_ptr<ByteSource> source = text.starts_with('x') ? open_built_in(text) : nullptr;
  if (!source) throw BadValue(in_quotes(text) + " is not an apgcode, such as xq4_153, or an object's name");
  if (request.sweep.rules.size() > 1) return std::string(text);
  const tiles::Rule rule =
      request.sweep.rules.empty() ? tiles::Rule() : tiles::Rule(request.sweep.rules[0].table(), {});
  const Fate fate = find_fate({.limit = 1000}, read_pattern(std::move(source), {.rule = rule}).pattern, {});
  const bool is_one =
      fate.settled_at == 0 && fate.census && fate.census->size() == 1 && fate.census->at(0).count == 1;
  return is_one ? fate.census->at(0).apgcode : std::string(text);
}

// A:B:STEP, with both ends. Each is just the number that its shortest spelling gives.
std::vector<double> parse_densities(std::string_view text) {
  // Counted in whole parts, so that 0.1 + 0.2 is 0.3.
  constexpr double kParts = 1e12;
  const std::string advice = "; write FIRST:LAST:STEP, like 0.1:0.9:0.2";
  const std::vector<std::string_view> fields = split(text, ":");
  if (fields.size() != 3) throw BadValue(in_quotes(text) + " is not a range" + advice);
  const auto parts = [&](std::size_t field) { return std::llround(parse_fraction(fields[field]) * kParts); };
  const auto [first, last, step] = std::array{parts(0), parts(1), parts(2)};
  if (step == 0 || last < first) throw BadValue(in_quotes(text) + " does not rise" + advice);
  if (static_cast<std::size_t>((last - first) / step) >= kMostSweepSteps)
    throw BadValue(fmt::format("{} has more than {} densities", in_quotes(text), grouped(kMostSweepSteps)));
  std::vector<double> densities;
  for (auto density = first; density <= last; density += step)
    densities.push_back(static_cast<double>(density) / kParts);
  return densities;
}

void parse_rules(const Arguments& arguments, const std::vector<std::string>& rules, BatchRequest& request) {
  Arguments one = arguments;
  for (const std::string& text : rules) {
    one.set("--rule", {text});
    request.sweep.rules.push_back(one.get("--rule", parse_rule).value_or(tiles::Rule()));
  }
  request.sweep.has_columns = rules.size() > 1 || arguments.has("--rules");
  one.erase("--rule");
  request.reading = parse_load_options(one, request.engine);
  request.reading_options = arguments.retyped(kBoardOptions);
}

void parse_soups(const Arguments& arguments, BatchRequest& request) {
  arguments.forbid({"FILE", "--all"}, "cannot go with --soups");
  request.source = BatchRequest::Source::kSoups;
  arguments.forbid({"--from", "--invert"}, "goes only with files");
  Arguments one_soup = arguments;
  if (!arguments.has("--root") && has_any_of(arguments.text("--density").value_or(""), ":")) {
    request.sweep.densities = arguments.get("--density", parse_densities).value_or(std::vector<double>());
    request.sweep.has_columns = true;
    one_soup.erase("--density");
  }
  request.soup = parse_soup_options(one_soup);
  request.count = arguments.count("--soups").value_or(0);
  request.first = arguments.count("--first").value_or(0);
}

void parse_source(const Arguments& arguments, BatchRequest& request) {
  if (arguments.has("--soups")) return parse_soups(arguments, request);
  arguments.forbid({"--soup", "--first", "--density", "--symmetry", "--seed", "--root"},
                   "goes only with --soups N");
  if (const std::optional<Size> box = arguments.get("--all", parse_size)) {
    arguments.forbid({"FILE"}, "cannot go with --all");
    if (box->width > kMostBoxCells / box->height)
      throw BadValue(fmt::format("--all: a box may have at most {} cells", kMostBoxCells));
    request.source = BatchRequest::Source::kBox;
    request.box = *box;
    request.skips_turns =
        !request.reading.board && std::ranges::all_of(request.sweep.rules, is_isotropic, &tiles::Rule::table);
    request.first = 1;
    request.count = (std::uint64_t{1} << (box->width * box->height)) - 1;
    return;
  }
  request.paths = arguments.all("FILE");
  if (request.paths.empty() && isatty(STDIN_FILENO) != 0)
    throw BadValue("no input was given; name files or folders, or use --soups N or --all WxH");
  if (request.paths.empty()) request.paths = {"-"};
}

}  // namespace

std::vector<std::string> listed_rules(const Arguments& arguments) {
  std::vector<std::string> rules = arguments.all("--rule");
  const std::optional<std::string> path = arguments.text("--rules");
  if (!path) return rules;
  TableReader reader(open_file(*path));
  std::size_t count = 0;
  while (const std::optional<Line> line = reader.next_row()) {
    // As a spreadsheet saves one column.
    const std::string_view text = trim(line->text.substr(0, line->text.find('#')), " \t\"',;");
    if (text.empty() || (count == 0 && (lower(text) == "rule" || lower(text) == "rules"))) continue;
    if (++count > kMostSweepSteps)
      line->fail(text, "there are more than " + counted(kMostSweepSteps, "rule"));
    rules.push_back(rule_name(line->parse(text, parse_rule)));
  }
  if (count == 0) throw InputError({reader.name()}, "there is no rule here; put one on each line");
  return rules;
}

BatchRequest parse_batch_request(const Arguments& arguments, const std::vector<std::string>& rules) {
  BatchRequest request;
  request.engine = parse_engine_options(arguments);
  request.engine.interrupt = stop_token();
  constexpr std::uint64_t kBytesForWorker = std::uint64_t{6} << 20;  // an engine, and results in hand
  request.engine.threads = threads_within(tiles::ThreadPool(request.engine.threads).most_threads(),
                                          request.engine.memory_limit, kBytesForWorker);
  if (!arguments.has("--max-memory")) request.divide_memory_among_cores();
  parse_rules(arguments, rules, request);
  parse_source(arguments, request);
  const std::string format = arguments.choice("--format", {"csv", "json", "none"});
  if (format != "none") request.format = format == "csv" ? RowFormat::kCsv : RowFormat::kJson;
  if (!request.format)
    arguments.forbid({"--kind", "--period", "--min-lifespan", "--object"},
                     "chooses rows, and --format none writes none");
  request.goal = arguments.get("--generations", parse_goal);
  if (request.goal)
    arguments.forbid({"--limit", "--census", "--kind", "--period", "--min-lifespan", "--object"},
                     "concerns fates, so cannot go with --generations");
  if (!request.goal) arguments.forbid({"--digest", "--every"}, "goes only with --generations");
  if (!arguments.has("--census")) arguments.forbid({"--samples"}, "goes only with --census");
  request.samples = arguments.count("--samples", 1, kMostSamples).value_or(1);
  request.every = arguments.get("--every", parse_every);
  request.with_digest = arguments.has("--digest");
  request.limit = arguments.count("--limit").value_or(kDefaultFateLimit);
  request.filter = {
      arguments.get("--kind", parse_kinds).value_or(std::vector<Kind>()), arguments.count("--period", 1),
      arguments.count("--min-lifespan"),
      arguments.get("--object", [&](std::string_view text) { return parse_object(text, request); })
          .value_or("")};

  request.rows_path = arguments.text("--output").value_or("-");
  request.writes_boards = lower(request.rows_path).ends_with(".npy");
  if (request.writes_boards) {
    if (!request.goal || !request.reading.board)
      throw BadValue(request.rows_path + ": a stack of results needs --generations and --board");
    arguments.forbid({"--format", "--digest", "--every"}, "concerns rows, and a .npy holds only cells");
    request.format.reset();
  }
  request.census_path = arguments.text("--census");
  request.rules_path = arguments.text("--rules");
  request.settings = row_settings(arguments, request.sweep);
  request.must_resume = arguments.has("--resume");
  request.quiet = arguments.has("--quiet");
  request.check();
  return request;
}

Command batch_command() {
  const Options inputs = {
      {"FILE", "[FILE...]",
       "Patterns as for run, files of several, stacks in a .npy, or folders. Default: standard input", true},
      {"--soups", "N", "Run N random soups"},
      {"--rules", "FILE",
       "Run every input under each rule in this file, one to a line, as repeating -r does"}};
  const Options outputs = {
      {"--census", "FILE",
       "Write the total of each object as CSV, with a sample input. Without -o, FILE.resume is kept beside "
       "it"},
      {"-o,--output", "FILE",
       "Write the rows here as they come, or to a .npy each board's last generation. With FILE.resume, which "
       "is kept beside it, the same command carries on"},
      {"--resume", "", "Only carry on: refuse to replace another batch even if it is finished"}};
  Options options = joined({inputs, row_options(), outputs, {kMethodOption}, engine_options()});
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
          "tilelife batch patterns/ -g 1000 --digest -o rows.csv",
          [](const Arguments& arguments) {
            return run_batch(parse_batch_request(arguments, listed_rules(arguments)),
                             [](const BatchRequest& request, const auto&... work) {
                               ChunkExecutor(request).run(work...);
                             });
          }};
}

}  // namespace tilelife::driver
