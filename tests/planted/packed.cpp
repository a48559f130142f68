// A bit for each cell of a torus, in words of 64, with the neighbours added up a word at a time.
#include <cstdint>

#include "tests/planted/planted.hpp"

namespace tilelife::planted {
namespace {

using Bits = std::uint64_t;
using PackedRow = std::vector<Bits>;

// Each cell's neighbour to the west, or to the east.
PackedRow shifted(const Task& task, const PackedRow& row, int width, bool is_west) {
  const int top_bit = task.has("ignores-padding") ? 63 : (width - 1) % 64;
  PackedRow moved(row.size());
  for (std::size_t i = 0; i < row.size(); ++i) {
    const bool is_last = i + 1 == row.size();
    if (is_west) {
      const Bits carry = i == 0                 ? row.back() >> top_bit & 1
                         : task.has("no-carry") ? 0
                                                : row[task.has("rotates") ? i : i - 1] >> 63;
      moved[i] = row[i] << 1 | carry;
    } else {
      const Bits halved =
          task.has("signed-shift") ? static_cast<Bits>(static_cast<std::int64_t>(row[i]) >> 1) : row[i] >> 1;
      moved[i] = halved | (row[is_last ? 0 : i + 1] & 1) << (is_last ? top_bit : 63);
    }
  }
  return moved;
}

PackedRow next_row(const Task& task, const std::vector<PackedRow>& around, int width) {
  std::vector<PackedRow> neighbours = {around[0], around[2]};
  for (const PackedRow& row : around)
    neighbours.insert(neighbours.end(), {shifted(task, row, width, true), shifted(task, row, width, false)});
  PackedRow next(around[1].size());
  for (std::size_t i = 0; i < next.size(); ++i) {
    Bits ones = 0, twos = 0, more = 0;
    for (const PackedRow& row : neighbours) {
      const Bits carry = ones & row[i];
      ones ^= row[i];
      if (!task.has("adder-overflows")) more |= twos & carry;
      twos ^= carry;
    }
    next[i] = twos & ~more & (ones | around[1][i]);
  }
  if (width % 64 != 0 && !task.has("unmasked")) next.back() &= (Bits{1} << width % 64) - 1;
  return next;
}

}  // namespace

void run_packed(const Task& task) {
  Matrix board(task.input);
  const int height = board.height;
  std::vector<PackedRow> rows(height, PackedRow((board.width + 63) / 64));
  const int bits_shifted = task.has("int-shift") ? 32 : 64;
  for (int i = 0; i < board.width * height; ++i) {
    const int x = i % board.width;
    rows[i / board.width][x / 64] |= Bits{board.cells[i]} << x % bits_shifted;
  }
  for (long generation = 0; generation < task.generations; ++generation) {
    std::vector<PackedRow> next(height);
    for (int y = 0; y < height; ++y)
      next[y] =
          next_row(task, {rows[(y + height - 1) % height], rows[y], rows[(y + 1) % height]}, board.width);
    rows = next;
  }
  for (int i = 0; i < board.width * height; ++i)
    board.cells[i] = rows[i / board.width][i % board.width / 64] >> i % board.width % 64 & 1;
  board.print();
}

}  // namespace tilelife::planted
