// A byte for each cell, on a torus or between walls.
#include <algorithm>
#include <numeric>

#include "tests/planted/planted.hpp"

namespace tilelife::planted {
namespace {

int byte_at(const Task& task, Matrix& board, int x, int y, bool wraps) {
  const int width = board.width;
  const int height = board.height;
  if (task.has("flat-index")) return board.cells[((y + height + height) * width + x) % (width * height)];
  if (task.has("clamped")) return board.at(std::clamp(x, 0, width - 1), std::clamp(y, 0, height - 1));
  if (task.has("unchecked"))
    return board.cells.at((y + height) % height * width + (x + width) % std::max(width, 2));
  if (task.has("sides-swapped")) return board.at((x + width) % width, (y + height) % width % height);
  if (task.has("negative-modulo") && (x < 0 || y < 0)) return 0;
  if (task.has("skips-row-0") && y == 0) return 0;
  if (wraps) return board.at((x + width) % width, (y + height) % height);
  return x < 0 || y < 0 || x >= width || y >= height ? 0 : board.at(x, y);
}

bool next_byte(const Task& task, Matrix& board, int x, int y, bool wraps) {
  int count = 0;
  for (int i = 0; i < 9; ++i) {
    const int place = task.has("neighbour-typo") && i == 6 ? 8 : i;
    if (i != 4 || task.has("counts-itself"))
      count += byte_at(task, board, x + place % 3 - 1, y + place / 3 - 1, wraps);
  }
  const bool is_alive = board.at(x, y) != 0;
  if (task.has("survives-four") && is_alive && count == 4) return true;
  if (task.has("count-in-three-bits")) return lives(is_alive, count) || (is_alive && count == 8);
  return lives(is_alive, count);
}

void step_bytes(const Task& task, Matrix& board, Matrix& next, bool wraps) {
  const int rim = task.has("skips-border") ? 1 : 0;
  for (int y = rim; y < board.height - rim; ++y) {
    for (int x = rim; x < board.width - rim; ++x) {
      const bool is_alive = next_byte(task, board, x, y, wraps);
      if (is_alive || !task.has("dirty-buffer"))
        (task.has("in-place") ? board : next).at(x, y) = is_alive ? 1 : 0;
    }
  }
  if (!task.has("in-place")) std::swap(board, next);
}

}  // namespace

void run_bytes(const Task& task, bool wraps) {
  Matrix board(task.input);
  Matrix next = board;
  std::ranges::fill(next.cells, 0);
  const long generations = task.has("byte-counter") ? task.generations % 256
                                                    : task.generations + (task.has("one-too-many") ? 1 : 0);
  const auto population = [](const Matrix& of) { return std::reduce(of.cells.begin(), of.cells.end(), 0); };
  for (long generation = 0; generation < generations; ++generation) {
    step_bytes(task, board, next, wraps != task.has("other-edges"));
    if (task.has("stops-at-same-population") && population(board) == population(next)) break;
  }
  (task.has("prints-first-buffer") && generations % 2 == 1 ? next : board).print();
}

}  // namespace tilelife::planted
