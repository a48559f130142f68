#include "driver/commands/common_options.hpp"
#include "driver/support/io/output.hpp"
#include "driver/tasks/fate.hpp"

namespace tilelife::driver {
namespace {

int fate(const Arguments& arguments) {
  const bool json = arguments.choice("--format", {"text", "json"}) == "json";
  const FateRequest request = {arguments.count("--limit").value_or(kDefaultFateLimit),
                               arguments.count("--period")};
  if (request.period) arguments.forbid({"--limit"}, "cannot go with --period");
  request.check();
  Console console(arguments.has("--quiet"));
  const tiles::EngineOptions options = parse_engine_options(arguments);
  Pattern pattern = load_start(parse_start(arguments, options), console).pattern;
  const Generation start = pattern->generation();
  const Fate found = find_fate(request, std::move(pattern), options);

  std::string text = json ? "" : (request.period ? period_in_words : fate_in_words)(found, start);
  if (json) {
    Record record(RowFormat::kJson, text);
    add_fate_fields(found, record);
    record.end();
    if (!found.evidence.empty()) console.note("tilelife: " + found.evidence);
  }
  write_file("-", text);
  return found.stopped_early ? kStoppedAtLimit : kDone;
}

}  // namespace

Command fate_command() {
  const Options own = {kLimitOption,
                       {"--period", "N",
                        "Ask only whether the pattern is itself again after N generations, moved or not, and "
                        "find its least period"},
                       {"-f,--format", "F", "text (the default) or json"},
                       kMethodOption};
  return {"fate", "Say what becomes of a pattern", joined({pattern_options(), own, engine_options()}),
          "tilelife fate r-pentomino\n"
          "tilelife fate --soup 16x16 --index 42 -f json\n"
          "tilelife fate lwss --period 2^20",
          fate};
}

}  // namespace tilelife::driver
