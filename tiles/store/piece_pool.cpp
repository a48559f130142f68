#include "tiles/store/piece_pool.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace tilelife::tiles {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kBatchBytes = std::size_t{32} << 10;

}  // namespace

Pages::Pages(std::size_t bytes) : bytes_(bytes) {
  const bool huge = bytes >= kHugePageBytes;
  const std::align_val_t alignment{huge ? kHugePageBytes : kCacheLine};
  start_ = {static_cast<std::byte*>(::operator new(bytes, alignment)), {alignment}};
  if (huge) madvise(data(), bytes / kHugePageBytes * kHugePageBytes, MADV_HUGEPAGE);
}

PiecePool::PiecePool(std::size_t piece_bytes, int threads, const std::size_t& headroom,
                     std::size_t most_extent_bytes)
    : piece_bytes_(piece_bytes),
      pieces_per_batch_(std::max<std::size_t>(1, kBatchBytes / piece_bytes)),
      headroom_(headroom),
      most_extent_bytes_(most_extent_bytes),
      stocks_(threads) {}

void PiecePool::refill(Stock& stock) {
  if (stock.spare != nullptr) {
    stock.free = std::exchange(stock.spare, nullptr);
    stock.count = pieces_per_batch_;
    return;
  }
  if (take_surplus(stock, stock)) return;
  if (stock.uncut_pieces == 0) {
    if (std::ranges::any_of(stocks_, [&](Stock& other) { return take_surplus(stock, other); })) return;
    add_extent(stock);
  }
  stock.free = new (std::exchange(stock.uncut, stock.uncut + piece_bytes_)) Piece{};
  stock.count = 1;
  --stock.uncut_pieces;
}

// The taker's own is empty, and gets all but one batch.
bool PiecePool::take_surplus(Stock& stock, Stock& from) const {
  if (from.surplus.load(std::memory_order_relaxed) == nullptr) return false;
  stock.free = from.surplus.exchange(nullptr, std::memory_order_acquire);
  if (stock.free == nullptr) return false;
  stock.count = pieces_per_batch_;
  stock.surplus.store(stock.free->next_batch, std::memory_order_release);
  return true;
}

void PiecePool::put_batch_by(Stock& stock) noexcept {
  stock.count = 0;
  Piece* batch = std::exchange(stock.spare, std::exchange(stock.free, nullptr));
  if (batch == nullptr) return;
  batch->next_batch = stock.surplus.exchange(nullptr, std::memory_order_acquire);
  stock.surplus.store(batch, std::memory_order_release);
}

// Extents start small, so that small runs start fast. The more threads have one half used, the slower they
// grow.
void PiecePool::add_extent(Stock& stock) {
  const std::size_t grown = stock.reserved_bytes * 4 / std::min<std::size_t>(stocks_.size(), 32);
  Pages extent(std::clamp(grown, pieces_per_batch_ * piece_bytes_, most_extent_bytes_));
  if (extent.bytes() >= 8 * kBatchBytes) {
    void* volatile untouched = ::operator new(headroom_);
    ::operator delete(untouched);
  }
  const Pages& added = stock.extents.emplace_back(std::move(extent));
  stock.uncut = added.data();
  stock.uncut_pieces = added.bytes() / piece_bytes_;
  stock.reserved_bytes += added.bytes();
  reserved_bytes_ += added.bytes();
}

std::size_t PiecePool::pieces_taken() const {
  std::ptrdiff_t count = 0;
  for (const Stock& stock : stocks_) count += stock.balance;
  return static_cast<std::size_t>(count);
}

}  // namespace tilelife::tiles
