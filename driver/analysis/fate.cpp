#include "driver/analysis/fate.hpp"

#include <fmt/format.h>

#include <map>
#include <numeric>

#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

std::string census_field(const std::vector<CensusEntry>& census, bool json) {
  const std::string items = join(census, json ? "," : " ", [json](const CensusEntry& entry) {
    return fmt::format("{0}{1}{0}:{2}", json ? "\"" : "", entry.apgcode, entry.count);
  });
  return json ? "{" + items + "}" : items;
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
    case Kind::kNo:
      return fmt::format("No: {}.", fate.evidence);
    case Kind::kUnknown:
      break;
  }
  return fmt::format("Unknown{}: {}.", fate.stopped_early ? "" : " within the --limit", fate.evidence);
}

std::string paragraph(const std::string& text) {
  constexpr std::size_t kWidth = 80;
  return join(wrap(text, kWidth), "\n") + "\n";
}

// A rake leaves nothing but ships.
std::string_view kind_of(const GrowthSource& source) {
  if (source.motion.shift == Point{}) return "gun";
  const auto flies = [](const Emission& emission) { return emission.shift != Point{}; };
  return std::ranges::all_of(source.emits, flies) ? "rake" : "puffer";
}

// Sources that move alike count as one. Null if there are none, or they do not.
std::string source_field(const std::vector<GrowthSource>& sources) {
  constexpr Coord kLongestPeriod = Coord{1} << 40;
  if (sources.empty()) return "null";
  Coord period = 1;
  for (const GrowthSource& source : sources) {
    period = std::lcm(period, source.motion.period);
    if (period > kLongestPeriod || relative_velocity(sources[0].motion, source.motion) != Point{})
      return "null";
  }
  const Point shift = sources[0].motion.shift_in(period);
  GrowthSource whole = {{period, shift}};
  std::vector<CensusEntry> emits;
  for (const GrowthSource& source : sources) {
    for (const Emission& emission : source.emits) {
      whole.emits.push_back(emission);
      emits.emplace_back(emission.object).count *= period / source.motion.period;
    }
  }
  tidy_census(emits);
  return fmt::format(R"({{"kind":"{}","period":{},"dx":{},"dy":{},"emits":{}}})", kind_of(whole), period,
                     shift.x, shift.y, census_field(emits, true));
}

std::string direction_in_words(Point shift) {
  if (shift == Point{}) return "";
  if (shift.x != 0 && shift.y != 0 && std::abs(shift.x) != std::abs(shift.y))
    return fmt::format(", moving by ({}, {})", shift.x, shift.y);
  const char* up_or_down = shift.y < 0 ? "north" : shift.y > 0 ? "south" : "";
  const char* sideways = shift.x < 0 ? "west" : shift.x > 0 ? "east" : "";
  return fmt::format(", to the {}{}{}", up_or_down, shift.x != 0 && shift.y != 0 ? "-" : "", sideways);
}

// A line for each entry, which ends with its remark if there are any.
std::string census_in_words(const std::vector<CensusEntry>& census,
                            const std::vector<std::string>& remarks = {}) {
  std::size_t name_width = 0;
  for (const CensusEntry& entry : census)
    name_width = std::max(name_width, entry.name.empty() ? 0 : entry.name.size() + 2);
  std::string text;
  for (std::size_t i = 0; i < census.size(); ++i) {
    text += fmt::format("{:>7}  {:<{}}{}{}\n", census[i].count, census[i].name, name_width, census[i].apgcode,
                        remarks.empty() ? "" : remarks[i]);
  }
  return text;
}

std::string source_in_words(const GrowthSource& source) {
  const auto [period, shift] = source.motion;
  const std::string moves = shift == Point{} ? "" : fmt::format("moves by ({}, {}) and ", shift.x, shift.y);
  std::vector<CensusEntry> objects;
  std::vector<std::string> directions;
  for (const Emission& emission : source.emits) {
    objects.push_back(emission.object);
    directions.push_back(direction_in_words(emission.shift));
  }
  return paragraph(
             fmt::format("A {} of period {}. In each period it {}emits:", kind_of(source), period, moves)) +
         census_in_words(objects, directions);
}

}  // namespace

void tidy_census(std::vector<CensusEntry>& census) {
  std::map<std::string, CensusEntry> sums;
  for (const CensusEntry& entry : census) {
    if (const auto [sum, is_new] = sums.try_emplace(entry.apgcode, entry); !is_new)
      sum->second.count += entry.count;
  }
  census.clear();
  for (const auto& [apgcode, sum] : sums) census.push_back(sum);
  std::ranges::sort(census, &CensusEntry::comes_before);
}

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
  if (record.is_json()) record.literal("source", source_field(known.sources));
}

std::string fate_in_words(const Fate& fate, Generation start) {
  std::string text = paragraph(headline(fate, start));
  if (!fate.census)
    return fate.settled_at ? text + "No census: its objects have no canonical names here.\n" : text;
  for (const GrowthSource& source : fate.sources) text += source_in_words(source);
  if (!fate.sources.empty()) text += "Census, without what is emitted:\n";
  return text + census_in_words(*fate.census);
}

std::string period_in_words(const Fate& fate, Generation start) { return paragraph(headline(fate, start)); }

}  // namespace tilelife::driver
