#include "kernel/isa/xsimd_isa.hpp"
#include "kernel/make_kernel.hpp"

namespace tilelife::kernel {

// The instruction takes the formula's truth table, which is its value on these three bytes.
template <>
struct Gates<xsimd::batch<Word, xsimd::avx512f>> {
  using V = xsimd::batch<Word, xsimd::avx512f>;
  static constexpr int kOperationsForLife = 9;

  template <class Formula>
  [[gnu::always_inline]] static V apply(const V& a, const V& b, const V& c) {
    constexpr unsigned kTable = Formula()(0xf0U, 0xccU, 0xaaU) & 0xffU;
    return _mm512_ternarylogic_epi64(a, b, c, kTable);
  }
};

namespace {

struct Avx512 : XsimdIsa<xsimd::avx512f> {
  static Vector where_any(const Vector& vector, const Vector& bits) {
    return _mm512_maskz_mov_epi64(_mm512_test_epi64_mask(vector, vector), bits);
  }
  static Vector from_next_lane(const Vector& vector) { return _mm512_alignr_epi64(vector, vector, 1); }
  static Vector multiply_halves(const Vector& a, const Vector& b) { return _mm512_mul_epu32(a, b); }
  static Word occupied_bytes(const Vector& vector) { return _mm512_test_epi8_mask(vector, vector); }

  [[gnu::always_inline]] static void transpose(Vector (&square)[kLanes]) {
    // Three perfect shuffles of the 64 words exchange the three row bits with the three lane bits.
    const __m512i low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    const __m512i high = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
#pragma GCC unroll 3
    for (int round = 0; round < 3; ++round) {
      Vector shuffled[kLanes];
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i) {
        shuffled[i] = _mm512_permutex2var_epi64(square[i / 2], i % 2 == 0 ? low : high, square[i / 2 + 4]);
      }
#pragma GCC unroll 8
      for (int i = 0; i < kLanes; ++i) square[i] = shuffled[i];
    }
  }
};

}  // namespace

// Shifts are whole bytes, so one rotation serves both tiles, and stores can leave the other bytes alone.
template <>
class RowWriter<Avx512> {
  using V = Avx512::Vector;

 public:
  [[gnu::always_inline]] void aim(const WindowLane& lane) {
    west_bytes_ = Avx512::occupied_bytes(V(lane.target.columns << lane.shift));
    east_bytes_ = Avx512::occupied_bytes(V(lane.target.columns >> east_shift(lane)));
  }

  // A target ends inside a byte only at the edge of a grid, beyond which the rows are blank.
  [[gnu::always_inline]] void write(const WindowLane& lane, Word* west, Word* east, const V& rows) const {
    const __m512i cells = _mm512_rolv_epi64(rows, _mm512_set1_epi32(lane.shift));
    _mm512_mask_storeu_epi8(west, west_bytes_, cells);
    _mm512_mask_storeu_epi8(east, east_bytes_, cells);
  }

 private:
  __mmask64 west_bytes_;
  __mmask64 east_bytes_;
};

constinit const Kernel kAvx512Kernel = make_kernel<Avx512>("avx512");

}  // namespace tilelife::kernel
