// Most combinations of selectors never occur, so two nodes can be merged whenever no neighbourhood reaching
// one and no neighbourhood reaching the other disagree while looking alike to the tests still to come.
#include "kernel/diagram.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

#include "kernel/features.hpp"

namespace tilelife::kernel {
namespace {

using Neighbourhoods = RuleTable;  // a set of 3x3 neighbourhoods
using Order = std::vector<int>;
using Numbering = std::array<std::uint16_t, kNeighbourhoods>;

// Computing the features takes about as long as this many gates.
constexpr int kFeatureCost = 18;
// Loading a level's selector takes about as long as one gate.
constexpr int kLevelCost = 1;
constexpr int kSearchSteps = 400;

// For each selector, the neighbourhoods in which it is set.
std::array<Neighbourhoods, kSelectors> selector_sets() {
  std::array<Neighbourhoods, kSelectors> sets;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    const auto cell = [&](int number) {
      return Word{(neighbourhood >> (kNeighbourhoodCells - 1 - number)) & 1U};
    };
    for (int number = 0; number < kNeighbourhoodCells; ++number)
      sets[number][neighbourhood] = cell(number) != 0;
    neighbourhood_features(cell, [&](int feature, Word value) {
      sets[kNeighbourhoodCells + feature][neighbourhood] = value != 0;
    });
  }
  return sets;
}

// The neighbourhoods that reach a node, and what they look like to the tests from there on.
struct Node {
  std::vector<std::uint16_t> neighbourhoods;
  Neighbourhoods looks_live;
  Neighbourhoods looks_dead;
};

// A node's child: a constant slot, or kFirstGateSlot plus a node's place in the next level.
using Children = std::array<int, 2>;

class DiagramBuilder {
 public:
  explicit DiagramBuilder(const RuleTable& table) : table_(table) {}

  // The diagram that tests selectors in this order, unless they do not determine the rule.
  [[nodiscard]] std::optional<Program> build(const Order& order) const {
    const std::vector<Numbering> looks = number_looks(order);
    std::vector<std::uint16_t> all(kNeighbourhoods);
    std::iota(all.begin(), all.end(), 0);
    std::vector<Node> level;
    const int root = place(all, looks[0], level);
    if (!level.empty() && (level[0].looks_live & level[0].looks_dead).any()) return std::nullopt;

    std::vector<std::vector<Children>> children(order.size());
    for (std::size_t depth = 0; depth < order.size(); ++depth) {
      std::vector<Node> next;
      for (const Node& node : level) {
        children[depth].push_back(split(node, selectors_[order[depth]], looks[depth + 1], next));
      }
      level = std::move(next);
    }
    return emit(order, children, root);
  }

 private:
  // looks[d] gives neighbourhoods the same number if they agree in all selectors from order[d] on.
  [[nodiscard]] std::vector<Numbering> number_looks(const Order& order) const {
    std::vector<Numbering> looks(order.size() + 1, Numbering{});
    for (std::size_t depth = order.size(); depth-- > 0;) {
      std::array<std::uint16_t, std::size_t{2} * kNeighbourhoods> number_plus_one{};
      std::uint16_t count = 0;
      for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
        auto& entry = number_plus_one[2 * looks[depth + 1][neighbourhood] +
                                      (selectors_[order[depth]][neighbourhood] ? 1 : 0)];
        if (entry == 0) entry = ++count;
        looks[depth][neighbourhood] = static_cast<std::uint16_t>(entry - 1);
      }
    }
    return looks;
  }

  Children split(const Node& node, const Neighbourhoods& selector, const Numbering& looks,
                 std::vector<Node>& next) const {
    Neighbourhoods live;
    Neighbourhoods dead;
    std::array<std::vector<std::uint16_t>, 2> halves;
    for (const std::uint16_t neighbourhood : node.neighbourhoods) {
      (table_[neighbourhood] ? live : dead)[looks[neighbourhood]] = true;
      halves[selector[neighbourhood] ? 1 : 0].push_back(neighbourhood);
    }
    if ((live & dead).any()) return {place(halves[0], looks, next), place(halves[1], looks, next)};
    const int only_child = place(node.neighbourhoods, looks, next);
    return {only_child, only_child};
  }

  // Adds `neighbourhoods` to the first node of `level` that they do not contradict.
  int place(const std::vector<std::uint16_t>& neighbourhoods, const Numbering& looks,
            std::vector<Node>& level) const {
    Neighbourhoods live;
    Neighbourhoods dead;
    for (const std::uint16_t neighbourhood : neighbourhoods)
      (table_[neighbourhood] ? live : dead)[looks[neighbourhood]] = true;
    if (live.none()) return kZeroSlot;
    if (dead.none()) return kOneSlot;
    auto node = std::ranges::find_if(level, [&](const Node& other) {
      return (other.looks_live & dead).none() && (other.looks_dead & live).none();
    });
    if (node == level.end()) node = level.emplace(level.end());
    node->neighbourhoods.insert(node->neighbourhoods.end(), neighbourhoods.begin(), neighbourhoods.end());
    node->looks_live |= live;
    node->looks_dead |= dead;
    return kFirstGateSlot + static_cast<int>(node - level.begin());
  }

  static std::optional<Program> emit(const Order& order, const std::vector<std::vector<Children>>& children,
                                     int root) {
    Program program{};
    program.logic = Logic::kGeneral;
    int gates = 0;
    std::vector<int> slots = {kZeroSlot, kOneSlot};
    for (std::size_t depth = order.size(); depth-- > 0;) {
      std::vector<int> level_slots = {kZeroSlot, kOneSlot};
      const int gates_before = gates;
      for (const auto& [low, high] : children[depth]) {
        if (slots[low] == slots[high]) {
          level_slots.push_back(slots[low]);
          continue;
        }
        if (gates == kMaxGates) return std::nullopt;
        program.gates[gates] = {static_cast<std::uint8_t>(slots[low]),
                                static_cast<std::uint8_t>(slots[high])};
        level_slots.push_back(kFirstGateSlot + gates++);
      }
      slots = std::move(level_slots);
      if (gates == gates_before) continue;
      program.levels[program.level_count++] = {static_cast<std::uint8_t>(order[depth]),
                                               static_cast<std::uint8_t>(gates - gates_before)};
      program.reads_features = program.reads_features || order[depth] >= kNeighbourhoodCells;
    }
    program.result_slot = slots[root];
    return program;
  }

  RuleTable table_;
  std::array<Neighbourhoods, kSelectors> selectors_ = selector_sets();
};

int cost(const Program& program) {
  int total = program.reads_features ? kFeatureCost : 0;
  for (int level = 0; level < program.level_count; ++level) total += kLevelCost + program.levels[level].gates;
  return total;
}

// Moves, drops or adds one selector.
Order vary(Order order, std::minstd_rand& random) {
  const auto selector = static_cast<int>(random() % kSelectors);
  const bool was_there = std::erase(order, selector) != 0;
  if (!was_there || random() % 4 != 0) {
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(random() % (order.size() + 1)), selector);
  }
  return order;
}

}  // namespace

Program diagram_program(const RuleTable& table) {
  const DiagramBuilder builder(table);
  const Order cells = {0, 1, 2, 3, 4, 5, 6, 7, 8};
  const Order features = {4, 11, 10, 9, 12, 13, 14, 15, 16, 17, 18};

  Order best_order = cells;
  Program best = builder.build(cells).value();  // NOLINT(bugprone-unchecked-optional-access): cells suffice
  const auto consider = [&](const Order& order) {
    const std::optional<Program> program = builder.build(order);
    if (program && cost(*program) <= cost(best)) {
      best = *program;
      best_order = order;
    }
  };
  consider(features);
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same diagram every time
  for (int step = 0; step < kSearchSteps; ++step) consider(vary(best_order, random));
  return best;
}

}  // namespace tilelife::kernel
