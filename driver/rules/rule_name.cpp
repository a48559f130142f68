#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "driver/rules/hensel.hpp"
#include "driver/rules/neighbourhood.hpp"
#include "driver/rules/rule_text.hpp"

namespace tilelife::driver {
namespace {

using kernel::kBlockPatterns;
using kernel::RuleTable;

// The outcome for each letter of each count, for dead cells and then for live ones.
using Outcomes = std::array<std::array<std::map<char, bool>, 9>, 2>;

// Empty if two blocks that the notation cannot tell apart have different outcomes.
std::optional<Outcomes> classify(const RuleTable& table, const Neighbourhood& neighbourhood,
                                 bool with_letters) {
  Outcomes outcomes;
  for (unsigned block = 0; block < kBlockPatterns; ++block) {
    auto& letters = outcomes[(block & kernel::kCentreBit) != 0 ? 1 : 0][neighbourhood.count(block)];
    const auto known = letters.try_emplace(with_letters ? hensel_letter(block) : '\0', table[block]).first;
    if (known->second != table[block]) return std::nullopt;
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

std::string birth_survival_name(const Outcomes& outcomes, std::string_view suffix) {
  return fmt::format("B{}/S{}{}", side_name(outcomes[0]), side_name(outcomes[1]), suffix);
}

std::string map_name(const RuleTable& table) {
  std::string name = "MAP";
  for (unsigned first = 0; first < kBlockPatterns; first += 6) {
    unsigned digit = 0;
    for (unsigned block = first; block < first + 6; ++block)
      digit = 2 * digit + (block < kBlockPatterns && table[block] ? 1 : 0);
    name += kBase64[digit];
  }
  return name;
}

std::string table_name(const RuleTable& table) {
  if (table == kernel::conway_table()) return "B3/S23";
  for (const Neighbourhood& neighbourhood : kNeighbourhoods) {
    if (const auto outcomes = classify(table, neighbourhood, false))
      return birth_survival_name(*outcomes, neighbourhood.suffix);
  }
  const auto outcomes = classify(table, kMoore, true);
  return outcomes ? birth_survival_name(*outcomes, "") : map_name(table);
}

}  // namespace

std::string rule_name(const tiles::Rule& rule) {
  const tiles::Grid& grid = rule.grid();
  const std::string name = table_name(rule.table());
  return grid.bounded() ? fmt::format("{}:{}{},{}", name, grid.wraps ? 'T' : 'P', grid.width, grid.height)
                        : name;
}

bool is_isotropic(const RuleTable& table) { return classify(table, kMoore, true).has_value(); }

}  // namespace tilelife::driver
