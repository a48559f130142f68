#include "driver/programs/mpi_link.hpp"

#include <mpi.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <list>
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
  for (const auto start = steady_clock::now(); !done();) {
    const nanoseconds waited = steady_clock::now() - start;
    waited < 500us ? std::this_thread::yield()
                   : std::this_thread::sleep_for(std::min<nanoseconds>(waited / 10, 2ms));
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

class MpiLink final : public Link {
 public:
  MpiLink() {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
    MPI_Comm_size(MPI_COMM_WORLD, &size_);
  }
  ~MpiLink() override { MPI_Finalize(); }

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return size_; }

  // NOLINTBEGIN(clang-analyzer-optin.mpi.MPI-Checker): drop_sent() completes the requests
  void post(int rank, Channel channel, std::string bytes) override {
    Posted& message = posted_.emplace_back(Posted{std::move(bytes)});
    for (std::size_t at = 0; at <= message.bytes.size(); at += kPieceBytes) {
      MPI_Isend(message.bytes.data() + at, static_cast<int>(std::min(kPieceBytes, message.bytes.size() - at)),
                MPI_BYTE, rank, static_cast<int>(channel), MPI_COMM_WORLD, &message.requests.emplace_back());
    }
  }
  // NOLINTEND(clang-analyzer-optin.mpi.MPI-Checker)

  std::string receive(int rank, Channel channel) override {
    std::string bytes;
    for (int count = kPieceBytes; count == static_cast<int>(kPieceBytes);) {
      MPI_Status status;
      await([&] { return probe(rank, channel, status); });
      MPI_Get_count(&status, MPI_BYTE, &count);
      bytes.resize(bytes.size() + count);
      MPI_Recv(bytes.data() + bytes.size() - count, count, MPI_BYTE, rank, static_cast<int>(channel),
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return bytes;
  }

  std::optional<int> sender_waiting(Channel channel) override {
    MPI_Status status;
    return probe(MPI_ANY_SOURCE, channel, status) ? std::optional(status.MPI_SOURCE) : std::nullopt;
  }

  void flush() override {
    await([this] { return drop_sent(); });
  }

  [[noreturn]] void abort(int status) override {
    PartFile::abandon_all();
    MPI_Abort(MPI_COMM_WORLD, status);
    _exit(status);
  }

 private:
  struct Posted {
    std::string bytes;
    std::vector<MPI_Request> requests;
  };

  // True once all have gone.
  bool drop_sent() {
    posted_.remove_if([](Posted& message) {
      int done = 0;
      MPI_Testall(static_cast<int>(message.requests.size()), message.requests.data(), &done,
                  MPI_STATUSES_IGNORE);
      return done != 0;
    });
    return posted_.empty();
  }

  bool probe(int rank, Channel channel, MPI_Status& status) {
    drop_sent();
    int arrived = 0;
    MPI_Iprobe(rank, static_cast<int>(channel), MPI_COMM_WORLD, &arrived, &status);
    return arrived != 0;
  }

  int rank_ = 0;
  int size_ = 0;
  std::list<Posted> posted_;
};

}  // namespace

std::unique_ptr<Link> start_mpi(int& argc, char**& argv) {
  int thread_support = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &thread_support);
  auto link = std::make_unique<MpiLink>();
  // A checkpoint may be saved by another thread than the first.
  if (thread_support < MPI_THREAD_SERIALIZED) {
    Console(false).warn(
        "tilelife-mpi: this MPI lacks MPI_THREAD_SERIALIZED; use one that was built with threads");
    link->abort(kIoFailed);
  }
  set_ranks_nearby(count_ranks_nearby());
  return link;
}

}  // namespace tilelife::driver
