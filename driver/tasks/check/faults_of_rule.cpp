// Faults that are the same for every cell, wherever it lies.
#include <fmt/format.h>

#include <map>
#include <set>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/check/cell_evidence.hpp"

namespace tilelife::driver {
namespace {

using kernel::kCentreBit;
using kernel::kNeighbourhoods;
using kernel::neighbour_bit;

// What the program makes of each kind of cell that has been seen. Empty unless it always makes the same.
using Behaviour = std::map<unsigned, bool>;

Behaviour behaviour_by(const CellEvidence& evidence, const auto& kind_of) {
  std::vector<std::optional<bool>> next_states(2 * kNeighbourhoods);
  std::map<unsigned, int> wrong_by_kind;
  int wrong = 0;
  const bool is_consistent = evidence.holds_in(evidence.area, [&](const History& history, Point cell) {
    const unsigned kind = kind_of(history, cell);
    if (history.is_wrong(cell)) ++wrong_by_kind[kind], ++wrong;
    const bool next = history.theirs.at(cell);
    return std::exchange(next_states[kind], next).value_or(next) == next;
  });
  // A kind that was seen once cannot have been inconsistent.
  const auto repeated = wrong - std::ssize(wrong_by_kind);
  if (!is_consistent || 2 * repeated < std::max(wrong, 2 * kFewestToExplain - 2)) return {};
  Behaviour behaviour;
  for (unsigned kind = 0; kind < next_states.size(); ++kind) {
    if (const std::optional<bool> next = next_states[kind]) behaviour[kind] = *next;
  }
  return behaviour;
}

int count_of(unsigned block) { return std::popcount(block & ~kCentreBit); }

// The one 3x3 block that stands for all with this one's centre, and so many neighbours.
unsigned standard_for(unsigned block, int count) {
  const unsigned bits = (1U << count) - 1;
  return (bits & (kCentreBit - 1)) | (bits & ~(kCentreBit - 1)) << 1 | (block & kCentreBit);
}
unsigned standard_for(unsigned block) { return standard_for(block, count_of(block)); }

// Tries counting one or two of the nine cells another number of times.
Findings find_miscount(const Behaviour& by_block, const kernel::RuleTable& table) {
  struct Slip {
    std::string words;
    unsigned cell;
    int extra;
  };
  std::vector<Slip> slips = {{"", 0, 0}, {"counted itself as a neighbour", kCentreBit, 1}};
  for (const Point step : {Point{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}}) {
    const std::string neighbour = "its neighbour " + direction_name(step);
    slips.push_back({"left out " + neighbour, neighbour_bit(step.x, step.y), -1});
    slips.push_back({"counted " + neighbour + " twice", neighbour_bit(step.x, step.y), 1});
  }
  for (auto first = slips.begin(); first != slips.end(); ++first) {
    for (auto second = first + 1; second != slips.end(); ++second) {
      const auto fits = [&](const auto& seen) {
        int count = count_of(seen.first);
        for (const auto slip : {first, second}) count += (seen.first & slip->cell) != 0 ? slip->extra : 0;
        return seen.second == (count <= 8 && table[standard_for(seen.first, count)]);
      };
      if (std::ranges::all_of(by_block, fits))
        return {"every cell is just as if it " + first->words + (first->extra != 0 ? ", and " : "") +
                second->words};
    }
  }
  return {};
}

// The first few of the kinds of cell that the program gets wrong, and how many there are.
std::pair<std::string, std::size_t> list_wrong_kinds(const Behaviour& behaviour,
                                                     const kernel::RuleTable& table,
                                                     std::string_view separator, const auto& in_words) {
  constexpr std::size_t kMostListed = 4;
  std::vector<unsigned> wrong;
  for (const auto& [kind, next] : behaviour) {
    if (next != table[kind]) wrong.push_back(kind);
  }
  const std::size_t listed = std::min(wrong.size(), kMostListed);
  const std::string rest = listed < wrong.size() ? fmt::format("; and {} more", wrong.size() - listed) : "";
  return {join(std::span(wrong).first(listed), separator, in_words) + rest, wrong.size()};
}

// A rule is named only if every count has been seen.
std::string describe_counts(const Behaviour& by_count, kernel::RuleTable table) {
  const auto in_words = [&](unsigned block) {
    const bool is_alive = (block & kCentreBit) != 0;
    constexpr const char* kFates[2][2] = {{"is not born", "is born"}, {"dies", "survives"}};
    return fmt::format("a {} cell with {} {}", is_alive ? "live" : "dead",
                       counted(count_of(block), "neighbour"),
                       kFates[is_alive ? 1 : 0][by_count.at(block) ? 1 : 0]);
  };
  const std::string list = list_wrong_kinds(by_count, table, "; ", in_words).first;
  std::set<std::string> unseen;
  for (unsigned block = 0; block < kNeighbourhoods; ++block) {
    if (by_count.contains(standard_for(block))) {
      table[block] = by_count.at(standard_for(block));
    } else {
      unseen.insert(fmt::format("{}{}", (block & kCentreBit) != 0 ? 'S' : 'B', count_of(block)));
    }
  }
  if (unseen.empty()) return fmt::format("every cell follows the rule {}: {}", rule_name({table, {}}), list);
  return fmt::format("every cell follows a rule in which {}; no cell shows whether it has {}", list,
                     join(unseen, ", "));
}

Findings describe_blocks(const Behaviour& by_block, kernel::RuleTable table) {
  const auto [list, wrong] = list_wrong_kinds(by_block, table, "  ", [](unsigned block) {
    std::string rows = fmt::format("{:03b}/{:03b}/{:03b}", block >> 6, block >> 3 & 7, block & 7);
    std::ranges::replace(rows, '0', '.'), std::ranges::replace(rows, '1', 'o');
    return rows;
  });
  Findings findings = {fmt::format(
      "cells are wrong always and only in {} of the {} neighbourhoods of the 3x3 block that occur: {}", wrong,
      by_block.size(), list)};
  for (const auto& [block, next] : by_block) table[block] = next;
  if (by_block.size() == kNeighbourhoods && is_isotropic(table))
    findings.push_back("every cell follows the rule " + rule_name({table, {}}));
  return findings;
}

// The edges are left out, since what lies across a join may be stepped before or after.
Findings find_update_in_place(const CellEvidence& evidence) {
  constexpr std::pair<unsigned, const char*> kOrders[] = {{0b111'100'000, "above it and to its left"},
                                                          {0b110'100'100, "to its left and above it"},
                                                          {0b000'001'111, "below it and to its right"},
                                                          {0b111'000'000, "in the row above"},
                                                          {0b000'000'111, "in the row below"}};
  const Box inner = evidence.area.grown(-1);
  if (!evidence.has_wrong_cells(inner)) return {};
  for (const auto& [stepped, words] : kOrders) {
    const auto fits = [&, stepped = stepped](const History& history, Point cell) {
      const unsigned seen =
          (history.before.around(cell) & ~stepped) | (history.theirs.around(cell) & stepped);
      return evidence.table[seen] == history.theirs.at(cell);
    };
    if (evidence.holds_in(inner, fits))
      return {fmt::format("cells are updated in place: each sees the new states of those {}", words)};
  }
  return {};
}

}  // namespace

Findings find_faults_of_rule(const CellEvidence& evidence) {
  Findings findings = find_update_in_place(evidence);
  if (!findings.empty()) return findings;
  const bool counts = is_totalistic(evidence.table);
  const auto block_of = [](const History& history, Point cell) { return history.before.around(cell); };
  const auto kind_of = [&](const History& history, Point cell) {
    return counts ? standard_for(block_of(history, cell)) : block_of(history, cell);
  };
  const Behaviour by_block = behaviour_by(evidence, block_of);
  const Behaviour by_count = counts ? behaviour_by(evidence, kind_of) : Behaviour();
  if (counts && !by_block.empty()) findings = find_miscount(by_block, evidence.table);
  if (!by_count.empty()) findings.push_back(describe_counts(by_count, evidence.table));
  if (!findings.empty()) return findings;
  if (!by_block.empty()) return describe_blocks(by_block, evidence.table);

  const auto with_earlier = [&](const History& history, Point cell) {
    return 2 * kind_of(history, cell) + (history.earlier.at(cell) ? 1 : 0);
  };
  if (behaviour_by(evidence, with_earlier).empty()) return {};
  return {
      "a cell's next state depends on what it held a generation before its present one, as when a buffer is "
      "not cleared or not wholly written"};
}

}  // namespace tilelife::driver
