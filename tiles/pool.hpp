#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <mutex>
#include <new>
#include <type_traits>
#include <vector>

namespace tilelife::tiles {

// Equal-sized pieces of memory, cut from slabs that are kept until the pool goes.
class Pool {
 public:
  explicit Pool(std::size_t piece_bytes) : piece_bytes_(piece_bytes) {}

  // Moves `count` pieces, the most recently returned first, to or from a worker's own stack.
  void lend(std::vector<void*>& stack, std::size_t count);
  void take_back(std::vector<void*>& stack, std::size_t count);

  [[nodiscard]] std::size_t reserved_bytes() const { return reserved_bytes_.load(std::memory_order_relaxed); }

 private:
  struct FreeSlab {
    void operator()(std::byte* slab) const;
  };

  void add_slab();

  std::size_t piece_bytes_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<std::byte, FreeSlab>> slabs_;
  std::vector<void*> returned_;
  std::byte* uncut_ = nullptr;
  std::size_t uncut_pieces_ = 0;
  std::atomic<std::size_t> reserved_bytes_ = 0;
};

// One worker's stock of Ts. The last one retired is the next one made, while it is still in cache.
template <class T>
class Stock {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  explicit Stock(Pool& pool) : pool_(&pool) {}

  T* make() {
    if (stack_.empty()) pool_->lend(stack_, kTransfer);
    void* piece = stack_.back();
    stack_.pop_back();
    ++balance_;
    return new (piece) T;
  }

  void retire(T* object) {
    stack_.push_back(object);
    --balance_;
    if (stack_.size() > 3 * kTransfer) pool_->take_back(stack_, kTransfer);
  }

  // Made less retired here. Objects wander between workers, so only the sum over all means anything.
  [[nodiscard]] std::ptrdiff_t balance() const { return balance_; }

 private:
  static constexpr std::size_t kTransfer = 32768 / sizeof(T);

  Pool* pool_;
  std::vector<void*> stack_;
  std::ptrdiff_t balance_ = 0;
};

}  // namespace tilelife::tiles
