#include "tiles/threads/crew.hpp"

#include <span>
#include <utility>

namespace tilelife::tiles {
namespace {

// A helper with nothing to do leaves after a few times as long as it would take to call them all back.
constexpr Nanoseconds kPatienceOfHelper = 1ms;

}  // namespace

void Crew::run(int shares, const Work& work, const StartTask& start) {
  const Job job = ((job_.load(std::memory_order_relaxed) >> kShareBits) + 1) << kShareBits | shares;
  platform->will_write(&job_);
  work_ = &work;
  job_ = job;
  for (int seat = 1; seat < shares; ++seat) {
    if (!is_manned_[seat]) call_helper(seat, start);
  }
  for (int share = 0; share < shares; ++share) try_share(share, job);
  std::exception_ptr failure;
  for (Seat& seat : std::span(seats_).first(shares)) {
    wait_until([&] {
      platform->will_read(&seat, 0);
      return seat.done.load(std::memory_order_acquire) == job;
    });
    if (seat.failure) failure = std::exchange(seat.failure, nullptr);
  }
  if (failure) std::rethrow_exception(failure);
}

void Crew::call_helper(int seat, const StartTask& start) {
  if (is_manned_[seat].exchange(true)) return;
  try {
    start([crew = shared_from_this(), seat] { platform->work_in_seat(seat, [&] { crew->help(seat); }); });
  } catch (const std::exception&) {
    is_manned_[seat] = false;
  }
}

void Crew::help(int seat) {
  Job last = 0;
  Job job = 0;
  const auto has_work = [&] {
    platform->will_read(&job_, 0);
    job = job_;
    return job != last && static_cast<int>(job % (Job{1} << kShareBits)) > seat;
  };
  for (;; last = job) {
    if (!wait_until(has_work, kPatienceOfHelper)) {
      // Either the caller sees the empty seat, or this sees its job.
      is_manned_[seat] = false;
      if (!has_work() || is_manned_[seat].exchange(true)) return;
    }
    if (job == kDismissal) return;
    try_share(seat, job);
  }
}

void Crew::try_share(int share, Job job) {
  Seat& seat = seats_[share];
  platform->will_read(&seat, 0);
  Job before = seat.taken.load(std::memory_order_relaxed);
  if (before >= job || !seat.taken.compare_exchange_strong(before, job, std::memory_order_relaxed)) return;
  try {
    (*work_)(share);
  } catch (...) {
    seat.failure = std::current_exception();
  }
  platform->will_write(&seat);
  seat.done.store(job, std::memory_order_release);
}

}  // namespace tilelife::tiles
