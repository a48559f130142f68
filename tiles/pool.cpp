#include "tiles/pool.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>

namespace tilelife::tiles {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kSmallSlabBytes = std::size_t{64} << 10;
constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

}  // namespace

void Pool::FreeSlab::operator()(std::byte* slab) const { std::free(slab); }

// The first slabs are small, so that small runs start fast; the rest are huge pages, which spare the TLB.
void Pool::add_slab() {
  const std::size_t bytes = reserved_bytes() < 4 * kSmallSlabBytes ? kSmallSlabBytes : kHugePageBytes;
  const bool huge = bytes == kHugePageBytes;
  std::unique_ptr<std::byte, FreeSlab> slab(
      static_cast<std::byte*>(std::aligned_alloc(huge ? kHugePageBytes : kCacheLine, bytes)));
  if (!slab) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (huge) madvise(slab.get(), bytes, MADV_HUGEPAGE);
#endif
  slabs_.push_back(std::move(slab));
  uncut_ = slabs_.back().get();
  uncut_pieces_ = bytes / piece_bytes_;
  reserved_bytes_ += bytes;
}

void Pool::lend(std::vector<void*>& stack, std::size_t count) {
  const std::scoped_lock lock(mutex_);
  const auto first = static_cast<std::ptrdiff_t>(stack.size());
  for (; count > 0 && !returned_.empty(); --count) {
    stack.push_back(returned_.back());
    returned_.pop_back();
  }
  for (; count > 0; --count) {
    if (uncut_pieces_ == 0) add_slab();
    stack.push_back(uncut_);
    uncut_ += piece_bytes_;
    --uncut_pieces_;
  }
  // The stack is used from its end, and fresh pieces should be used in address order.
  std::reverse(stack.begin() + first, stack.end());
}

void Pool::take_back(std::vector<void*>& stack, std::size_t count) {
  const std::scoped_lock lock(mutex_);
  const auto coldest_end = stack.begin() + static_cast<std::ptrdiff_t>(count);
  returned_.insert(returned_.end(), stack.begin(), coldest_end);
  stack.erase(stack.begin(), coldest_end);
}

}  // namespace tilelife::tiles
