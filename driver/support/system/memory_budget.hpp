// --max-memory for the whole process. The engine stops by itself when its cells reach the limit; this
// catches everything else, by making `new` throw. Only programs that link counting_allocator.cpp are counted.
#pragma once

#include <cstddef>
#include <cstdint>

#include "driver/support/pinned.hpp"

namespace tilelife::driver {

// From now on the heap may take `limit`, and a margin for all that is not cells.
void limit_heap(std::uint64_t limit);
// What may still be allocated.
std::uint64_t spare_heap();
// How many allocations have failed, here or in the system.
std::uint64_t failed_allocations();
// Whether the latest was refused here, and not by the system.
bool last_failure_was_at_limit();

// While this lives, the thread may pass the budget: for brief work that saves or reports.
class Overdraft : Pinned {
 public:
  Overdraft();
  ~Overdraft();
};

// While this lives, no thread has a budget: for work that keeps its own account.
class HeapUnlimited : Pinned {
 public:
  HeapUnlimited();
  ~HeapUnlimited();
};

// For the allocator.
void* allocate_counted(std::size_t bytes, std::size_t alignment);
void free_counted(void* block, std::size_t alignment) noexcept;

}  // namespace tilelife::driver
