// Logic of three inputs, which some processors do in one instruction.
#pragma once

namespace tilelife::kernel {

// The plain way, in which the compiler shares the terms that gates have in common.
template <class V>
struct Gates {
  static constexpr int kOperationsForLife = 16;

  template <class Formula>
  [[gnu::always_inline]] static V apply(const V& a, const V& b, const V& c) {
    return Formula()(a, b, c);
  }
};

// `Formula` is a lambda that uses only bitwise operators.
template <class V, class Formula>
[[gnu::always_inline]] inline V gate(const V& a, const V& b, const V& c, Formula /*formula*/) {
  return Gates<V>::template apply<Formula>(a, b, c);
}

template <class V>
[[gnu::always_inline]] inline V select(const V& mask, const V& where_set, const V& where_clear) {
  return gate(where_set, where_clear, mask, [](auto x, auto y, auto z) { return (x & z) | (y & ~z); });
}

// The two digits of a + b + c.
template <class V>
[[gnu::always_inline]] inline V parity(const V& a, const V& b, const V& c) {
  return gate(a, b, c, [](auto x, auto y, auto z) { return (x ^ y) ^ z; });
}

template <class V>
[[gnu::always_inline]] inline V majority(const V& a, const V& b, const V& c) {
  return gate(a, b, c, [](auto x, auto y, auto z) { return (x & y) | ((x ^ y) & z); });
}

}  // namespace tilelife::kernel
