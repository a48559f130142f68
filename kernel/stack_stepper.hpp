// The functions of stack.hpp. make_kernel.hpp says what `Isa` supplies.
#pragma once

#include "kernel/stack.hpp"
#include "kernel/sweeps.hpp"

namespace tilelife::kernel {

template <class Isa>
class StackStepper {
  using V = typename Isa::Vector;

 public:
  static constexpr StackFunctions functions() { return {&load, &store, &step, &keep_equal}; }

 private:
  // Transposes 64x64 bits in each lane: it exchanges the off-diagonal quarters of the square, then of each
  // quarter, and so on.
  static void transpose_bits(V (&square)[kWordBits]) {
    Word low_halves = 0x00000000ffffffff;
#pragma GCC unroll 6
    for (int half = kWordBits / 2; half > 0; half /= 2) {
      for (int top = 0; top < kWordBits; top += 2 * half) {
        for (int row = top; row < top + half; ++row) {
          const V difference = ((square[row] >> half) ^ square[row + half]) & V(low_halves);
          square[row] = square[row] ^ (difference << half);
          square[row + half] = square[row + half] ^ difference;
        }
      }
      low_halves ^= low_halves << half / 2;
    }
  }

  static void load(const StackShape& shape, Word* cells, const Word* words, long pitch) {
    V square[kWordBits];
    V* row = reinterpret_cast<V*>(cells);
    int used = kWordBits;
    for (long y = 0; y < shape.height; ++y, row += shape.stride) {
      for (long x = 0; x < shape.width; ++x) {
        if (used == kWordBits) {
          for (int i = 0; i < kWordBits; ++i) square[i] = Isa::load(words + i * Isa::kLanes);
          transpose_bits(square);
          words += pitch;
          used = 0;
        }
        row[x] = square[used++];
      }
    }
  }

  static void store(const StackShape& shape, const Word* cells, Word* words, long pitch) {
    V square[kWordBits];
    int filled = 0;
    const auto flush = [&] {
      while (filled < kWordBits) square[filled++] = V(Word{0});
      transpose_bits(square);
      for (int i = 0; i < kWordBits; ++i) Isa::store(words + i * Isa::kLanes, square[i]);
      words += pitch;
      filled = 0;
    };
    const V* row = reinterpret_cast<const V*>(cells);
    for (long y = 0; y < shape.height; ++y, row += shape.stride) {
      for (long x = 0; x < shape.width; ++x) {
        if (filled == kWordBits) flush();
        square[filled++] = row[x];
      }
    }
    flush();
  }

  // An odd side is swept one cell too far. That cell's place is a ghost's, so its result is never used.
  static void step(const StackShape& shape, Word* cells, const Program& program) {
    const auto [width, height, stride, wraps] = shape;
    const V beyond_edge(wraps ? ~Word{0} : Word{0});
    V* first = reinterpret_cast<V*>(cells);
    V* last = first + (height - 1) * stride;
    for (V* row = first; row <= last; row += stride) {
      row[-1] = row[width - 1] & beyond_edge;
      row[width] = row[0] & beyond_edge;
    }
    for (long x = -1; x <= width; ++x) {
      first[x - stride] = last[x] & beyond_edge;
      last[x + stride] = first[x] & beyond_edge;
    }
    sweep_rows(program, first - stride, stride, width + width % 2, height + height % 2);
  }

  static void keep_equal(const StackShape& shape, const Word* cells, const Word* other_cells, Word* boards) {
    const V* row = reinterpret_cast<const V*>(cells);
    const V* other = reinterpret_cast<const V*>(other_cells);
    V equal = Isa::load(boards);
    for (long y = 0; y < shape.height && Isa::any(equal); ++y, row += shape.stride, other += shape.stride) {
      V differ(Word{0});
#pragma GCC unroll 4
      for (long x = 0; x < shape.width; ++x) differ = differ | (row[x] ^ other[x]);
      equal = equal & ~differ;
    }
    Isa::store(boards, equal);
  }
};

}  // namespace tilelife::kernel
