#include "tiles/store/piece_pool.hpp"

#include <sys/mman.h>

#include <utility>

namespace tilelife::tiles {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kSmallExtentBytes = std::size_t{64} << 10;

}  // namespace

// The first extents are small, so that small runs start fast; the rest are huge pages, which spare the TLB.
void PiecePool::add_extent() {
  const bool huge = takes_huge_pages_ && reserved_bytes() >= 4 * kSmallExtentBytes;
  const std::size_t bytes = huge ? kHugePageBytes : std::max(kSmallExtentBytes, piece_bytes_);
  const std::align_val_t alignment{huge ? kHugePageBytes : kCacheLine};
  std::unique_ptr<std::byte, FreeExtent> extent(static_cast<std::byte*>(::operator new(bytes, alignment)),
                                                {alignment});
  if (huge) {
    void* volatile untouched = ::operator new(headroom_);
    ::operator delete(untouched);
    madvise(extent.get(), bytes, MADV_HUGEPAGE);
  }
  extents_.push_back(std::move(extent));
  uncut_ = extents_.back().get();
  uncut_pieces_ = bytes / piece_bytes_;
  reserved_bytes_ += bytes;
}

std::size_t PiecePool::lend(std::span<void*> pieces) {
  const std::scoped_lock lock(mutex_);
  if (returned_ == nullptr && uncut_pieces_ == 0) add_extent();
  std::size_t count = 0;
  while (count < pieces.size() && returned_ != nullptr)
    pieces[count++] = std::exchange(returned_, returned_->next);
  for (; count < pieces.size() && uncut_pieces_ > 0; --uncut_pieces_)
    pieces[count++] = std::exchange(uncut_, uncut_ + piece_bytes_);
  std::ranges::reverse(pieces.first(count));
  return count;
}

void PiecePool::take_back(std::span<void* const> pieces) noexcept {
  const std::scoped_lock lock(mutex_);
  for (void* piece : pieces) returned_ = new (piece) Returned{returned_};
}

}  // namespace tilelife::tiles
