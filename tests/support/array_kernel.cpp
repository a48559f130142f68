#include "tests/support/array_kernel.hpp"

#include <algorithm>
#include <cstring>

#include "kernel/make_kernel.hpp"
#include "kernel/registry.hpp"

namespace tilelife::test {
namespace {

using kernel::Word;

struct EightLanes {
  static constexpr int kLanes = 8;

  struct Vector {
    Word lanes[kLanes];

    Vector() = default;
    explicit Vector(Word word) { std::fill_n(lanes, kLanes, word); }

    template <class Operation>
    static Vector of(Operation operation) {
      Vector result;
      for (int lane = 0; lane < kLanes; ++lane) result.lanes[lane] = operation(lane);
      return result;
    }

    Vector operator&(const Vector& other) const {
      return of([&](int i) { return lanes[i] & other.lanes[i]; });
    }
    Vector operator|(const Vector& other) const {
      return of([&](int i) { return lanes[i] | other.lanes[i]; });
    }
    Vector operator^(const Vector& other) const {
      return of([&](int i) { return lanes[i] ^ other.lanes[i]; });
    }
    Vector operator+(const Vector& other) const {
      return of([&](int i) { return lanes[i] + other.lanes[i]; });
    }
    Vector operator-(const Vector& other) const {
      return of([&](int i) { return lanes[i] - other.lanes[i]; });
    }
    Vector operator~() const {
      return of([&](int i) { return ~lanes[i]; });
    }
    Vector operator<<(int bits) const {
      return of([&](int i) { return lanes[i] << bits; });
    }
    Vector operator>>(int bits) const {
      return of([&](int i) { return lanes[i] >> bits; });
    }
  };

  static Vector load(const Word* words) {
    return Vector::of([&](int i) { return words[i]; });
  }
  static void store(Word* words, const Vector& vector) {
    std::memcpy(words, vector.lanes, sizeof vector.lanes);
  }
  static bool any(const Vector& vector) {
    return std::count(vector.lanes, vector.lanes + kLanes, 0) != kLanes;
  }
  static Vector where_any(const Vector& vector, const Vector& bits) {
    return Vector::of([&](int i) { return vector.lanes[i] != 0 ? bits.lanes[i] : 0; });
  }
  static Word occupied_bytes(const Vector& vector) {
    return kernel::occupied_bytes_by_lane<EightLanes>(vector);
  }
  static Vector from_next_lane(const Vector& vector) {
    return Vector::of([&](int i) { return vector.lanes[(i + 1) % kLanes]; });
  }
  static Vector multiply_halves(const Vector& a, const Vector& b) {
    return Vector::of([&](int i) { return (a.lanes[i] & 0xffffffff) * (b.lanes[i] & 0xffffffff); });
  }
  static Vector opaque(const Vector& vector) { return vector; }

  // The same three perfect shuffles as the AVX-512 kernel's.
  static void transpose(Vector (&square)[kLanes]) {
    for (int round = 0; round < 3; ++round) {
      Vector shuffled[kLanes];
      for (int i = 0; i < kLanes; ++i) {
        shuffled[i] =
            Vector::of([&](int lane) { return square[i / 2 + lane % 2 * 4].lanes[i % 2 * 4 + lane / 2]; });
      }
      std::copy_n(shuffled, kLanes, square);
    }
  }
};

constexpr kernel::Kernel kArrayKernel = kernel::make_kernel<EightLanes>("array8");

}  // namespace

std::vector<const kernel::Kernel*> kernels_under_test() {
  std::vector<const kernel::Kernel*> kernels = kernel::usable_kernels();
  kernels.push_back(&kArrayKernel);
  return kernels;
}

}  // namespace tilelife::test
