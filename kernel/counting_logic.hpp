// The bit-sliced neighbour count, and the rules that need nothing else. V is any word type with
// bitwise operators, shifts and addition; every bit of it is a different cell.
//
// Each logic gives next(add(a, b), third, cell) for three rows' sums. The cell must be counted in `a` or `b`.
//
// A three-input gate overwrites its first input, and the compiler copies any that is still needed. So that
// input is a value's last use wherever it can be: sweeps are done with `a`, and then with what add() gave.
// Vectors and sums are not declared const, here or in the sweeps, as g++ 12 would then keep them in memory.
#pragma once

#include "kernel/gate.hpp"
#include "kernel/program.hpp"

namespace tilelife::kernel {

// How many of three cells in a line are alive: ones + 2 * twos.
template <class V>
struct RowSum {
  V ones;
  V twos;

  [[gnu::always_inline]] static RowSum of(const V& row) {
    V west = row + row;  // a shift, but one that more execution ports can run
    return of(west, row >> 1, row);
  }

  // Two sums with the same `a` and `b` share work.
  [[gnu::always_inline]] static RowSum of(const V& outer, const V& a, const V& b) {
    V ones = gate(outer, a, b, [](auto x, auto y, auto z) { return x ^ (y ^ z); });
    return {ones, gate(a, b, ones, [](auto x, auto y, auto z) { return (x & y) | ((x ^ y) & ~z); })};
  }
};

// Conway's rule. A cell lives on if its neighbourhood, itself included, holds 3, or 4 with the cell among
// them. Writing the neighbourhood's population as ones + 2 * pairs, that is
//     pairs + ones == 2  and  (ones or cell).
// Two adjacent rows lie in the neighbourhoods of both, so their sum is worked out once for the two.
// A search found no circuit of fewer operations.
template <class V>
class ConwayLogic {
 public:
  struct Shared {
    V ones;
    V pairs_odd;
    V pairs_one_or_two;
  };

  [[gnu::always_inline]] static Shared add(const RowSum<V>& a, const RowSum<V>& b) {
    V carry = a.ones & b.ones;
    V pairs_odd = gate(a.twos, carry, b.twos, [](auto x, auto y, auto z) { return x ^ (y ^ z); });
    return {a.ones ^ b.ones, pairs_odd,
            gate(carry, b.twos, pairs_odd, [](auto x, auto y, auto z) { return (x ^ y) | (x ^ z); })};
  }

  [[nodiscard, gnu::always_inline]] V next(const Shared& shared, const RowSum<V>& third,
                                           const V& cell) const {
    // Adding the last two `ones` puts their carry plus their sum, which is their OR, into pairs + ones.
    V any_one = shared.ones | third.ones;
    V total_is_odd = parity(shared.pairs_odd, any_one, third.twos);
    const V total_is_not_0_or_4 = gate(any_one, third.twos, shared.pairs_one_or_two,
                                       [](auto x, auto y, auto z) { return (x & y) ^ z; });
    V ones_or_cell = gate(cell, shared.ones, third.ones, [](auto x, auto y, auto z) { return x | (y ^ z); });
    return gate(total_is_not_0_or_4, total_is_odd, ones_or_cell,
                [](auto x, auto y, auto z) { return (x & ~y) & z; });
  }
};

// Day & Night treats live and dead alike, and so does its circuit: it follows the majority of the three
// rows' twos, except near the middle populations. A search found it, and the tests try every input.
template <class V>
class DayAndNightLogic {
 public:
  struct Shared {
    V ones;
    V twos;
    V twos_differ;
    V both_twos;
  };

  [[gnu::always_inline]] static Shared add(const RowSum<V>& a, const RowSum<V>& b) {
    V differ = a.twos ^ b.twos;
    return {a.ones ^ b.ones, gate(a.ones, b.ones, differ, [](auto x, auto y, auto z) { return (x & y) ^ z; }),
            differ, a.twos & b.twos};
  }

  [[nodiscard, gnu::always_inline]] V next(const Shared& shared, const RowSum<V>& third,
                                           const V& cell) const {
    V most_twos = gate(third.twos, shared.twos_differ, shared.both_twos,
                       [](auto x, auto y, auto z) { return (x & y) ^ z; });
    V twos = third.twos ^ shared.twos;
    V is_odd = parity(third.ones, cell, shared.ones);
    V follows_most = gate(twos, shared.ones, is_odd, [](auto x, auto y, auto z) { return (x | y) & ~z; });
    V otherwise = gate(cell, shared.ones, twos, [](auto x, auto y, auto z) { return (x & ~y) ^ z; });
    return select(follows_most, most_twos, otherwise);
  }
};

// Rules that need the neighbourhood's population in binary. `Decide` gives the next state from it.
template <class V, class Decide>
class PopulationLogic {
 public:
  struct Shared {
    V ones;
    V twos;
    V fours;
  };

  [[gnu::always_inline]] explicit PopulationLogic(const Decide& decide = {}) : decide_(decide) {}

  [[gnu::always_inline]] static Shared add(const RowSum<V>& a, const RowSum<V>& b) {
    RowSum<V> pairs = RowSum<V>::of(a.twos, a.ones & b.ones, b.twos);
    return {a.ones ^ b.ones, pairs.ones, pairs.twos};
  }

  [[nodiscard, gnu::always_inline]] V next(const Shared& shared, const RowSum<V>& third,
                                           const V& cell) const {
    RowSum<V> pairs = RowSum<V>::of(shared.twos, shared.ones & third.ones, third.twos);
    return decide_(cell, shared.ones ^ third.ones, pairs.ones, shared.fours ^ pairs.twos,
                   shared.fours & pairs.twos);
  }

 private:
  Decide decide_;
};

// A population of 3, or 4 with the cell, or 6 without.
struct HighLife {
  template <class V>
  [[gnu::always_inline]] V operator()(const V& cell, const V& ones, const V& twos, const V& fours,
                                      const V& /*eights*/) const {
    return (fours ^ ones) & (twos ^ (cell & fours));
  }
};

// Any birth and survival counts, as the polynomial of program.hpp. Its parts are written down for each
// vector, so that picking two is a matter of addresses and takes no logic.
template <class V>
class AnyCounts {
 public:
  [[gnu::always_inline]] AnyCounts(const Program& program, V (&parts)[kParts])
      : parts_(parts), has_end_terms_(program.has_end_terms) {
    parts[kNever] = V(Word{0});
    parts[kAlways] = V(~Word{0});
#pragma GCC unroll 10
    for (int i = 0; i < 2 * kTerms; ++i) picks_[i] = parts + program.coefficients[i / 2][i % 2];
  }

  [[gnu::always_inline]] V operator()(const V& cell, const V& ones, const V& twos, const V& fours,
                                      const V& eights) const {
    parts_[kCell] = cell;
    parts_[kOnes] = ones;
    parts_[kCellAndOnes] = cell & ones;
    parts_[kNeitherCellNorOnes] = ~(cell | ones);
    const auto of = [&](int term) __attribute__((always_inline)) {
      return *picks_[2 * term] ^ *picks_[2 * term + 1];
    };
    V middle = (twos & of(1)) ^ (fours & (of(2) ^ (twos & of(3))));
    return has_end_terms_ ? middle ^ of(0) ^ (eights & of(4)) : middle;
  }

 private:
  V* parts_;
  bool has_end_terms_;
  const V* picks_[2 * kTerms];
};

}  // namespace tilelife::kernel
