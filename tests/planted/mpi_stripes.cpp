// A torus in stripes, one for each rank that it has a row for. Usage: BUG START GENERATIONS
#include <mpi.h>

#include <algorithm>

#include "tests/planted/planted.hpp"

namespace tilelife::planted {
namespace {

// The stripe has a row of halo above and below.
void exchange_halos(const Task& task, std::vector<unsigned char>& stripe, int width, int rank, int ranks) {
  unsigned char* top = stripe.data();
  unsigned char* bottom = top + stripe.size() - width;
  const int above = task.has("open-ring") && rank == 0 ? MPI_PROC_NULL : (rank + ranks - 1) % ranks;
  const int below = task.has("open-ring") && rank + 1 == ranks ? MPI_PROC_NULL : (rank + 1) % ranks;
  const bool swaps = task.has("halos-swapped");
  MPI_Sendrecv(top + width, width, MPI_BYTE, above, 0, swaps ? top : bottom, width, MPI_BYTE, below, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  if (task.has("one-way")) return;
  MPI_Sendrecv(bottom - width, width, MPI_BYTE, below, 1, swaps ? bottom : top, width, MPI_BYTE, above, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

void step_stripe(std::vector<unsigned char>& stripe, int width) {
  const std::vector<unsigned char> old = stripe;
  for (int i = width; i + width < static_cast<int>(old.size()); ++i) {
    int count = -old[i];
    for (int near = 0; near < 9; ++near)
      count += old[(i / width + near / 3 - 1) * width + (i + near % 3 - 1 + width) % width];
    stripe[i] = lives(old[i] != 0, count) ? 1 : 0;
  }
}

void run_stripes(const Task& task) {
  int rank = 0;
  int ranks = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  Matrix board(task.input);
  const int width = board.width;
  ranks = std::min(ranks, board.height);
  std::vector<unsigned char> own(board.cells.size());
  if (rank < ranks) {
    const int first = board.height * rank / ranks * width;
    const int count = board.height * (rank + 1) / ranks * width - first;
    std::vector<unsigned char> stripe(count + 2 * width);
    std::copy_n(&board.cells[first], count, &stripe[width]);
    for (long generation = 0; generation < task.generations; ++generation) {
      if (generation == 0 || !task.has("exchanges-once")) exchange_halos(task, stripe, width, rank, ranks);
      step_stripe(stripe, width);
    }
    std::copy_n(&stripe[width], count, &own[first]);
  }
  MPI_Reduce(own.data(), board.cells.data(), static_cast<int>(own.size()), MPI_UNSIGNED_CHAR, MPI_MAX, 0,
             MPI_COMM_WORLD);
  if (rank == 0) board.print();
}

}  // namespace
}  // namespace tilelife::planted

int main(int argc, char** argv) try {
  MPI_Init(&argc, &argv);
  if (argc == 4) tilelife::planted::run_stripes({argv[1], argv[2], std::stol(argv[3])});
  return MPI_Finalize();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
