// Decodes eight characters of RLE at once, as the bytes of one word. It takes only what most of a
// dense pattern is made of: b and o, each with at most one digit, and line breaks between items.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>

namespace tilelife::driver {

struct RleBurst {
  static constexpr std::size_t kCharacters = 8;

  std::uint64_t cells;   // the first is bit 0
  std::uint64_t length;  // at most 37
  std::uint64_t count;   // a last digit that awaits its tag, or 0

  // `count` is what the burst before left, and must be below 10.
  static std::optional<RleBurst> decode(const char* text, std::uint64_t count) {
    static_assert(std::endian::native == std::endian::little);
    Bytes bytes = 0;
    std::memcpy(&bytes, text, kCharacters);
    const Bytes live = equal(bytes, 'o');
    const Bytes tags = live | equal(bytes, 'b');
    const Bytes digits = at_least(bytes, '1') & ~at_least(bytes, '9' + 1);
    const Bytes counted = (digits << 8) | static_cast<Bytes>(count != 0);
    const bool usual = (bytes & (kOnes * 0x80)) == 0 && (tags | digits | equal(bytes, '\n')) == kOnes;
    if (!usual || (counted & ~tags) != 0) return std::nullopt;

    const Bytes values = bytes & (digits * 0x0f);
    const Bytes lengths = (values << 8) | count | (tags & ~counted);
    const Bytes ends = lengths * kOnes;
    const Bytes starts = ends << 8;
    // The live cells of two neighbouring characters are one run, of ten at most.
    const Bytes live_lengths = lengths & (live * 0x0f);
    const Bytes run_lengths = live_lengths + (live_lengths >> 8);
    const Bytes run_starts = starts + (lengths ^ live_lengths);
    std::uint64_t cells = 0;
#pragma GCC unroll 4
    for (int pair = 0; pair < 64; pair += 16)
      cells |= ((std::uint64_t{1} << ((run_lengths >> pair) & 0x0f)) - 1) << ((run_starts >> pair) & 0x3f);
    return RleBurst{cells, ends >> 56, values >> 56};
  }

 private:
  using Bytes = std::uint64_t;
  static constexpr Bytes kOnes = 0x0101010101010101;

  // Each gives 1 in every byte that passes, provided that all are ASCII.
  static constexpr Bytes at_least(Bytes bytes, Bytes least) {
    return ((bytes + kOnes * (0x80 - least)) >> 7) & kOnes;
  }
  static constexpr Bytes equal(Bytes bytes, Bytes value) {
    return at_least(bytes ^ (kOnes * value), 1) ^ kOnes;
  }
};

}  // namespace tilelife::driver
