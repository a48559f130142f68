#include "driver/tasks/machine/pinning.hpp"

#include <mutex>

#include "driver/support/errors.hpp"
#include "driver/support/numbers.hpp"

namespace tilelife::driver {
namespace {

// A new thread may run only where its maker may, and a sleeping one wakes where it was kept. So that none has
// to wait there behind a busy one, a thread is pinned only while it has a seat and is starting no other.
class PinningPlatform final : public tiles::Platform {
 public:
  PinningPlatform() : plain_(*std::exchange(tiles::platform, this)) {}

  void use(const Cpus& cpus) {
    for (const int cpu : cpus) {
      if (!this_hardware().bind(cpu)) throw IoError("run on", "processor " + std::to_string(cpu), errno);
    }
    std::unique_lock lock(mutex_);
    cpus_ = cpus;
    lock.unlock();
    move_to(0);
  }

  [[nodiscard]] int processors() const override {
    const std::scoped_lock lock(mutex_);
    return cpus_.empty() ? plain_.processors() : static_cast<int>(cpus_.size());
  }
  [[nodiscard]] tiles::Nanoseconds work_worth_hiring() const override { return plain_.work_worth_hiring(); }

  tiles::StartTask hire(int count) override {
    move_to(kNoSeat);
    const tiles::StartTask start = plain_.hire(count);
    move_to(0);
    return [this, start](std::function<void()> task) {
      move_to(kNoSeat);
      start(std::move(task));
      move_to(0);
    };
  }

  void work_in_seat(int seat, const std::function<void()>& work) override {
    move_to(seat);
    work();
    move_to(kNoSeat);
  }

 private:
  static constexpr std::size_t kNoSeat = ~std::size_t{0};

  // use() has seen that it can be done.
  void move_to(std::size_t seat) const {
    std::unique_lock lock(mutex_);
    const std::optional<int> cpu = seat < cpus_.size() ? std::optional(cpus_[seat]) : std::nullopt;
    lock.unlock();
    static_cast<void>(this_hardware().bind(cpu));
  }

  tiles::Platform& plain_;
  mutable std::mutex mutex_;  // for helpers that outlast their pool
  Cpus cpus_;
};

}  // namespace

void pin_threads(const Cpus& cpus) {
  static PinningPlatform* pinning = nullptr;
  if ((pinning == nullptr && cpus.empty()) || this_hardware().is_made_up() || !tiles::platform->is_real())
    return;
  if (pinning == nullptr) pinning = new PinningPlatform;
  pinning->use(cpus);
}

void start_threads(tiles::ThreadPool& pool) {
  const std::chrono::seconds long_enough(1);
  const int threads = pool.threads_for(long_enough);
  std::atomic<int> begun = 0;
  pool.run(threads, [&](int) {
    ++begun;
    tiles::wait_until([&] { return begun == threads; }, tiles::Nanoseconds(long_enough) / threads);
  });
}

// The caller would take over a late helper's share, were it not waiting in its own.
void run_together(int threads, const std::function<void(int, const AwaitOthers&)>& work) {
  constexpr std::chrono::seconds kPatience(30);
  std::atomic<int> begun = 0;
  std::atomic<int> ready = 0;
  std::atomic<bool> has_failed = false;
  const auto await = [&](std::atomic<int>& count, tiles::Nanoseconds patience) {
    ++count;
    return tiles::wait_until([&] { return count == threads || has_failed; }, patience);
  };
  tiles::ThreadPool(threads).run(threads, [&](int thread) {
    try {
      if (!await(begun, kPatience))
        throw Failure(kStoppedAtLimit, "the system does not allow " + counted(threads, "thread"));
      if (!has_failed) work(thread, [&] { await(ready, tiles::Nanoseconds::max()); });
    } catch (...) {
      has_failed = true;
      throw;
    }
  });
}

}  // namespace tilelife::driver
