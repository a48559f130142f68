#include "tests/support/failing_allocator.hpp"

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <new>

namespace tilelife::test {
namespace {

std::atomic<bool> armed = false;
std::atomic<bool> keeps_failing = false;
std::atomic<std::int64_t> allocations_left = 0;

void* allocate_or_null(std::size_t bytes, std::size_t alignment) {
  if (armed) {
    const std::int64_t left = --allocations_left;
    if (left == 0 || (left < 0 && keeps_failing)) return nullptr;
  }
  void* block = nullptr;
  return posix_memalign(&block, std::max(alignment, alignof(std::max_align_t)), bytes) == 0 ? block : nullptr;
}

void* allocate(std::size_t bytes, std::size_t alignment) {
  if (void* block = allocate_or_null(bytes, alignment)) return block;
  throw std::bad_alloc();
}

}  // namespace

FailingAllocation::FailingAllocation(std::int64_t nth, bool lasting) {
  allocations_left = nth;
  keeps_failing = lasting;
  armed = true;
}

FailingAllocation::~FailingAllocation() { armed = false; }

bool FailingAllocation::has_struck() { return allocations_left <= 0; }

}  // namespace tilelife::test

void* operator new(std::size_t bytes) { return tilelife::test::allocate(bytes, 1); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return tilelife::test::allocate_or_null(bytes, 1);
}
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return tilelife::test::allocate(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { std::free(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { std::free(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  std::free(block);
}
