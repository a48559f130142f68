#include "driver/support/io/pieces.hpp"

#include "driver/support/system/memory_budget.hpp"

namespace tilelife::driver {

int threads_to_encode(tiles::ThreadPool& pool, std::size_t pieces, std::size_t most_bytes_each) {
  constexpr tiles::Nanoseconds kTimeForPiece(50'000);
  // One thread at a time writes, and could not keep up with more.
  constexpr std::uint64_t kMostEncoders = 16;
  // Each has two pieces, whose strings may be twice too long, and half the room is left. Only the caller may
  // overdraw, to save a pattern that has filled the memory.
  const std::uint64_t with_room = failed_allocations() != 0 ? 1 : spare_heap() / 8 / most_bytes_each;
  const auto most = std::min<std::uint64_t>({kMostEncoders, with_room, pieces / 2});
  return most < 2 ? 1 : std::min(static_cast<int>(most), pool.threads_for(pieces * kTimeForPiece));
}

void write_words(tiles::ThreadPool& pool, std::size_t count, std::size_t bytes_each, Output& output,
                 const std::function<void(std::size_t, std::size_t, Output&)>& encode, std::size_t overlap) {
  constexpr std::size_t kBytesInPiece = std::size_t{256} << 10;
  const std::size_t words = std::max<std::size_t>(kBytesInPiece / bytes_each, 1024);
  const std::size_t pieces = (count + words - 1) / words;
  const int threads = threads_to_encode(pool, pieces, (words + overlap) * bytes_each);
  if (threads == 1) return encode(0, count, output);
  encode_in_order<StringOutput>(
      pool, threads, pieces,
      [&](std::size_t number, StringOutput& piece) {
        piece.clear();
        encode(number * words, std::min(count, (number + 1) * words), piece);
        piece.flush();
      },
      [&](StringOutput& piece) { output.write(piece.text()); });
}

void write_rows(tiles::ThreadPool& pool, std::span<const TileView> views, std::size_t bytes_each,
                Output& output, const std::function<void(const RowRun&, Output&)>& encode) {
  std::size_t widest = 0;
  for (std::size_t first = 0, i = 0; i < views.size(); ++i) {
    if (views[i].tile.y != views[first].tile.y) first = i;
    widest = std::max(widest, i - first + 1);
  }
  const auto encode_rows = [&](std::size_t first, std::size_t end, Output& piece) {
    encode(RowRun::of_words(views, first, end), piece);
  };
  write_words(pool, views.size() * kTileSide, bytes_each, output, std::cref(encode_rows), widest);
}

}  // namespace tilelife::driver
