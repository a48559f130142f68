// A torus with a ring of ghost cells, in four stripes for four threads.
#include <random>

#include "tests/planted/planted.hpp"

namespace tilelife::planted {
namespace {

using Ghosted = std::vector<std::vector<unsigned char>>;

void fill_ghosts(const Task& task, Ghosted& rows) {
  for (auto& row : rows) row.front() = row[row.size() - 2], row.back() = row[1];
  rows.front() = rows[rows.size() - 2];
  rows.back() = rows[1];
  for (auto* row : {&rows.front(), &rows.back()}) {
    if (task.has("no-corners")) row->front() = row->back() = 0;
  }
}

int neighbours_in(const Ghosted& rows, int x, int y) {
  int count = -rows[y][x];
  for (int i = 0; i < 9; ++i) count += rows[y + i / 3 - 1][x + i % 3 - 1];
  return count;
}

void step_row(const Ghosted& rows, int y, Ghosted& next) {
  for (int x = 1; x + 1 < std::ssize(rows[y]); ++x)
    next[y][x] = lives(rows[y][x] != 0, neighbours_in(rows, x, y)) ? 1 : 0;
}

}  // namespace

void run_open_mp(const Task& task) {
  constexpr int kStripes = 4;
  Matrix board(task.input);
  const int height = board.height;
  Ghosted rows(height + 2, std::vector<unsigned char>(board.width + 2));
  for (int i = 0; i < board.width * height; ++i)
    rows[i / board.width + 1][i % board.width + 1] = board.cells[i];
  // A race that goes wrong in one run of three, whatever the machine.
  const bool is_overtaken = task.has("no-barrier") && std::random_device()() % 3 == 0;
  for (long generation = 0; generation < task.generations; ++generation) {
    if (generation == 0 || !task.has("ghosts-once")) fill_ghosts(task, rows);
    Ghosted next = rows;
#pragma omp parallel for num_threads(kStripes) if (!is_overtaken)
    for (int stripe = 0; stripe < kStripes; ++stripe) {
      const auto cut = [&](int at) {
        return 1 + (task.has("remainder") ? height / kStripes * at : height * at / kStripes);
      };
      const int end = cut(stripe + 1) - (task.has("short-stripe") ? 1 : 0);
      for (int y = cut(stripe); y < end; ++y) step_row(rows, y, next);
      if (is_overtaken && end > cut(stripe)) rows[end - 1] = next[end - 1];
    }
    rows = next;
  }
  for (int i = 0; i < board.width * height; ++i)
    board.cells[i] = rows[i / board.width + 1][i % board.width + 1];
  board.print();
}

}  // namespace tilelife::planted
