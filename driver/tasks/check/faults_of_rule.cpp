// Faults that are the same for every cell, wherever it lies.
#include <fmt/format.h>

#include <map>

#include "driver/patterns/rules/rule_text.hpp"
#include "driver/support/numbers.hpp"
#include "driver/support/text.hpp"
#include "driver/tasks/check/cell_evidence.hpp"

namespace tilelife::driver {
namespace {

using kernel::kCentreBit;
using kernel::kNeighbourhoods;
using kernel::neighbour_bit;
using Result = CellEvidence::Generations;

// What the program makes of each kind of cell that has been seen, if it always makes the same.
using Behaviour = std::map<unsigned, bool>;

template <class KindOf>
std::optional<Behaviour> behaviour_by(const CellEvidence& evidence, const KindOf& kind_of) {
  struct Seen {
    std::optional<bool> next;
    int wrong = 0;
  };
  std::vector<Seen> seen(2 * kNeighbourhoods);
  if (!evidence.holds_in(evidence.area, [&](const Result& result, Point cell) {
        Seen& kind = seen[kind_of(result, cell)];
        const bool next = result.theirs.at(cell);
        kind.wrong += next != result.right.at(cell) ? 1 : 0;
        return std::exchange(kind.next, next).value_or(next) == next;
      }))
    return std::nullopt;
  Behaviour behaviour;
  int wrong = 0;
  int repeated = 0;
  for (unsigned kind = 0; kind < seen.size(); ++kind) {
    if (const std::optional<bool> next = seen[kind].next) behaviour[kind] = *next;
    wrong += seen[kind].wrong;
    repeated += std::max(seen[kind].wrong - 1, 0);
  }
  // A kind that was seen once cannot have been inconsistent.
  return 2 * repeated >= std::max(wrong, 2 * kFewestToExplain - 2) ? std::optional(behaviour) : std::nullopt;
}

unsigned count_of(unsigned neighbourhood) { return std::popcount(neighbourhood & ~kCentreBit); }
// One neighbourhood for each state and count.
unsigned standard_for(bool is_alive, unsigned count) {
  const unsigned bits = (1U << count) - 1;
  return (bits & (kCentreBit - 1)) | (bits & ~(kCentreBit - 1)) << 1 | (is_alive ? kCentreBit : 0);
}
unsigned standard_for(unsigned neighbourhood) {
  return standard_for((neighbourhood & kCentreBit) != 0, count_of(neighbourhood));
}

// Tries counting one or two of the nine cells another number of times.
std::optional<std::string> find_miscount(const Behaviour& behaviour, const kernel::RuleTable& table) {
  struct Slip {
    Point step;
    int extra;
  };
  std::vector<Slip> slips = {{{}, 0}, {{}, 1}};
  for (int i = 0; i < 18; ++i) {
    if (i / 2 != 4) slips.push_back({{i / 2 % 3 - 1, i / 6 - 1}, i % 2 == 0 ? -1 : 1});
  }
  const auto words = [](const Slip& slip) {
    if (slip.step == Point{}) return std::string("counted itself as a neighbour");
    return fmt::format(
        fmt::runtime(slip.extra < 0 ? "left out its neighbour {}" : "counted its neighbour {} twice"),
        direction_name(slip.step));
  };
  for (std::size_t first = 0; first < slips.size(); ++first) {
    for (std::size_t second = first + 1; second < slips.size(); ++second) {
      const auto fits = [&](const auto& seen) {
        auto count = static_cast<int>(count_of(seen.first));
        for (const auto& [step, extra] : {slips[first], slips[second]})
          count += (seen.first & neighbour_bit(step.x, step.y)) != 0 ? extra : 0;
        return seen.second == (count <= 8 && table[standard_for((seen.first & kCentreBit) != 0, count)]);
      };
      if (std::ranges::all_of(behaviour, fits))
        return "every cell is just as if it " + (first == 0 ? "" : words(slips[first]) + ", and ") +
               words(slips[second]);
    }
  }
  return std::nullopt;
}

std::string cell_in_words(unsigned neighbourhood, bool next) {
  const bool is_alive = (neighbourhood & kCentreBit) != 0;
  return fmt::format("a {} cell with {} {}", is_alive ? "live" : "dead",
                     counted(count_of(neighbourhood), "neighbour"),
                     is_alive ? (next ? "survives" : "dies") : (next ? "is born" : "is not born"));
}

std::string rows_of(unsigned neighbourhood) {
  std::string rows;
  for (int i = 0; i < 9; ++i)
    rows.append(i % 3 == 0 && i != 0 ? "/" : "") += (neighbourhood >> (8 - i) & 1) != 0 ? 'o' : '.';
  return rows;
}

// The parts of a rule of counts that no cell has put to the test, such as "B7, B8, S0".
std::string unseen_counts(const Behaviour& behaviour) {
  std::vector<std::string> unseen;
  for (const bool is_alive : {false, true}) {
    for (unsigned count = 0; count <= 8; ++count) {
      if (!behaviour.contains(standard_for(is_alive, count)))
        unseen.push_back(fmt::format("{}{}", is_alive ? 'S' : 'B', count));
    }
  }
  return join(unseen, ", ");
}

// A rule is named only if every kind of cell has been seen.
std::vector<std::string> describe_rule(const CellEvidence& evidence, const Behaviour& behaviour,
                                       bool by_counts) {
  kernel::RuleTable table = evidence.table;
  for (unsigned i = 0; i < kNeighbourhoods; ++i) {
    if (const auto seen = behaviour.find(by_counts ? standard_for(i) : i); seen != behaviour.end())
      table[i] = seen->second;
  }
  std::vector<unsigned> wrong;
  for (const auto& [kind, next] : behaviour) {
    if (next != evidence.table[kind]) wrong.push_back(kind);
  }
  const auto in_words = [&](unsigned kind) {
    return by_counts ? cell_in_words(kind, table[kind]) : rows_of(kind);
  };
  constexpr std::size_t kMostListed = 4;
  const std::string list =
      join(std::span(wrong).first(std::min(wrong.size(), kMostListed)), by_counts ? "; " : "  ", in_words) +
      (wrong.size() > kMostListed ? fmt::format("; and {} more", wrong.size() - kMostListed) : "");
  if (by_counts) {
    const std::string unseen = unseen_counts(behaviour);
    return {unseen.empty()
                ? fmt::format("every cell follows the rule {}: {}", rule_name({table, {}}), list)
                : fmt::format("every cell follows a rule in which {}; no cell shows whether it has {}", list,
                              unseen)};
  }
  std::vector<std::string> findings = {fmt::format(
      "cells are wrong always and only in {} of the {} neighbourhoods of the 3x3 block that occur: {}",
      wrong.size(), behaviour.size(), list)};
  if (behaviour.size() == kNeighbourhoods && is_isotropic(table))
    findings.push_back("every cell follows the rule " + rule_name({table, {}}));
  return findings;
}

// The edges are left out, since what lies across a join may be stepped before or after.
std::optional<std::string> find_update_in_place(const CellEvidence& evidence) {
  constexpr unsigned kAbove = 0b111'000'000;
  constexpr unsigned kLeft = 0b100'100'100;
  constexpr std::pair<unsigned, const char*> kOrders[] = {
      {kAbove | neighbour_bit(-1, 0), "above it and to its left"},
      {kLeft | neighbour_bit(0, -1), "to its left and above it"},
      {kAbove >> 6 | neighbour_bit(1, 0), "below it and to its right"},
      {kAbove, "in the row above"},
      {kAbove >> 6, "in the row below"}};
  const Box inner = evidence.area.overlap(evidence.area.grown(-1));
  if (inner.empty() || evidence.count_wrong_in(inner) < kFewestToExplain) return std::nullopt;
  for (const auto& order : kOrders) {
    const auto fits = [&](const Result& result, Point cell) {
      const unsigned seen =
          (result.before.around(cell) & ~order.first) | (result.theirs.around(cell) & order.first);
      return evidence.table[seen] == result.theirs.at(cell);
    };
    if (evidence.holds_in(inner, fits))
      return fmt::format("cells are updated in place: each sees the new states of those {}", order.second);
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> find_faults_of_rule(const CellEvidence& evidence) {
  if (const auto in_place = find_update_in_place(evidence)) return {*in_place};
  const bool counts = is_totalistic(evidence.table);
  const auto by_block =
      behaviour_by(evidence, [](const Result& result, Point cell) { return result.before.around(cell); });
  const auto by_count = behaviour_by(
      evidence, [](const Result& result, Point cell) { return standard_for(result.before.around(cell)); });
  std::vector<std::string> findings;
  if (const auto miscount = by_block && counts ? find_miscount(*by_block, evidence.table) : std::nullopt)
    findings = {*miscount};
  if (by_count && counts) findings.push_back(describe_rule(evidence, *by_count, true)[0]);
  if (by_block && findings.empty()) findings = describe_rule(evidence, *by_block, false);
  if (!findings.empty() || !evidence.results[0].earlier) return findings;

  const auto with_earlier = [counts](const Result& result, Point cell) {
    const unsigned around = result.before.around(cell);
    return 2 * (counts ? standard_for(around) : around) +
           (result.earlier && result.earlier->at(cell) ? 1 : 0);
  };
  if (!behaviour_by(evidence, with_earlier)) return {};
  return {
      "a cell's next state depends on what it held a generation before its present one, as when a buffer is "
      "not cleared or not wholly written"};
}

}  // namespace tilelife::driver
