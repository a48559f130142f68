#include <fmt/format.h>

#include <map>
#include <optional>

#include "driver/patterns/rules/neighbour_set.hpp"
#include "driver/patterns/rules/rule_text.hpp"

namespace tilelife::driver {
namespace {

using kernel::kNeighbourhoods;
using kernel::RuleTable;

// The outcome for each letter of each count, for dead cells and then for live ones.
using Outcomes = std::array<std::array<std::map<char, bool>, 9>, 2>;

// Empty if two neighbourhoods that the notation cannot tell apart have different outcomes.
std::optional<Outcomes> classify(const RuleTable& table, const NeighbourSet& set, bool with_letters) {
  Outcomes outcomes;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    auto& letters = outcomes[(neighbourhood & kernel::kCentreBit) != 0 ? 1 : 0][set.count(neighbourhood)];
    const auto known =
        letters.try_emplace(with_letters ? hensel_letter(neighbourhood) : '\0', table[neighbourhood]).first;
    if (known->second != table[neighbourhood]) return std::nullopt;
  }
  return outcomes;
}

std::string side_name(const Outcomes::value_type& side) {
  std::string text;
  for (std::size_t count = 0; count < side.size(); ++count) {
    std::string with;
    std::string without;
    for (const auto& [letter, alive] : side[count]) (alive ? with : without) += letter;
    if (with.empty()) continue;
    text += std::to_string(count);
    if (!without.empty()) text += without.size() + 1 < with.size() ? "-" + without : with;
  }
  return text;
}

std::string map_name(const RuleTable& table) {
  std::string name = "MAP";
  for (unsigned first = 0; first < kNeighbourhoods; first += 6) {
    unsigned digit = 0;
    for (unsigned neighbourhood = first; neighbourhood < first + 6; ++neighbourhood)
      digit = 2 * digit + (neighbourhood < kNeighbourhoods && table[neighbourhood] ? 1 : 0);
    name += kBase64[digit];
  }
  return name;
}

std::string table_name(const RuleTable& table) {
  if (table == kernel::conway_table()) return "B3/S23";
  const std::pair<NeighbourSet, bool> notations[] = {
      {kMoore, false}, {kVonNeumann, false}, {kHexagonal, false}, {kMoore, true}};
  for (const auto& [set, with_letters] : notations) {
    if (const auto sides = classify(table, set, with_letters))
      return fmt::format("B{}/S{}{}", side_name(sides->front()), side_name(sides->back()), set.suffix);
  }
  return map_name(table);
}

}  // namespace

std::string rule_name(const tiles::Rule& rule) {
  const std::string name = table_name(rule.table());
  return rule.topology().bounded() ? name + ":" + grid_name(rule.topology()) : name;
}

bool is_isotropic(const RuleTable& table) { return classify(table, kMoore, true).has_value(); }
bool is_totalistic(const RuleTable& table) { return classify(table, kMoore, false).has_value(); }

}  // namespace tilelife::driver
