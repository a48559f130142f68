// Steps are found from last to first. A step such as "OR with x & y" settles some cases, and the steps
// before it may then give anything for those. Where none settles many, the cases are split in two by a
// fact, and a choice joins the halves. Many attempts are made, each a variation of the best so far.
#include "kernel/steps.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <random>
#include <vector>

#include "kernel/features.hpp"
#include "kernel/operations.hpp"

namespace tilelife::kernel {
namespace {

// The search ends once it has weighed so many pairs of values.
constexpr long kPairsToWeigh = 150'000;
// A step is preferred to a split if it settles a share of the cases that is drawn from this range.
constexpr double kLeastShare = 0.05;
constexpr double kMostShare = 0.3;
// Chance multiplies the scores of steps, and of splits, by up to so much.
constexpr double kLuckOfSteps = 1.5;
constexpr double kLuckOfSplits = 1.2;

// Roughly in cycles.
constexpr int kCostOfStore = 5;
constexpr int cost_of(int operation) { return reads_y(operation) ? 5 : 3; }

// The rule as a function of some *facts*, which are cells or features. A *case* is one way that they can be
// set.
template <std::size_t kMostCases>
struct Problem {
  using Cases = std::bitset<kMostCases>;

  std::vector<int> slots;    // of the facts
  std::vector<Cases> facts;  // the cases in which each holds
  Cases all;
  Cases live;
};

// Empty if those facts do not settle the rule.
template <std::size_t kMostCases>
std::optional<Problem<kMostCases>> pose(const RuleTable& table, const std::vector<int>& slots) {
  Problem<kMostCases> problem = {slots, std::vector<std::bitset<kMostCases>>(slots.size())};
  std::map<unsigned, std::size_t> cases;
  for (unsigned neighbourhood = 0; neighbourhood < kNeighbourhoods; ++neighbourhood) {
    const auto cell = [&](int dx, int dy) { return (neighbourhood & neighbour_bit(dx, dy)) != 0 ? 1U : 0U; };
    std::array<unsigned, kFirstFreeSlot> held{};
    for (int slot = 0; slot < kFirstFeatureSlot; ++slot) held[slot] = cell(slot % 3 - 1, slot / 3 - 1);
    find_features(cell, ~0U, [&](int slot, unsigned value) { held[slot] = value; });
    unsigned facts = 0;
    for (const int slot : slots) facts = 2 * facts + held[slot];
    const std::size_t number = cases.try_emplace(facts, cases.size()).first->second;
    if (problem.all[number] && problem.live[number] != table[neighbourhood]) return std::nullopt;
    problem.all[number] = true;
    problem.live[number] = table[neighbourhood];
    for (std::size_t i = 0; i < slots.size(); ++i) problem.facts[i][number] = held[slots[i]] != 0;
  }
  return problem;
}

// Two values cut the cases into four quadrants, numbered first + 2 * second. A set of those is four bits.
struct Use {
  int operation;
  bool is_swapped;   // the second value is x
  unsigned settles;  // the quadrants in which the accumulator no longer matters
};

// The operations that make progress with two values, given the quadrants that hold cases of each outcome.
std::vector<Use> find_uses(unsigned with_life, unsigned with_death) {
  std::vector<Use> uses;
  for (int operation = 0; operation < kFormulas; ++operation) {
    for (const bool is_swapped : {false, true}) {
      with_formula(operation, [&](auto formula) {
        const unsigned x = is_swapped ? 0b1100U : 0b1010U;
        const unsigned y = is_swapped ? 0b1010U : 0b1100U;
        const unsigned sets = formula(0U, x, y) & formula(~0U, x, y);
        const unsigned clears = ~(formula(0U, x, y) | formula(~0U, x, y));
        const unsigned settles = (sets | clears) & (with_life | with_death);
        const auto is_as_good = [&](const Use& use) {
          return use.settles == settles && cost_of(use.operation) <= cost_of(operation);
        };
        if (((clears & with_life) | (sets & with_death)) == 0 && settles != 0 &&
            std::ranges::none_of(uses, is_as_good))
          uses.push_back({operation, is_swapped, settles});
      });
    }
  }
  return uses;
}

const std::vector<Use>& uses_for(unsigned with_life, unsigned with_death) {
  static const auto all = [] {
    std::array<std::vector<Use>, 256> lists;
    for (unsigned i = 0; i < lists.size(); ++i) lists[i] = find_uses(i / 16, i % 16);
    return lists;
  }();
  return all[16 * with_life + with_death];
}

// A step whose operands are *values*: the facts, and then the result of each step.
struct Move {
  int operation = 0;
  int x = 0;
  int y = 0;
};

// Each decision of an attempt is made by a seed of its own, so that the next attempt can vary just one.
using Seeds = std::vector<std::uint32_t>;

template <std::size_t kMostCases>
class Attempt {
  using Cases = std::bitset<kMostCases>;

 public:
  Attempt(const Problem<kMostCases>& problem, const Seeds& seeds)
      : problem_(problem),
        seeds_(seeds),
        facts_(static_cast<int>(problem.facts.size())),
        values_(problem.facts),
        last_reader_(values_.size()) {
    accumulate(problem.all);
  }

  [[nodiscard]] long pairs_weighed() const { return pairs_weighed_; }
  [[nodiscard]] std::size_t decisions() const { return decisions_; }

  [[nodiscard]] int cost() const {
    int cost = 0;
    for (int value = facts_; const Move& move : moves_)
      cost += cost_of(move.operation) + (last_reader_[value++] != 0 ? kCostOfStore : 0);
    return cost;
  }

  // Empty if it needs too many steps or slots.
  [[nodiscard]] std::optional<Program> program() const {
    std::vector<Step> steps;
    std::vector<int> held;  // the value in each slot from the first free one
    const auto slot_of = [&](int value) {
      return static_cast<std::uint8_t>(value < facts_ ? problem_.slots[value]
                                                      : kFirstFreeSlot +
                                                            (std::ranges::find(held, value) - held.begin()));
    };
    for (int value = facts_; const auto& [operation, x, y] : moves_) {
      steps.push_back({static_cast<std::uint8_t>(operation), slot_of(x), slot_of(y)});
      if (last_reader_[value] != 0) {
        const auto spent = std::ranges::find_if(held, [&](int old) { return last_reader_[old] <= value; });
        (spent == held.end() ? held.emplace_back() : *spent) = value;
        steps.push_back({kStore, slot_of(value), 0});
      }
      ++value;
    }
    steps.push_back({kEnd, 0, 0});
    Program program = {.logic = Logic::kGeneral, .slots = kFirstFreeSlot + static_cast<int>(held.size())};
    if (steps.size() > kMaxSteps || program.slots > kSlots) return std::nullopt;
    std::ranges::copy(steps, program.steps);
    return program;
  }

 private:
  struct Candidate {
    Move move;
    double worth = 0;
    std::size_t settled = 0;
  };

  [[nodiscard]] Cases result_of(const Move& move, const Cases& accumulator) const {
    Cases result;
    with_formula(move.operation,
                 [&](auto formula) { result = formula(accumulator, values_[move.x], values_[move.y]); });
    return result;
  }

  void add(const Move& move) {
    last_reader_[move.x] = last_reader_[move.y] = static_cast<int>(values_.size());
    values_.push_back(result_of(move, moves_.empty() ? Cases() : values_.back()));
    last_reader_.push_back(0);
    moves_.push_back(move);
  }

  double between(double least, double most) {
    return least + (most - least) / std::minstd_rand::max() * static_cast<double>(random_());
  }

  // Without seeds it only splits and loads. Any two facts take one load, so nine fit kMaxSteps.
  [[nodiscard]] bool is_plain() const { return seeds_.empty(); }

  // Adds moves that leave the rule's value in the accumulator, in these cases at least.
  void accumulate(const Cases& cases) {  // NOLINT(misc-no-recursion): each call has fewer cases
    if (!is_plain()) random_.seed(seeds_[decisions_++ % seeds_.size()]);
    const Candidate best = best_move(cases);
    if (best.settled == cases.count()) return add(best.move);
    if (!is_plain() && static_cast<double>(best.settled) >
                           between(kLeastShare, kMostShare) * static_cast<double>(cases.count())) {
      accumulate(cases & (result_of(best.move, Cases()) ^ result_of(best.move, ~Cases())));
      return add(best.move);
    }
    const int fact = best_split(cases);
    const bool takes_if_set = random_() % 2 == 0;
    const Cases first = takes_if_set ? values_[fact] : ~values_[fact];
    accumulate(cases & first);
    const int kept = static_cast<int>(values_.size()) - 1;
    accumulate(cases & ~first);
    add({takes_if_set ? kTakeIfSet : kKeepIfSet, kept, fact});
  }

  // A load, if one settles all.
  Candidate best_move(const Cases& cases) {
    Candidate best;
    const int values = is_plain() ? 0 : static_cast<int>(values_.size());
    for (int fact = 0; fact < facts_; ++fact) {
      for (int other = 0; other <= fact; ++other) weigh(other, fact, cases, best);
      for (int other = facts_; other < values; ++other) weigh(other, fact, cases, best);
    }
    return best;
  }

  void weigh(int first, int second, const Cases& cases, Candidate& best) {
    ++pairs_weighed_;
    const Cases& a = values_[first];
    const Cases& b = values_[second];
    const std::array quadrants = {cases & ~(a | b), cases & a & ~b, cases & b & ~a, cases & a & b};
    unsigned with_life = 0;
    unsigned with_death = 0;
    for (unsigned i = 0; i < quadrants.size(); ++i) {
      with_life |= static_cast<unsigned>((quadrants[i] & problem_.live).any()) << i;
      with_death |= static_cast<unsigned>((quadrants[i] & ~problem_.live).any()) << i;
    }
    for (const auto& [operation, is_swapped, settles] : uses_for(with_life, with_death)) {
      Cases settled;
      for (unsigned i = 0; i < quadrants.size(); ++i) {
        if ((settles >> i & 1U) != 0) settled |= quadrants[i];
      }
      const int x = is_swapped ? second : first;
      const int y = !reads_y(operation) ? x : is_swapped ? first : second;
      const bool needs_store = std::max(x, y) >= facts_ && last_reader_[std::max(x, y)] == 0;
      const std::size_t count = settled.count();
      const double gain =
          settled == cases ? 100.0 * kMostCases : static_cast<double>(count) * between(1, kLuckOfSteps);
      const double worth = gain / (cost_of(operation) + (needs_store ? kCostOfStore : 0));
      if (worth > best.worth) best = {{operation, x, y}, worth, count};
    }
  }

  // The fact by which the halves are least mixed.
  int best_split(const Cases& cases) {
    int best = 0;
    double least_mixed = 4.0 * kMostCases;
    for (int fact = 0; fact < facts_; ++fact) {
      double mixed = 1;
      for (const Cases& half : {cases & values_[fact], cases & ~values_[fact]}) {
        const auto all = static_cast<double>(half.count());
        const auto live = static_cast<double>((half & problem_.live).count());
        mixed += all == 0 ? least_mixed : live * (all - live) / all;
      }
      mixed *= between(1, kLuckOfSplits);
      if (mixed >= least_mixed) continue;
      best = fact;
      least_mixed = mixed;
    }
    return best;
  }

  const Problem<kMostCases>& problem_;
  const Seeds& seeds_;
  int facts_;
  std::vector<Cases> values_;
  std::vector<int> last_reader_;  // of each value, or 0
  std::vector<Move> moves_;
  std::minstd_rand random_;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same steps every time
  std::size_t decisions_ = 0;
  long pairs_weighed_ = 0;
};

template <std::size_t kMostCases>
Program search(const Problem<kMostCases>& problem) {
  const Seeds none;
  const Attempt plain(problem, none);
  Program best = plain.program().value();  // NOLINT(bugprone-unchecked-optional-access): it always fits
  int least_cost = plain.cost();
  std::minstd_rand random;  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same steps every time
  Seeds best_seeds(kMaxSteps);
  std::ranges::generate(best_seeds, std::ref(random));
  std::size_t decisions = 1;
  for (long weighed = 0; weighed < kPairsToWeigh;) {
    Seeds seeds = best_seeds;
    do seeds[random() % decisions] = static_cast<std::uint32_t>(random());
    while (random() % 2 == 0);
    const Attempt attempt(problem, seeds);
    weighed += attempt.pairs_weighed();
    if (attempt.cost() > least_cost) continue;
    if (const std::optional<Program> program = attempt.program()) {
      best = *program;
      least_cost = attempt.cost();
      best_seeds = seeds;
      decisions = std::min(attempt.decisions(), seeds.size());
    }
  }
  return best;
}

}  // namespace

// The features settle just the isotropic rules, in at most 102 cases. A turn costs as much as four steps.
Program search_for_steps(const RuleTable& table) {
  constexpr int kCentreSlot = 4;
  for (const unsigned turns : {0b000U, 0b001U, 0b010U, 0b100U, 0b011U, 0b101U, 0b110U, 0b111U}) {
    std::vector<int> slots = {kCentreSlot};
    for (int slot = kFirstFeatureSlot; slot < kFirstFreeSlot; ++slot) {
      if (slot < kFirstTurnSlot || (turns >> (slot - kFirstTurnSlot) & 1U) != 0) slots.push_back(slot);
    }
    const auto problem = pose<128>(table, slots);
    if (!problem) continue;
    Program program = search(*problem);
    program.reads_features = true;
    program.turns = turns;
    return program;
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the cells settle any rule
  return search(pose<kNeighbourhoods>(table, {0, 1, 2, 3, 4, 5, 6, 7, 8}).value());
}

}  // namespace tilelife::kernel
