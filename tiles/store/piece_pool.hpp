#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <new>
#include <span>
#include <type_traits>
#include <vector>

namespace tilelife::tiles {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

// Equal-sized pieces of memory, cut from extents that are kept until the pool goes.
class PiecePool {
 public:
  // The pool grows only while `headroom` more bytes could still be had, so that a pattern that has
  // filled the memory can be saved.
  PiecePool(std::size_t piece_bytes, const std::size_t& headroom, bool takes_huge_pages = true)
      : piece_bytes_(piece_bytes), headroom_(headroom), takes_huge_pages_(takes_huge_pages) {}

  // Fills the start of `pieces`, the best last, and returns how many: at least one, or it throws.
  std::size_t lend(std::span<void*> pieces);
  void take_back(std::span<void* const> pieces) noexcept;

  [[nodiscard]] std::size_t reserved_bytes() const { return reserved_bytes_.load(std::memory_order_relaxed); }

 private:
  struct FreeExtent {
    std::align_val_t alignment;
    void operator()(std::byte* extent) const { ::operator delete(extent, alignment); }
  };
  struct Returned {
    Returned* next;
  };

  void add_extent();

  std::size_t piece_bytes_;
  const std::size_t& headroom_;
  bool takes_huge_pages_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<std::byte, FreeExtent>> extents_;
  Returned* returned_ = nullptr;
  std::byte* uncut_ = nullptr;
  std::size_t uncut_pieces_ = 0;
  std::atomic<std::size_t> reserved_bytes_ = 0;
};

// One worker's stock of Ts. The last one retired is the next one made, while it is still in cache.
template <class T>
class FreeList {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  explicit FreeList(PiecePool& pool) : pool_(&pool) {}

  T* make() {
    if (size_ == 0) size_ = pool_->lend(std::span(stack_).first(kTransfer));
    ++balance_;
    return new (stack_[--size_]) T;
  }

  // The object's first word may be overwritten at once.
  void retire(T* object) noexcept {
    if (size_ == stack_.size()) {
      pool_->take_back(std::span(stack_).first(kTransfer));
      std::copy(stack_.begin() + kTransfer, stack_.end(), stack_.begin());
      size_ -= kTransfer;
    }
    stack_[size_++] = object;
    --balance_;
  }

  // Made less retired here. Objects wander between workers, so only the sum over all means anything.
  [[nodiscard]] std::ptrdiff_t balance() const { return balance_; }

 private:
  static constexpr std::size_t kTransfer = 32768 / sizeof(T);

  PiecePool* pool_;
  std::array<void*, 3 * kTransfer> stack_{};
  std::size_t size_ = 0;
  std::ptrdiff_t balance_ = 0;
};

}  // namespace tilelife::tiles
