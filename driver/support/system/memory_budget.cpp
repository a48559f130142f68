#include "driver/support/system/memory_budget.hpp"

#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <limits>
#include <new>
#include <utility>

namespace tilelife::driver {
namespace {

// Users are promised 20% and 16 MB. The rest is for code, stacks and the gaps between blocks.
constexpr double kHeapOverLimit = 1.15;
constexpr std::int64_t kHeapAllowance = std::int64_t{8} << 20;
// A thread reports only once it has this much to tell, so that threads seldom share a cache line.
constexpr std::int64_t kBytesToReport = std::int64_t{32} << 10;

std::atomic<std::int64_t> heap_budget = std::numeric_limits<std::int64_t>::max();
std::atomic<std::uint64_t> failures = 0;
std::atomic<bool> failed_at_limit = false;
std::atomic<int> budget_lifters = 0;
alignas(64) std::atomic<std::int64_t> heap_in_use = 0;
thread_local std::int64_t unreported = 0;
thread_local int overdrafts = 0;

[[noreturn]] void fail_to_allocate(bool at_limit) {
  failed_at_limit = at_limit;
  ++failures;
  throw std::bad_alloc();
}

// A block aligned to a huge page comes with up to another, which is never touched.
std::int64_t footprint_of(void* block, std::size_t alignment) {
  const std::size_t bytes = malloc_usable_size(block) + sizeof(std::size_t);
  return static_cast<std::int64_t>(bytes & ~(alignment - 1));
}

}  // namespace

// NOLINTBEGIN(concurrency-mt-unsafe): glibc takes a lock
void limit_heap(std::uint64_t limit) {
  heap_budget = static_cast<std::int64_t>(std::min(static_cast<double>(limit) * kHeapOverLimit, 0x1p62)) +
                kHeapAllowance;
  // Large blocks that are freed must really go back to the system.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 20);
  // Otherwise each thread sets aside 64 MB of address space.
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
    mallopt(M_ARENA_MAX, 1);
}
// NOLINTEND(concurrency-mt-unsafe)

std::uint64_t spare_heap() {
  return static_cast<std::uint64_t>(
      std::max<std::int64_t>(0, heap_budget - std::max<std::int64_t>(0, heap_in_use)));
}

std::uint64_t failed_allocations() { return failures; }
bool last_failure_was_at_limit() { return failed_at_limit; }

Overdraft::Overdraft() { ++overdrafts; }
Overdraft::~Overdraft() { --overdrafts; }

HeapUnlimited::HeapUnlimited() { ++budget_lifters; }
HeapUnlimited::~HeapUnlimited() { --budget_lifters; }

void* allocate_counted(std::size_t bytes, std::size_t alignment) {
  void* block = nullptr;
  if (alignment <= alignof(std::max_align_t)) {
    block = std::malloc(std::max<std::size_t>(bytes, 1));
  } else if (posix_memalign(&block, alignment, bytes) != 0) {
    block = nullptr;
  }
  if (block == nullptr) fail_to_allocate(false);
  if ((unreported += footprint_of(block, alignment)) < kBytesToReport) return block;
  if ((heap_in_use += std::exchange(unreported, 0)) <= heap_budget || overdrafts > 0 || budget_lifters > 0)
    return block;
  free_counted(block, alignment);
  fail_to_allocate(true);
}

void free_counted(void* block, std::size_t alignment) noexcept {
  if (block == nullptr) return;
  if ((unreported -= footprint_of(block, alignment)) < -kBytesToReport)
    heap_in_use += std::exchange(unreported, 0);
  std::free(block);
}

}  // namespace tilelife::driver
