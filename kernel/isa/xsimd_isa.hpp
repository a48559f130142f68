#pragma once

#include <xsimd/xsimd.hpp>

#include "kernel/word.hpp"

namespace tilelife::kernel {

// What every xsimd architecture does alike. Each adds its own `transpose`, which xsimd 8 lacks.
template <class Arch>
struct XsimdIsa {
  using Vector = xsimd::batch<Word, Arch>;
  static constexpr int kLanes = Vector::size;

  static Vector load(const Word* words) { return Vector::load_unaligned(words); }
  static void store(Word* words, const Vector& vector) { vector.store_unaligned(words); }
  static bool any(const Vector& vector) { return xsimd::any(vector != Vector(Word{0})); }
  static Vector where_any(const Vector& vector, const Vector& bits) {
    return bits & ~Vector(xsimd::bitwise_cast(vector == Vector(Word{0})));
  }

  static Vector opaque(const Vector& vector) {
    typename Vector::register_type bits = vector;
#ifdef __aarch64__
    asm volatile("" : "+w"(bits));
#else
    asm volatile("" : "+v"(bits));
#endif
    return bits;
  }
};

}  // namespace tilelife::kernel
