// Sends every `new` through the memory budget. For programs only: a library must not replace its host's.
#include <new>

#include "driver/support/system/memory_budget.hpp"

using tilelife::driver::allocate_counted;
using tilelife::driver::free_counted;

// The standard library makes the other forms from these.
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept try {
  return allocate_counted(bytes, 1);
} catch (const std::bad_alloc&) {
  return nullptr;
}
void* operator new(std::size_t bytes) { return allocate_counted(bytes, 1); }
void* operator new(std::size_t bytes, std::align_val_t alignment) {
  return allocate_counted(bytes, static_cast<std::size_t>(alignment));
}
void operator delete(void* block) noexcept { free_counted(block, 1); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { free_counted(block, 1); }
void operator delete(void* block, std::align_val_t alignment) noexcept {
  free_counted(block, static_cast<std::size_t>(alignment));
}
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t alignment) noexcept {
  operator delete(block, alignment);
}
