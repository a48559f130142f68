#include "driver/patterns/start.hpp"
#include "driver/patterns/placement.hpp"
#include "driver/patterns/readers/load.hpp"
#include "driver/support/errors.hpp"
#include "tiles/engines/make_engine.hpp"

namespace tilelife::driver {
namespace {

PatternFile soup_start(const Soup& soup, const LoadOptions& options) {
  const tiles::Rule rule = rule_for(options, {}, soup.size);
  check_soup(soup, rule, options.engine);
  const bool is_passed_on = options.backend != nullptr && !soup.catagolue;
  return {.pattern =
              is_passed_on ? options.backend->make_soup(soup, rule) : make_soup(soup, rule, options.engine),
          .extent = soup.size};
}

PatternFile scatter_start(const Scatter& scatter, const std::string& pattern, const LoadOptions& options) {
  // If a rule is given, the pattern's own rule and grid have no say.
  const PatternFile one =
      load_pattern(pattern, {.engine = options.engine,
                             .rule = options.rule ? std::optional(tiles::Rule()) : std::nullopt,
                             .needs_tiles = true});
  const tiles::Rule rule = rule_for(options, one.pattern->rule(), scatter.area);
  return {.pattern = make_scatter(scatter, *one.pattern, rule, options.engine, options.backend),
          .warnings = one.warnings};
}

}  // namespace

void check_board(const LoadOptions& options) {
  if (options.board && options.rule && options.rule->topology().bounded())
    throw BadValue("--board cannot go with a --rule that has a grid; write the size as in torus:100x80");
}

void check_method(tiles::EngineOptions options, const tiles::Rule& rule) try {
  if (options.method != tiles::Method::kHash || !rule.topology().bounded()) return;
  options.threads = 1;
  tiles::make_engine(options)->set_rule(rule);
} catch (const std::invalid_argument& error) {
  throw BadValue(std::string("--engine hash: ") + error.what() + "; use --engine auto or tiles");
}

tiles::Rule rule_for(const LoadOptions& options, const tiles::Rule& own, Size size) {
  const tiles::Rule& chosen = options.rule ? *options.rule : own;
  if (!options.board) return chosen;
  if (!options.board->size && size == Size{})
    throw BadValue("an empty board needs a size, like " + options.board->text() + ":100x80");
  return on_board(chosen, *options.board, size);
}

PatternFile make_start(const StartRequest& request) {
  check_board(request.reading);
  PatternFile start = request.soup      ? soup_start(*request.soup, request.reading)
                      : request.scatter ? scatter_start(*request.scatter, request.pattern, request.reading)
                                        : load_pattern(request.pattern, request.reading);
  check_method(request.reading.engine, start.pattern->rule());
  return start;
}

PatternFile load_start(const StartRequest& request, Console& console) {
  PatternFile start = make_start(request);
  for (const std::string& warning : start.warnings) console.warn(warning);
  if (const auto text = rule_caveat(start.pattern->rule()); !text.empty())
    console.warn_once("tilelife", text);
  return start;
}

}  // namespace tilelife::driver
