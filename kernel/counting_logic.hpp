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

// Rules that need the neighbourhood's population in binary. `Decide` gives the next state from it.
template <class V, class Decide>
class PopulationLogic {
 public:
  struct Shared {
    V ones;
    V twos;
    V fours;
  };

  [[gnu::always_inline]] explicit PopulationLogic(const Program& program) : decide_(program) {}

  [[gnu::always_inline]] static Shared add(const RowSum<V>& a, const RowSum<V>& b) {
    const V carry = a.ones & b.ones;
    return {a.ones ^ b.ones, parity(a.twos, b.twos, carry), majority(a.twos, b.twos, carry)};
  }

  [[nodiscard, gnu::always_inline]] V next(const Shared& shared, const RowSum<V>& third,
                                           const V& cell) const {
    const V carry = shared.ones & third.ones;
    const V next_carry = majority(shared.twos, third.twos, carry);
    return decide_(cell, shared.ones ^ third.ones, parity(shared.twos, third.twos, carry),
                   shared.fours ^ next_carry, shared.fours & next_carry);
  }

 private:
  Decide decide_;
};

// A population of 3, or 4 with the cell, or 6 without.
struct HighLife {
  explicit HighLife(const Program& /*program*/) {}

  template <class V>
  [[gnu::always_inline]] V operator()(const V& cell, const V& ones, const V& twos, const V& fours,
                                      const V& /*eights*/) const {
    return (fours ^ ones) & (twos ^ (cell & fours));
  }
};

// 4 and 5 keep the cell as it is, 3 and 6 turn it over, and from 7 on it lives.
struct DayAndNight {
  explicit DayAndNight(const Program& /*program*/) {}

  template <class V>
  [[gnu::always_inline]] V operator()(const V& cell, const V& ones, const V& twos, const V& fours,
                                      const V& eights) const {
    return eights | majority(fours, ones & twos, cell ^ twos);
  }
};

// Any birth and survival counts, as the polynomial of terms_of().
template <class V>
class AnyCounts {
 public:
  [[gnu::always_inline]] explicit AnyCounts(const Program& program) {
#pragma GCC unroll 20
    for (unsigned term = 0; term < kTerms; ++term) terms_[term] = V(Word{0} - ((program.terms >> term) & 1));
  }

  [[gnu::always_inline]] V operator()(const V& cell, const V& ones, const V& twos, const V& fours,
                                      const V& eights) const {
    const auto low = [&](int first) __attribute__((always_inline)) {
      const V* term = terms_ + first;
      return term[0] ^ (cell & term[1]) ^ (ones & (term[2] ^ (cell & term[3])));
    };
    return low(0) ^ (twos & low(4)) ^ (fours & (low(8) ^ (twos & low(12)))) ^ (eights & low(16));
  }

 private:
  V terms_[kTerms];
};

}  // namespace tilelife::kernel
