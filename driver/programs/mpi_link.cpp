#include "driver/programs/mpi_link.hpp"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "driver/support/errors.hpp"
#include "driver/support/io/part_file.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/machine.hpp"

namespace tilelife::driver {
namespace {

// MPI counts bytes in an int. A message is whole pieces, and then a shorter one.
constexpr std::size_t kPieceBytes = std::size_t{1} << 30;

// MPI's own waiting spins, which would take a core from the work. This loses at most a tenth of the wait.
template <class Done>
void await(const Done& done) {
  using namespace std::chrono;
  const auto start = steady_clock::now();
  while (!done()) {
    const auto waited = steady_clock::now() - start;
    if (waited < microseconds(500)) std::this_thread::yield();
    if (waited >= microseconds(500))
      std::this_thread::sleep_for(std::min<nanoseconds>(waited / 10, milliseconds(2)));
  }
}

RanksNearby count_ranks_nearby() {
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  int ranks = 0;
  MPI_Comm_size(machine, &ranks);
  int place = 0;
  MPI_Comm_rank(machine, &place);
  cpu_set_t own = {};
  const bool knows_cores = sched_getaffinity(0, sizeof own, &own) == 0;
  std::vector<cpu_set_t> cores(static_cast<std::size_t>(ranks));
  MPI_Allgather(&own, sizeof own, MPI_BYTE, cores.data(), sizeof own, MPI_BYTE, machine);
  MPI_Comm_free(&machine);
  const auto overlaps = [&](cpu_set_t other) {
    CPU_AND(&other, &other, &own);
    return !knows_cores || CPU_COUNT(&other) != 0;
  };
  return {ranks, static_cast<int>(std::ranges::count_if(cores, overlaps)),
          static_cast<int>(std::count_if(cores.begin(), cores.begin() + place, overlaps))};
}

}  // namespace

MpiLink::MpiLink(int& argc, char**& argv) {
  int thread_support = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &thread_support);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  // A checkpoint may be saved by another thread than the first.
  if (thread_support < MPI_THREAD_SERIALIZED) {
    Console(false).warn(
        "tilelife-mpi: this MPI lacks MPI_THREAD_SERIALIZED; use one that was built with threads");
    MpiLink::abort(kIoFailed);
  }
  set_ranks_nearby(count_ranks_nearby());
}

// NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): drop_sent() completes the requests
void MpiLink::post(int rank, Channel channel, std::string bytes) {
  Posted& message = posted_.emplace_back(Posted{std::move(bytes)});
  for (std::size_t at = 0; at <= message.bytes.size(); at += kPieceBytes) {
    MPI_Isend(message.bytes.data() + at, static_cast<int>(std::min(kPieceBytes, message.bytes.size() - at)),
              MPI_BYTE, rank, static_cast<int>(channel), MPI_COMM_WORLD, &message.requests.emplace_back());
  }
}
// NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

bool MpiLink::drop_sent() {
  posted_.remove_if([](Posted& message) {
    int done = 0;
    MPI_Testall(static_cast<int>(message.requests.size()), message.requests.data(), &done,
                MPI_STATUSES_IGNORE);
    return done != 0;
  });
  return posted_.empty();
}

void MpiLink::flush() {
  await([this] { return drop_sent(); });
}

std::optional<int> MpiLink::sender_waiting(Channel channel) {
  drop_sent();
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, static_cast<int>(channel), MPI_COMM_WORLD, &arrived, &status);
  return arrived != 0 ? std::optional(status.MPI_SOURCE) : std::nullopt;
}

std::string MpiLink::receive(int rank, Channel channel) {
  std::string bytes;
  for (int count = kPieceBytes; count == static_cast<int>(kPieceBytes);) {
    MPI_Status status;
    await([&] {
      drop_sent();
      int arrived = 0;
      MPI_Iprobe(rank, static_cast<int>(channel), MPI_COMM_WORLD, &arrived, &status);
      return arrived != 0;
    });
    MPI_Get_count(&status, MPI_BYTE, &count);
    bytes.resize(bytes.size() + count);
    MPI_Recv(bytes.data() + bytes.size() - count, count, MPI_BYTE, rank, static_cast<int>(channel),
             MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return bytes;
}

void MpiLink::abort(int status) {
  PartFile::abandon_all();
  MPI_Abort(MPI_COMM_WORLD, status);
  _exit(status);
}

}  // namespace tilelife::driver
