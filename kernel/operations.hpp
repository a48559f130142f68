// What a Step can do. The same formulas serve the kernels, and the search that writes the steps.
#pragma once

namespace tilelife::kernel {

inline constexpr int kLoad = 0;
inline constexpr int kLoadDifference = 12;
inline constexpr int kTakeIfSet = 24;
inline constexpr int kKeepIfSet = 25;
inline constexpr int kFormulas = 26;
inline constexpr int kStore = kFormulas;  // copies the accumulator to x
inline constexpr int kEnd = kStore + 1;

constexpr bool reads_y(int operation) { return operation >= 6; }

// Calls use(formula) with what the operation makes of the accumulator `a` and its slots, if it has a formula.
template <class Use>
[[gnu::always_inline]] inline bool with_formula(int operation, const Use& use) {
  // clang-format off
  switch (operation) {
    case kLoad: use([](auto  , auto x, auto  ) { return x; }); return true;
    case 1:  use([](auto  , auto x, auto  ) { return ~x; }); return true;
    case 2:  use([](auto a, auto x, auto  ) { return a & x; }); return true;
    case 3:  use([](auto a, auto x, auto  ) { return a & ~x; }); return true;
    case 4:  use([](auto a, auto x, auto  ) { return a | x; }); return true;
    case 5:  use([](auto a, auto x, auto  ) { return a | ~x; }); return true;
    case 6:  use([](auto  , auto x, auto y) { return x & y; }); return true;
    case 7:  use([](auto  , auto x, auto y) { return x & ~y; }); return true;
    case 8:  use([](auto  , auto x, auto y) { return ~(x | y); }); return true;
    case 9:  use([](auto  , auto x, auto y) { return x | y; }); return true;
    case 10: use([](auto  , auto x, auto y) { return x | ~y; }); return true;
    case 11: use([](auto  , auto x, auto y) { return ~(x & y); }); return true;
    case kLoadDifference: use([](auto  , auto x, auto y) { return x ^ y; }); return true;
    case 13: use([](auto  , auto x, auto y) { return ~(x ^ y); }); return true;
    case 14: use([](auto a, auto x, auto y) { return a & (x | y); }); return true;
    case 15: use([](auto a, auto x, auto y) { return a & ~(y & ~x); }); return true;
    case 16: use([](auto a, auto x, auto y) { return a & ~(x & y); }); return true;
    case 17: use([](auto a, auto x, auto y) { return a & (x ^ y); }); return true;
    case 18: use([](auto a, auto x, auto y) { return a & ~(x ^ y); }); return true;
    case 19: use([](auto a, auto x, auto y) { return a | (x & y); }); return true;
    case 20: use([](auto a, auto x, auto y) { return a | (x & ~y); }); return true;
    case 21: use([](auto a, auto x, auto y) { return a | ~(x | y); }); return true;
    case 22: use([](auto a, auto x, auto y) { return a | (x ^ y); }); return true;
    case 23: use([](auto a, auto x, auto y) { return a | ~(x ^ y); }); return true;
    case kTakeIfSet: use([](auto a, auto x, auto y) { return (x & y) | (a & ~y); }); return true;
    case kKeepIfSet: use([](auto a, auto x, auto y) { return (a & y) | (x & ~y); }); return true;
    default: return false;
  }
  // clang-format on
}

}  // namespace tilelife::kernel
