#include "bench/replay/simulation.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace tilelife::replay {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kStackBytes = std::size_t{1} << 20;
// A core fetches so many lines side by side, if it asks for them in quick succession.
constexpr int kMissesAtOnce = 8;

}  // namespace

Simulation::Simulation(int processors, const Costs& costs)
    : processors_(processors), costs_(costs), running_(&threads_.emplace_back()) {
  restart_clock();
}

void Simulation::stop_clock() {
  const Nanoseconds taken = work_clock_.stop();
  running_->clock += taken;
}

void Simulation::run_earliest() {
  Thread* const last = running_;
  for (Thread& thread : threads_) {
    if (!thread.has_ended && (running_->has_ended || thread.clock < running_->clock)) running_ = &thread;
  }
  if (running_ != last) swapcontext(&last->context, &running_->context);
}

tiles::StartTask Simulation::hire(int /*count*/) {
  running_->clock += costs_.call;
  if (threads_.size() == 1) ready_at_ = now() + costs_.first_wake;
  return [this](std::function<void()> task) { start(std::move(task)); };
}

// Each thread that wakes goes on to wake others.
void Simulation::start(std::function<void()> task) {
  stop_clock();
  const auto waking = static_cast<unsigned>(std::ranges::count(threads_, false, &Thread::has_begun));
  const auto ended = std::ranges::find(threads_, true, &Thread::has_ended);
  Thread& thread = ended != threads_.end() ? *ended : threads_.emplace_back();
  if (thread.stack.data() == nullptr) thread.stack = tiles::Pages(kStackBytes);
  thread.task = std::move(task);
  thread.has_begun = thread.has_ended = false;
  thread.clock = std::max(running_->clock, ready_at_) + costs_.wake * std::bit_width(waking + 1);
  running_->clock += waking < 2 ? costs_.call : 2 * costs_.line;
  getcontext(&thread.context);
  thread.context.uc_stack = {.ss_sp = thread.stack.data(), .ss_size = kStackBytes};
  makecontext(&thread.context, run_task, 0);
  restart_clock();
}

void Simulation::run_task() {
  auto& simulation = static_cast<Simulation&>(*tiles::platform);
  Thread& thread = *simulation.running_;
  thread.has_begun = true;
  simulation.restart_clock();
  std::exchange(thread.task, nullptr)();
  simulation.stop_clock();
  thread.has_ended = true;
  simulation.run_earliest();
}

// It looks again when a line that it holds is written, or else after a while.
void Simulation::idle(Nanoseconds waited) {
  stop_clock();
  running_->idle_since = running_->clock;
  running_->clock += std::max<Nanoseconds>(2us, waited / 8);
  run_earliest();
  running_->idle_since = Nanoseconds::max();
  restart_clock();
}

void Simulation::will_read(const void* word, std::size_t bytes) {
  stop_clock();
  run_earliest();
  Thread& thread = *running_;
  CacheLine& line = line_of(word);
  if (std::ranges::find(line.holders, &thread) == line.holders.end()) {
    line.holders.push_back(&thread);
    if (++thread.misses > kMissesAtOnce || thread.clock > thread.misses_since + 2 * costs_.line) {
      thread.misses = 1;
      thread.misses_since = thread.clock;
    }
    thread.clock = std::max(thread.clock, std::max(thread.misses_since, line.free_at) + costs_.line);
    thread.clock += costs_.byte * bytes;
  }
  restart_clock();
}

// Threads that write one line do so in turn. One that takes it back from mere readers need not wait.
void Simulation::will_write(const void* word) {
  stop_clock();
  run_earliest();
  Thread& thread = *running_;
  CacheLine& line = line_of(word);
  for (Thread* holder : line.holders) {
    if (holder->idle_since != Nanoseconds::max())
      holder->clock = std::min(holder->clock, std::max(holder->idle_since, thread.clock));
  }
  if (!line.holders.empty() && line.holders.front() != &thread)
    thread.clock = std::max(thread.clock, line.free_at) + costs_.line;
  line.free_at = thread.clock;
  line.holders.assign(1, &thread);
  restart_clock();
}

// All threads share one real cache. So what a thread's own would still hold is fetched while its clock
// stands, and what another's would hold is charged for.
void Simulation::will_work_in(const void* memory, std::size_t bytes) {
  stop_clock();
  const Visit last = std::exchange(last_visits_[memory], {running_, running_->bytes_worked_in});
  if (last.thread != nullptr &&
      last.thread->bytes_worked_in - last.bytes_worked_in <= costs_.own_cache_bytes) {
    for (std::size_t at = 0; at < bytes; at += 64) static_cast<const volatile char*>(memory)[at];
    if (last.thread != running_) running_->clock += costs_.byte * bytes;
  }
  running_->bytes_worked_in += bytes;
  restart_clock();
}

void Simulation::will_use_lock(const void* mutex) {
  CacheLine& line = line_of(mutex);
  if (line.holders.empty()) line.holders.push_back(running_);
  line.is_shared_lock = line.is_shared_lock || line.holders.size() > 1 || line.holders.front() != running_;
  if (line.is_shared_lock) will_write(mutex);
}

}  // namespace tilelife::replay
