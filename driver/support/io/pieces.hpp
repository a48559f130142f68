// Output that is encoded side by side, a piece at a time, and written in order.
#pragma once

#include "driver/support/io/output.hpp"
#include "driver/support/row_scan.hpp"
#include "tiles/threads/pipeline.hpp"

namespace tilelife::driver {

// How many threads so many pieces are worth, and have room for.
int threads_to_encode(tiles::ThreadPool& pool, std::size_t pieces, std::size_t most_bytes_each);

// Calls fill(number, piece) side by side for each number below `count`, and take(piece) in order. Pieces are
// used again and again.
template <class Piece, class Fill, class Take>
void encode_in_order(tiles::ThreadPool& pool, int threads, std::size_t count, const Fill& fill,
                     const Take& take) {
  struct alignas(64) Slot {
    Piece piece;
  };
  std::vector<Slot> slots(threads == 1 ? 1 : 2 * threads);
  std::size_t next = 0;
  tiles::run_pipeline(
      pool, threads, slots.size(), [&] { return next < count ? std::optional(next++) : std::nullopt; },
      [&](int, std::size_t number) {
        Piece* piece = &slots[number % slots.size()].piece;
        fill(number, *piece);
        return piece;
      },
      [&](Piece* piece) { take(*piece); });
}

// Has encode(first, end, output) write all the words of cells below `count`, in runs. Each word makes at most
// `bytes_each`, and a run may also write for as many as `overlap` before its own.
void write_words(tiles::ThreadPool& pool, std::size_t count, std::size_t bytes_each, Output& output,
                 const std::function<void(std::size_t, std::size_t, Output&)>& encode,
                 std::size_t overlap = 0);

// The same for the words of some tiles, in runs of whole rows.
void write_rows(tiles::ThreadPool& pool, std::span<const TileView> views, std::size_t bytes_each,
                Output& output, const std::function<void(const RowRun&, Output&)>& encode);

}  // namespace tilelife::driver
