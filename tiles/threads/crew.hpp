#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <memory>
#include <vector>

#include "tiles/threads/platform.hpp"

namespace tilelife::tiles {

// Runs one job after another, each cut into numbered shares. A pass may take only a few microseconds, which
// is what oneTBB needs to hand out tasks. So each share has a *seat*, whose *helper* is a task that stays
// for as long as jobs keep coming, and finds its share's cells still in its cache.
//
// The invariant: each share is run by whoever first sets its seat's `taken` to the job. The caller takes all
// that are left when its own is done, so it never waits for a helper that has not come.
class Crew : public std::enable_shared_from_this<Crew> {
 public:
  using Work = std::function<void(int share)>;

  explicit Crew(int seats) : seats_(seats), is_manned_(seats) {}

  // Throws what a share threw, once all have ended.
  void run(int shares, const Work& work, const StartTask& start);
  void dismiss() { job_ = kDismissal; }

 private:
  // A serial number above the count of shares.
  using Job = std::uint64_t;
  static constexpr int kShareBits = 20;
  static constexpr Job kDismissal = ~Job{0};

  struct alignas(64) Seat {
    std::atomic<Job> taken = 0;
    std::atomic<Job> done = 0;
    std::exception_ptr failure;
  };

  // Not inlined, so that .ci/check-sanitizers can name it.
  [[gnu::noinline]] void call_helper(int seat, const StartTask& start);
  void help(int seat);
  void try_share(int share, Job job);

  alignas(64) std::atomic<Job> job_ = 0;
  const Work* work_ = nullptr;
  alignas(64) std::vector<Seat> seats_;
  std::vector<std::atomic<bool>> is_manned_;
};

}  // namespace tilelife::tiles
