#include "driver/tasks/batch/sweep.hpp"

#include <fmt/format.h>

#include <cmath>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/escape.hpp"
#include "driver/support/io/table_reader.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {

std::vector<double> parse_densities(std::string_view text) {
  // Counted in whole parts, so that 0.1 + 0.2 is 0.3.
  constexpr double kParts = 1e12;
  const std::vector<std::string_view> fields = split(text, ":");
  if (fields.size() != 3)
    throw BadValue(in_quotes(text) + " is not a range; write FIRST:LAST:STEP, like 0.1:0.9:0.2");
  const auto parts = [&](std::size_t field) { return std::llround(parse_fraction(fields[field]) * kParts); };
  const auto first = parts(0);
  const auto last = parts(1);
  const auto step = parts(2);
  if (step == 0 || last < first)
    throw BadValue(in_quotes(text) + " does not rise; write FIRST:LAST:STEP, like 0.1:0.9:0.2");
  if (static_cast<std::size_t>((last - first) / step) >= kMostSweepSteps)
    throw BadValue(fmt::format("{} has more than {} densities", in_quotes(text), grouped(kMostSweepSteps)));
  std::vector<double> densities;
  for (auto density = first; density <= last; density += step)
    densities.push_back(static_cast<double>(density) / kParts);
  return densities;
}

std::vector<std::string> read_rule_list(const std::string& path) {
  TableReader reader(open_file(path));
  std::vector<std::string> rules;
  while (const std::optional<Line> line = reader.next_row()) {
    // As a spreadsheet saves one column.
    const std::string_view text = trim(line->text.substr(0, line->text.find('#')), " \t\"',;");
    if (text.empty() || (rules.empty() && (lower(text) == "rule" || lower(text) == "rules"))) continue;
    if (rules.size() == kMostSweepSteps)
      line->fail(text, "there are more than " + counted(kMostSweepSteps, "rule"));
    rules.push_back(rule_name(line->parse(text, parse_rule)));
  }
  if (rules.empty()) throw InputError({reader.name()}, "there is no rule here; put one on each line");
  return rules;
}

}  // namespace tilelife::driver
