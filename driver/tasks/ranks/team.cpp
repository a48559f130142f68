#include "driver/tasks/ranks/team.hpp"

#include "driver/support/errors.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "driver/tasks/ranks/shared_engine.hpp"

namespace tilelife::driver {
namespace {

// Also pins this rank's threads, if that is asked for.
tiles::EngineOptions take_up(const PartSettings& settings) {
  const CgroupLimits limits = cgroup_limits();
  const kernel::Kernel* kernel = settings.kernel.empty() ? nullptr : kernel::find_kernel(settings.kernel);
  if (kernel == nullptr && !settings.kernel.empty())
    throw BadValue("the kernel " + settings.kernel + " does not run on this processor");
  const std::size_t memory =
      settings.memory_limit != 0 ? settings.memory_limit : default_memory_limit(limits);
  const int threads =
      threads_within(settings.threads != 0 ? settings.threads : default_threads(limits), memory);
  if (!settings.pin.empty()) pin_threads(this_hardware().places(settings.pin, threads));
  return {kernel, threads, memory};
}

}  // namespace

struct Team::Answer {
  int signal = 0;  // that has asked this rank to stop
  int status = 0;  // of a failure, whose message is then the reply
  std::string reply;

  static auto fields(auto& self) { return std::tie(self.signal, self.status, self.reply); }
};

Team::Answer Team::obey(const Order& order) try {
  // The cells are held to the limit by rank 0, which must hear of them even when they have passed it.
  const HeapUnlimited unlimited;
  if (order.task == Order::kOpenPart)
    parts_.try_emplace(order.part, link_, take_up(unpack<PartSettings>(order.arguments)));
  if (order.task == Order::kClosePart) parts_.erase(order.part);
  std::string reply = order.task < 0 ? "" : kTasks.at(order.task)(parts_.at(order.part), order.arguments);
  return {stopping_signal(), kDone, std::move(reply)};
} catch (const std::exception&) {
  const Failure failure = current_failure();
  const std::string message = "rank " + std::to_string(link_.rank()) + ": " + failure.what();
  // The others may be waiting for this rank's tiles, and would never hear rank 0 again.
  if (order.task == Order::task_for<&Part::recut>() || order.task == Order::task_for<&Part::step>())
    give_up(message, failure.status());
  return {stopping_signal(), failure.status(), message};
}

void Team::serve() {
  for (Order order;
       (order = unpack<Order>(link_.receive(0, Link::Channel::kOrders))).task != Order::kDismiss;)
    link_.post(0, Link::Channel::kAnswers, pack(obey(order)));
  link_.flush();
}

void Team::configure(PartSettings settings, int ranks_at_work) {
  settings_ = std::move(settings);
  ranks_at_work_ = ranks_at_work;
}

std::unique_ptr<Engine> Team::make_engine(const tiles::EngineOptions& options) {
  return std::make_unique<SharedEngine>(*this, options);
}

tiles::EngineOptions Team::pooled(tiles::EngineOptions options) const {
  options.memory_limit = std::min(options.memory_limit, ~std::size_t{0} / ranks_at_work_) * ranks_at_work_;
  return options;
}

std::shared_ptr<BackendCells> Team::make_cells() { return std::make_shared<SharedCells>(*this); }

Pattern Team::make_soup(const Soup& soup, const tiles::Rule& rule) {
  return Pattern(std::make_shared<SharedCells>(*this, soup, rule));
}

Pattern Team::make_copies(const CopiesOrder& order) {
  return Pattern(std::make_shared<SharedCells>(*this, order));
}

std::uint64_t Team::open_part() {
  ask(0, ranks_at_work_, {Order::kOpenPart, ++parts_opened_, pack(settings_)});
  return parts_opened_;
}

std::vector<std::string> Team::ask(int first, int end, const Order& order) {
  const std::scoped_lock lock(conversation_);
  // An answer left unread would be taken for that to the next order.
  const Overdraft overdraft;
  std::vector<Answer> answers;
  try {
    if (end > 1) link_.send_to_each(std::max(first, 1), end, pack(order));
    for (int rank = first; rank < end; ++rank)
      answers.push_back(rank == 0 ? obey(order)
                                  : unpack<Answer>(link_.receive(rank, Link::Channel::kAnswers)));
  } catch (const std::exception&) {
    link_.abort(report_failure("tilelife-mpi"));
  }
  std::vector<std::string> replies;
  for (Answer& answer : answers) {
    // A signal to any rank becomes one to this rank, which alone decides when to stop.
    if (answer.signal != 0) stop_as_if_signalled(answer.signal);
    if (answer.status != kDone) throw Failure(answer.status, answer.reply);
    replies.push_back(std::move(answer.reply));
  }
  return replies;
}

void Team::give_up(const std::string& message, int status) {
  Console(false).warn("tilelife-mpi: " + message);
  link_.abort(status);
  __builtin_unreachable();  // g++ does not trust a virtual [[noreturn]]
}

void Team::dismiss() {
  const std::scoped_lock lock(conversation_);
  link_.send_to_each(1, size(), pack(Order()));
}

}  // namespace tilelife::driver
