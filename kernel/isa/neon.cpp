#include "kernel/isa/xsimd_isa.hpp"
#include "kernel/make_kernel.hpp"

namespace tilelife::kernel {
namespace {

struct Neon : XsimdIsa<xsimd::neon64> {
  static Vector from_next_lane(const Vector& vector) { return vextq_u64(vector, vector, 1); }
  static Vector multiply_halves(const Vector& a, const Vector& b) {
    return vmull_u32(vmovn_u64(a), vmovn_u64(b));
  }
  static Word occupied_bytes(const Vector& vector) { return occupied_bytes_by_lane<Neon>(vector); }

  [[gnu::always_inline]] static void transpose(Vector (&square)[kLanes]) {
    const Vector first = vzip1q_u64(square[0], square[1]);
    square[1] = vzip2q_u64(square[0], square[1]);
    square[0] = first;
  }
};

}  // namespace

constinit const Kernel kNeonKernel = make_kernel<Neon>("neon");

}  // namespace tilelife::kernel
