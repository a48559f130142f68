#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>

namespace tilelife::tiles {

// A flag that any thread may raise to have long work abandoned.
class Interrupt {
 public:
  struct Raised {};

  Interrupt() = default;
  explicit Interrupt(const std::atomic<bool>& flag) : flag_(&flag) {}

  [[nodiscard]] bool raised() const { return flag_ != nullptr && flag_->load(std::memory_order_relaxed); }
  void throw_if_raised() const {
    if (raised()) throw Raised();
  }

 private:
  const std::atomic<bool>* flag_ = nullptr;
};

// The only door to threads. None is started before the first parallel call.
class Team {
 public:
  explicit Team(int size);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  [[nodiscard]] int size() const { return size_; }

  // Calls job(0) ... job(size - 1) side by side if `parallel`, and otherwise job(0) alone. Members
  // may start late or in turn, so a job should take its work from a common supply.
  template <class Job>
  void run(bool parallel, const Job& job) {
    if (parallel && size_ > 1) {
      run_all(std::cref(job));
    } else {
      job(0);
    }
  }

  // Calls visit(member, index) once for each index below `count`.
  template <class Visit>
  void for_each_index(bool parallel, std::size_t count, const Visit& visit) {
    const std::size_t chunk = std::max<std::size_t>(1, count / (16 * static_cast<std::size_t>(size_)));
    std::atomic<std::size_t> next = 0;
    run(parallel, [&](int member) {
      for (std::size_t first = 0; (first = next.fetch_add(chunk, std::memory_order_relaxed)) < count;) {
        for (std::size_t index = first; index < std::min(count, first + chunk); ++index) visit(member, index);
      }
    });
  }

  // Runs `work` where any oneTBB algorithm that it starts has just this team's threads.
  void host(const std::function<void()>& work);

 private:
  struct Threads;

  void run_all(const std::function<void(int)>& job);

  int size_;
  std::unique_ptr<Threads> threads_;
};

}  // namespace tilelife::tiles
