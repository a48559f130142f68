// Counting live cells with nothing but bitwise operators, so that it suits every word type.
#pragma once

#include "kernel/gate.hpp"
#include "kernel/word.hpp"

namespace tilelife::kernel {

// A bit for each byte of a vector that is not zero, for instruction sets with nothing faster.
template <class Isa>
[[gnu::always_inline]] inline Word occupied_bytes_by_lane(const typename Isa::Vector& vector) {
  using V = typename Isa::Vector;
  const V low_seven(Word{0x7f7f7f7f7f7f7f7f});
  Word top_bits[Isa::kLanes];
  Isa::store(top_bits, (((vector & low_seven) + low_seven) | vector) & ~low_seven);
  Word bits = 0;
  // The multiplication lines up the top bits of the eight bytes.
  for (int lane = 0; lane < Isa::kLanes; ++lane)
    bits |= (top_bits[lane] * 0x0002040810204081 >> 56) << (8 * lane);
  return bits;
}

// Sums the bits of many words lane by lane. Carry-save adders leave one true count per strip.
template <class V>
class BitCounter {
 public:
  // After more, a byte of eights_ could overflow.
  static constexpr int kMostStrips = 31;

  [[gnu::always_inline]] void add_strip(const V (&rows)[kStripRows]) {
    const V twos_a = add(ones_, rows[0], rows[1]);
    const V fours_a = add(twos_, twos_a, add(ones_, rows[2], rows[3]));
    const V twos_b = add(ones_, rows[4], rows[5]);
    const V fours_b = add(twos_, twos_b, add(ones_, rows[6], rows[7]));
    eights_ = eights_ + bits_per_byte(add(fours_, fours_a, fours_b));
  }

  [[nodiscard, gnu::always_inline]] V total() const {
    const V rest = (bits_per_byte(fours_) << 2) + (bits_per_byte(twos_) << 1) + bits_per_byte(ones_);
    V sum = (add_byte_pairs(eights_) << 3) + add_byte_pairs(rest);
    sum = sum + (sum >> 16);
    return (sum + (sum >> 32)) & V(Word{0xffff});
  }

 private:
  // Adds a and b into `digit` and returns the carry.
  [[gnu::always_inline]] static V add(V& digit, const V& a, const V& b) {
    const V carry = majority(a, b, digit);
    digit = parity(a, b, digit);
    return carry;
  }

  [[gnu::always_inline]] static V bits_per_byte(V word) {
    word = word - ((word >> 1) & V(Word{0x5555555555555555}));
    word = (word & V(Word{0x3333333333333333})) + ((word >> 2) & V(Word{0x3333333333333333}));
    return (word + (word >> 4)) & V(Word{0x0f0f0f0f0f0f0f0f});
  }

  [[gnu::always_inline]] static V add_byte_pairs(const V& bytes) {
    return (bytes & V(Word{0x00ff00ff00ff00ff})) + ((bytes >> 8) & V(Word{0x00ff00ff00ff00ff}));
  }

  V ones_ = V(Word{0});
  V twos_ = V(Word{0});
  V fours_ = V(Word{0});
  V eights_ = V(Word{0});
};

}  // namespace tilelife::kernel
