// The bit-sliced neighbour count, and the rules that need nothing else. V is any word type with
// bitwise operators, shifts and addition; every bit of it is a different cell.
#pragma once

#include "kernel/gate.hpp"
#include "kernel/program.hpp"

namespace tilelife::kernel {

// How many of a cell and its west and east neighbours are alive: ones + 2 * twos.
template <class V>
struct RowSum {
  V ones;
  V twos;

  [[gnu::always_inline]] static RowSum of(const V& row) {
    const V west = row + row;  // a shift, but one that more execution ports can run
    const V east = row >> 1;
    return {parity(west, east, row), majority(west, east, row)};
  }
};

// Conway's rule. A cell lives on if its neighbourhood, itself included, holds 3, or 4 with the cell among
// them. Writing the neighbourhood's population as ones + 2 * pairs, that is
//     pairs + ones == 2  and  (ones or cell).
// Two adjacent rows lie in the neighbourhoods of both, so their sum is worked out once for the two.
template <class V>
class ConwayLogic {
 public:
  struct Shared {
    V ones;
    V pairs_odd;
    V pairs_one_or_two;
  };

  explicit ConwayLogic(const Program& /*program*/) {}

  [[gnu::always_inline]] static Shared add(const RowSum<V>& a, const RowSum<V>& b) {
    const V carry = a.ones & b.ones;
    return {a.ones ^ b.ones, parity(a.twos, b.twos, carry),
            gate(a.twos, b.twos, carry, [](auto x, auto y, auto z) { return (x ^ y) | (x ^ z); })};
  }

  [[nodiscard, gnu::always_inline]] V next(const Shared& shared, const RowSum<V>& third,
                                           const V& cell) const {
    // Adding the last two `ones` puts their carry plus their sum, which is their OR, into pairs + ones.
    const V any_one = shared.ones | third.ones;
    const V total_is_odd = parity(third.twos, any_one, shared.pairs_odd);
    const V total_is_not_0_or_4 = gate(any_one, third.twos, shared.pairs_one_or_two,
                                       [](auto x, auto y, auto z) { return (x & y) ^ z; });
    const V ones_or_cell =
        gate(cell, shared.ones, third.ones, [](auto x, auto y, auto z) { return x | (y ^ z); });
    return gate(total_is_not_0_or_4, total_is_odd, ones_or_cell,
                [](auto x, auto y, auto z) { return (x & ~y) & z; });
  }
};

// Any birth and survival counts, as the polynomial of terms_of(). Given `kKnownTerms`, the compiler
// drops the half of the gates that the rule does not need.
template <class V, std::uint32_t kKnownTerms = 0>
class TotalisticLogic {
 public:
  struct Shared {
    V ones;
    V twos;
    V fours;
  };

  [[gnu::always_inline]] explicit TotalisticLogic(const Program& program) {
    const Word terms = kKnownTerms != 0 ? kKnownTerms : program.terms;
#pragma GCC unroll 20
    for (unsigned term = 0; term < kTerms; ++term) terms_[term] = V(Word{0} - ((terms >> term) & 1));
  }

  [[gnu::always_inline]] static Shared add(const RowSum<V>& a, const RowSum<V>& b) {
    const V carry = a.ones & b.ones;
    return {a.ones ^ b.ones, parity(a.twos, b.twos, carry), majority(a.twos, b.twos, carry)};
  }

  [[nodiscard, gnu::always_inline]] V next(const Shared& shared, const RowSum<V>& third,
                                           const V& cell) const {
    const V ones = shared.ones ^ third.ones;
    const V carry = shared.ones & third.ones;
    const V twos = parity(shared.twos, third.twos, carry);
    const V next_carry = majority(shared.twos, third.twos, carry);
    const V fours = shared.fours ^ next_carry;
    const V eights = shared.fours & next_carry;
    const auto low = [&](int first) __attribute__((always_inline)) {
      const V* term = terms_ + first;
      return term[0] ^ (cell & term[1]) ^ (ones & (term[2] ^ (cell & term[3])));
    };
    return low(0) ^ (twos & low(4)) ^ (fours & (low(8) ^ (twos & low(12)))) ^ (eights & low(16));
  }

 private:
  V terms_[kTerms];
};

// One generation of rows [first, end), and perhaps of row `end`. `to` may be `from`.
template <class Logic, class V>
[[gnu::always_inline]] inline void sweep_counting(const Program& program, const V* from, V* to, long first,
                                                  long end) {
  const Logic logic(program);
  RowSum<V> above = RowSum<V>::of(from[first - 1]);
  V upper_cells = from[first];
  RowSum<V> upper = RowSum<V>::of(upper_cells);
  for (long row = first; row < end; row += 2) {
    const V lower_cells = from[row + 1];
    const V below_cells = from[row + 2];
    const RowSum<V> lower = RowSum<V>::of(lower_cells);
    const auto shared = Logic::add(upper, lower);
    to[row] = logic.next(shared, above, upper_cells);
    const RowSum<V> below = RowSum<V>::of(below_cells);
    to[row + 1] = logic.next(shared, below, lower_cells);
    above = lower;
    upper = below;
    upper_cells = below_cells;
  }
}

}  // namespace tilelife::kernel
