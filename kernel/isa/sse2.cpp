#include "kernel/isa/xsimd_isa.hpp"
#include "kernel/make_kernel.hpp"

namespace tilelife::kernel {
namespace {

struct Sse2 : XsimdIsa<xsimd::sse2> {
  static Vector from_next_lane(const Vector& vector) { return _mm_shuffle_epi32(vector, 0b01'00'11'10); }
  static Vector multiply_halves(const Vector& a, const Vector& b) { return _mm_mul_epu32(a, b); }
  static Word occupied_bytes(const Vector& vector) {
    return static_cast<unsigned>(_mm_movemask_epi8(_mm_cmpeq_epi8(vector, _mm_setzero_si128()))) ^ 0xffffU;
  }

  [[gnu::always_inline]] static void transpose(Vector (&square)[kLanes]) {
    const Vector first = _mm_unpacklo_epi64(square[0], square[1]);
    square[1] = _mm_unpackhi_epi64(square[0], square[1]);
    square[0] = first;
  }
};

}  // namespace

constinit const Kernel kSse2Kernel = make_kernel<Sse2>("sse2");

}  // namespace tilelife::kernel
