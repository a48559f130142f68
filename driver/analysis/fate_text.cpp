#include "driver/analysis/fate_text.hpp"

#include <fmt/format.h>

#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

std::string census_field(const std::vector<CensusEntry>& census, bool json) {
  std::vector<std::string> items;
  items.reserve(census.size());
  for (const CensusEntry& entry : census)
    items.push_back(fmt::format("{0}{1}{0}:{2}", json ? "\"" : "", entry.apgcode, entry.count));
  return json ? "{" + join(items, ",") + "}" : join(items, " ");
}

std::string headline(const Fate& fate, Generation start) {
  const Generation settled = fate.settled_at.value_or(start);
  const std::string cells = counted(fate.population.value_or(0), "cell");
  const std::string when = settled == start ? fmt::format("from the start, with {}", cells)
                                            : fmt::format("from generation {}, with {}", settled, cells);
  const Point shift = fate.displacement.value_or(Point{});
  if (!fate.period && (fate.kind == Kind::kOscillator || fate.kind == Kind::kSpaceship)) {
    return fmt::format("{} {}. Its period is too long to count.",
                       fate.kind == Kind::kSpaceship ? "Spaceship" : "Oscillator", when);
  }
  switch (fate.kind) {
    case Kind::kDies:
      return fmt::format("Dies: nothing lives from generation {} on.", settled);
    case Kind::kStill:
      return fmt::format("Still life {}.", when);
    case Kind::kOscillator:
      return fmt::format("Oscillator of period {} {}.", fate.period.value_or(0), when);
    case Kind::kSpaceship:
      return fmt::format("Spaceship {}. It moves by ({}, {}) every {}.", when, shift.x, shift.y,
                         counted(fate.period.value_or(0), "generation"));
    case Kind::kAsh:
      return fmt::format("Ash {}. Ships escape, and never meet anything again.", when);
    case Kind::kGrowing:
      return fmt::format("Growing, as observed and not proved: {}.", fate.evidence);
    case Kind::kUnknown:
      break;
  }
  return fmt::format("Unknown{}: {}.", fate.stopped_early ? "" : " within the --limit", fate.evidence);
}

std::string paragraph(const std::string& text) {
  constexpr std::size_t kWidth = 80;
  return join(wrap(text, kWidth), "\n") + "\n";
}

}  // namespace

void add_fate_fields(const std::optional<Fate>& fate, Record& record) {
  const Fate none;
  const Fate& known = fate ? *fate : none;
  record.text("kind", fate ? name_of(known.kind) : "");
  record.number("settled_at", known.settled_at);
  record.number("population", known.population);
  record.number("period", known.period);
  record.number("dx", known.displacement ? std::optional(known.displacement->x) : std::nullopt);
  record.number("dy", known.displacement ? std::optional(known.displacement->y) : std::nullopt);
  if (known.census) record.literal("census", census_field(*known.census, record.is_json()));
  if (!known.census) record.null("census");
}

std::string fate_in_words(const Fate& fate, Generation start) {
  std::string text = paragraph(headline(fate, start));
  if (!fate.census)
    return fate.settled_at ? text + "No census: its objects have no canonical names here.\n" : text;
  std::size_t name_width = 0;
  for (const CensusEntry& entry : *fate.census)
    name_width = std::max(name_width, entry.name.empty() ? 0 : entry.name.size() + 2);
  for (const CensusEntry& entry : *fate.census)
    text += fmt::format("{:>7}  {:<{}}{}\n", entry.count, entry.name, name_width, entry.apgcode);
  return text;
}

std::string period_in_words(const Fate& fate, Generation start) {
  const bool differs = fate.kind == Kind::kUnknown && !fate.stopped_early;
  return paragraph(differs ? "No: " + fate.evidence + "." : headline(fate, start));
}

}  // namespace tilelife::driver
