#include "kernel/make_kernel.hpp"

namespace tilelife::kernel {
namespace {

struct Scalar {
  using Vector = Word;
  static constexpr int kLanes = 1;

  static Vector load(const Word* words) { return *words; }
  static void store(Word* words, Vector vector) { *words = vector; }
  static bool any(Vector vector) { return vector != 0; }
  static Vector where_any(Vector vector, Vector bits) { return vector != 0 ? bits : 0; }
  static Vector from_next_lane(Vector vector) { return vector; }
  static Vector multiply_halves(Vector a, Vector b) { return (a & 0xffffffff) * (b & 0xffffffff); }
  static Word occupied_bytes(Vector vector) { return occupied_bytes_by_lane<Scalar>(vector); }
  static void transpose(Vector (&/*square*/)[kLanes]) {}
  static Vector opaque(Vector vector) {
    asm volatile("" : "+r"(vector));
    return vector;
  }
};

}  // namespace

constinit const Kernel kScalarKernel = make_kernel<Scalar>("scalar");

}  // namespace tilelife::kernel
