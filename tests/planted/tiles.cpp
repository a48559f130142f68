// Walls, and tiles of 16x16 that sleep unless they or a neighbour have just changed.
#include <set>

#include "tests/planted/planted.hpp"

namespace tilelife::planted {
namespace {

constexpr int kSide = 16;
using TileSet = std::set<std::pair<int, int>>;

int neighbours_across_tiles(const Task& task, Matrix& board, int x, int y) {
  int count = -board.at(x, y);
  for (int i = 0; i < 9; ++i) {
    const int to_x = x + i % 3 - 1;
    const int to_y = y + i / 3 - 1;
    if (to_x < 0 || to_y < 0 || to_x >= board.width || to_y >= board.height) continue;
    if (!task.has("halo-lacks-corners") || to_x / kSide == x / kSide || to_y / kSide == y / kSide)
      count += board.at(to_x, to_y);
  }
  return count;
}

}  // namespace

void run_tiles(const Task& task) {
  Matrix board(task.input);
  TileSet awake;
  for (long generation = 0; generation < task.generations; ++generation) {
    Matrix next = board;
    TileSet woken;
    for (int i = 0; i < board.width * board.height; ++i) {
      const int x = i % board.width;
      const int y = i / board.width;
      if (generation != 0 && !awake.contains({x / kSide, y / kSide})) continue;
      next.cells[i] = lives(board.cells[i] != 0, neighbours_across_tiles(task, board, x, y)) ? 1 : 0;
      for (int near = 0; near < 9 && next.cells[i] != board.cells[i]; ++near) {
        const bool is_passed_over = (task.has("wakes-no-diagonal") && near % 2 == 0 && near != 4) ||
                                    (task.has("wakes-none-above") && near < 3);
        if (!is_passed_over) woken.insert({x / kSide + near % 3 - 1, y / kSide + near / 3 - 1});
      }
    }
    board = next;
    awake = woken;
  }
  board.print();
}

}  // namespace tilelife::planted
