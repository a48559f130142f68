#include "kernel/isa/xsimd_isa.hpp"
#include "kernel/make_kernel.hpp"

namespace tilelife::kernel {
namespace {

struct Avx2 : XsimdIsa<xsimd::avx2> {
  static Vector from_next_lane(const Vector& vector) {
    return _mm256_permute4x64_epi64(vector, 0b00'11'10'01);
  }
  static Vector multiply_halves(const Vector& a, const Vector& b) { return _mm256_mul_epu32(a, b); }
  static Word occupied_bytes(const Vector& vector) {
    return ~static_cast<unsigned>(_mm256_movemask_epi8(_mm256_cmpeq_epi8(vector, _mm256_setzero_si256())));
  }

  [[gnu::always_inline]] static void transpose(Vector (&square)[kLanes]) {
    const __m256i even_upper = _mm256_unpacklo_epi64(square[0], square[1]);
    const __m256i odd_upper = _mm256_unpackhi_epi64(square[0], square[1]);
    const __m256i even_lower = _mm256_unpacklo_epi64(square[2], square[3]);
    const __m256i odd_lower = _mm256_unpackhi_epi64(square[2], square[3]);
    square[0] = _mm256_inserti128_si256(even_upper, _mm256_castsi256_si128(even_lower), 1);
    square[1] = _mm256_inserti128_si256(odd_upper, _mm256_castsi256_si128(odd_lower), 1);
    square[2] = _mm256_permute2x128_si256(even_upper, even_lower, 0x31);
    square[3] = _mm256_permute2x128_si256(odd_upper, odd_lower, 0x31);
  }
};

}  // namespace

constinit const Kernel kAvx2Kernel = make_kernel<Avx2>("avx2");

}  // namespace tilelife::kernel
