#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <new>
#include <utility>
#include <vector>

namespace tilelife::tiles {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

// Memory that nothing has touched, aligned for vectors. What fills huge pages lies on them, to spare the TLB.
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t bytes);

  [[nodiscard]] std::byte* data() const { return start_.get(); }
  [[nodiscard]] std::size_t bytes() const { return bytes_; }

 private:
  struct Free {
    std::align_val_t alignment;
    void operator()(std::byte* start) const { ::operator delete(start, alignment); }
  };

  std::unique_ptr<std::byte, Free> start_;
  std::size_t bytes_ = 0;
};

// Equal-sized pieces of memory, with no lock. Each thread cuts them from extents of its own, which it is the
// first to touch, and which are kept until the pool goes. The last piece that it gave back is the next that
// it takes, while that is still in cache. Its *surplus* is open to any thread that would otherwise need an
// extent.
class PiecePool {
 public:
  // The pool grows only while `headroom` more bytes could still be had, so that a pattern that has
  // filled the memory can be saved.
  PiecePool(std::size_t piece_bytes, int threads, const std::size_t& headroom,
            std::size_t most_extent_bytes = kHugePageBytes);

  void* take(int thread) {
    Stock& stock = stocks_[thread];
    if (stock.free == nullptr) refill(stock);
    ++stock.balance;
    --stock.count;
    return std::exchange(stock.free, stock.free->next);
  }

  // The piece's first two words may be overwritten at once.
  void give_back(int thread, void* piece) noexcept {
    Stock& stock = stocks_[thread];
    if (stock.count == pieces_per_batch_) put_batch_by(stock);
    stock.free = new (piece) Piece{stock.free};
    ++stock.count;
    --stock.balance;
  }

  // Not for use in parallel work.
  [[nodiscard]] std::size_t pieces_taken() const;
  [[nodiscard]] std::size_t reserved_bytes() const { return reserved_bytes_.load(std::memory_order_relaxed); }

 private:
  // Free pieces are linked into batches, and those by their first pieces.
  struct Piece {
    Piece* next;
    Piece* next_batch;
  };

  struct alignas(64) Stock {
    Piece* free = nullptr;  // a batch, of which `count` are left
    std::size_t count = 0;
    std::ptrdiff_t balance = 0;  // taken less given back; pieces wander, so only the sum means anything
    Piece* spare = nullptr;      // a whole batch
    std::byte* uncut = nullptr;
    std::size_t uncut_pieces = 0;
    std::size_t reserved_bytes = 0;
    std::vector<Pages> extents;
    // Only the owner stores any but null, and others take all or nothing.
    std::atomic<Piece*> surplus = nullptr;
  };

  void refill(Stock& stock);
  bool take_surplus(Stock& stock, Stock& from) const;
  void add_extent(Stock& stock);
  static void put_batch_by(Stock& stock) noexcept;

  std::size_t piece_bytes_;
  std::size_t pieces_per_batch_;
  const std::size_t& headroom_;
  std::size_t most_extent_bytes_;
  std::vector<Stock> stocks_;
  std::atomic<std::size_t> reserved_bytes_ = 0;
};

}  // namespace tilelife::tiles
