// Most combinations of selectors never occur, so two nodes can be merged whenever no neighbourhood reaching
// one and no neighbourhood reaching the other disagree while looking alike to the tests still to come.
#include "kernel/diagram.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <optional>
#include <random>
#include <vector>

#include "kernel/features.hpp"
#include "kernel/steps.hpp"

namespace tilelife::kernel {
namespace {

using Neighbourhoods = RuleTable;  // a set of 3x3 neighbourhoods
using Order = std::vector<int>;
using Numbering = std::array<std::uint16_t, kNeighbourhoods>;

constexpr int kSearchStepsPerSelector = 20;

// For each neighbourhood, a bit for each selector that is set in it.
std::array<unsigned, kNeighbourhoods> selector_values() {
  std::array<unsigned, kNeighbourhoods> values{};
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    const auto cell = [&](int dx, int dy) { return (neighbourhood & neighbour_bit(dx, dy)) != 0 ? 1U : 0U; };
    const auto put = [&](int slot, unsigned value) { values[neighbourhood] |= value << slot; };
    put(kCentreSlot, cell(0, 0));
    count_features(cell, put);
    shape_features(cell, put);
    neighbour_features(cell, put);
  }
  return values;
}

unsigned selectors_of(unsigned neighbourhood) {
  static const std::array<unsigned, kNeighbourhoods> values = selector_values();
  return values[neighbourhood];
}

// One neighbourhood for each way that the first selectors can be set, or none if they do not settle the rule.
std::vector<std::uint16_t> distinct_cases(const RuleTable& table, int selectors) {
  std::map<unsigned, unsigned> first_with;
  std::vector<std::uint16_t> cases;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    const auto [first, is_new] =
        first_with.try_emplace(selectors_of(neighbourhood) % (1U << selectors), neighbourhood);
    if (table[first->second] != table[neighbourhood]) return {};
    if (is_new) cases.push_back(static_cast<std::uint16_t>(neighbourhood));
  }
  return cases;
}

// The neighbourhoods that reach a node, and what they look like to the tests from there on.
struct Node {
  std::vector<std::uint16_t> neighbourhoods;
  Neighbourhoods looks_live;
  Neighbourhoods looks_dead;
};

// A node's child: a constant, or kFirstGate plus a node's place in the next level.
using Children = std::array<int, 2>;

class DiagramBuilder {
 public:
  DiagramBuilder(const RuleTable& table, std::vector<std::uint16_t> cases)
      : table_(table), cases_(std::move(cases)) {}

  // The diagram that tests selectors in this order, unless they do not determine the rule.
  [[nodiscard]] std::optional<Program> build(const Order& order) const {
    const std::vector<Numbering> looks = number_looks(order);
    std::vector<Node> level;
    const int root = place(cases_, looks[0], level);
    if (!level.empty() && (level[0].looks_live & level[0].looks_dead).any()) return std::nullopt;

    std::vector<std::vector<Children>> children(order.size());
    for (std::size_t depth = 0; depth < order.size(); ++depth) {
      std::vector<Node> next;
      for (const Node& node : level) {
        children[depth].push_back(split(node, order[depth], looks[depth + 1], next));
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
      for (const std::uint16_t neighbourhood : cases_) {
        auto& entry = number_plus_one[2U * looks[depth + 1][neighbourhood] +
                                      (selectors_of(neighbourhood) >> order[depth] & 1U)];
        if (entry == 0) entry = ++count;
        looks[depth][neighbourhood] = static_cast<std::uint16_t>(entry - 1);
      }
    }
    return looks;
  }

  Children split(const Node& node, int selector, const Numbering& looks, std::vector<Node>& next) const {
    Neighbourhoods live;
    Neighbourhoods dead;
    std::array<std::vector<std::uint16_t>, 2> halves;
    for (const std::uint16_t neighbourhood : node.neighbourhoods) {
      (table_[neighbourhood] ? live : dead)[looks[neighbourhood]] = true;
      halves[selectors_of(neighbourhood) >> selector & 1U].push_back(neighbourhood);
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
    if (live.none()) return kDead;
    if (dead.none()) return kLive;
    auto node = std::ranges::find_if(level, [&](const Node& other) {
      return (other.looks_live & dead).none() && (other.looks_dead & live).none();
    });
    if (node == level.end()) node = level.emplace(level.end());
    node->neighbourhoods.insert(node->neighbourhoods.end(), neighbourhoods.begin(), neighbourhoods.end());
    node->looks_live |= live;
    node->looks_dead |= dead;
    return kFirstGate + static_cast<int>(node - level.begin());
  }

  static std::optional<Program> emit(const Order& order, const std::vector<std::vector<Children>>& children,
                                     int root) {
    Diagram diagram;
    std::vector<int> values = {kDead, kLive};
    for (std::size_t depth = order.size(); depth-- > 0;) {
      std::vector<int> level = {kDead, kLive};
      for (const auto& [low, high] : children[depth]) {
        const bool decides = values[low] != values[high];
        level.push_back(decides ? kFirstGate + static_cast<int>(diagram.gates.size()) : values[low]);
        if (decides) diagram.gates.push_back({order[depth], values[low], values[high]});
      }
      values = std::move(level);
    }
    diagram.root = values[root];
    return diagram.gates.size() <= kMaxGates ? std::optional(steps_of(diagram)) : std::nullopt;
  }

  RuleTable table_;
  std::vector<std::uint16_t> cases_;
};

// Moves, drops or adds one selector.
Order vary(Order order, int selectors, std::minstd_rand& random) {
  const auto selector = static_cast<int>(random() % static_cast<unsigned>(selectors));
  const bool was_there = std::erase(order, selector) != 0;
  if (!was_there || random() % 4 != 0) {
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(random() % (order.size() + 1)), selector);
  }
  return order;
}

}  // namespace

// The fewer selectors a rule needs, the fewer cases there are, and the faster the search.
Program diagram_program(const RuleTable& table) {
  std::vector<std::uint16_t> cases;
  int selectors = 0;
  for (const int first_few : {kFirstNeighbourSlot, kSelectors}) {
    if (cases.empty()) cases = distinct_cases(table, selectors = first_few);
  }
  const DiagramBuilder builder(table, std::move(cases));
  const int first = selectors == kSelectors ? kFirstNeighbourSlot : kFirstCountSlot;
  Order best_order(static_cast<std::size_t>(1 + selectors - first), kCentreSlot);
  std::iota(best_order.begin() + 1, best_order.end(), first);
  Program best =
      builder.build(best_order).value();  // NOLINT(bugprone-unchecked-optional-access): they suffice
  std::minstd_rand random;                // NOLINT(cert-msc32-c,cert-msc51-cpp): the same diagram every time
  for (int step = 0; step < kSearchStepsPerSelector * selectors; ++step) {
    const Order order = vary(best_order, selectors, random);
    if (const std::optional<Program> program = builder.build(order);
        program && cost_of(*program) <= cost_of(best)) {
      best = *program;
      best_order = order;
    }
  }
  return best;
}

}  // namespace tilelife::kernel
