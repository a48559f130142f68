#include "driver/tasks/ranks/member.hpp"

#include <fmt/format.h>

#include "driver/support/errors.hpp"
#include "driver/support/system/console.hpp"
#include "driver/support/system/machine.hpp"
#include "driver/support/system/memory_budget.hpp"
#include "driver/support/system/stopping.hpp"
#include "driver/tasks/machine/pinning.hpp"
#include "kernel/registry.hpp"

namespace tilelife::driver {
namespace {

tiles::EngineOptions options_here(const PartSettings& settings) {
  const CgroupLimits limits = cgroup_limits();
  const kernel::Kernel* kernel = settings.kernel.empty() ? nullptr : kernel::find_kernel(settings.kernel);
  if (kernel == nullptr && !settings.kernel.empty())
    throw BadValue("the kernel " + settings.kernel + " does not run on this processor");
  const std::size_t memory =
      settings.memory_limit != 0 ? settings.memory_limit : default_memory_limit(limits);
  return {kernel, threads_within(settings.threads != 0 ? settings.threads : default_threads(limits), memory),
          memory, settings.coasting};
}

}  // namespace

std::string Member::carry_out(const Order& order) {
  const std::string& details = order.details;
  if (order.task == Task::kOpen) {
    const auto settings = unpack<PartSettings>(details);
    const tiles::EngineOptions options = options_here(settings);
    if (!settings.pin.empty()) pin_threads(this_hardware().places(settings.pin, options.threads));
    parts_.try_emplace(order.part, link_, options);
  }
  if (order.task == Task::kClose) parts_.erase(order.part);
  if (order.task == Task::kOpen || order.task == Task::kClose) return "";
  Part& part = parts_.at(order.part);
  switch (order.task) {
    case Task::kSetRule:
      part.set_rule(unpack<RuleText>(details));
      break;
    case Task::kSoup:
      part.make_soup(unpack<SoupOrder>(details));
      break;
    case Task::kCopies:
      part.make_copies(unpack<CopiesOrder>(details));
      break;
    case Task::kFold:
      return pack(part.fold_copies(unpack<CopiesOrder>(details)));
    case Task::kAdd:
      part.add(unpack<std::vector<TileRecord>>(details));
      break;
    case Task::kErase:
      part.erase(unpack<Point>(details));
      break;
    case Task::kRecut:
      part.recut(unpack<Cuts>(details));
      break;
    case Task::kCountTiles:
      return pack(part.count_tiles());
    case Task::kWeigh:
      return pack(part.weigh_rows());
    case Task::kStep:
      return pack(part.step(unpack<StepOrder>(details)));
    case Task::kMeasure:
      return pack(part.measure(unpack<bool>(details)));
    case Task::kFetch:
      return pack(part.fetch(unpack<Box>(details)));
    default:
      return pack(part.count(unpack<CountOrder>(details)));
  }
  return pack(part.load());
}

Answer Member::obey(const Order& order) {
  Answer answer;
  try {
    // The cells are held to the limit by rank 0, which must hear of them even when they have passed it.
    const HeapUnlimited unlimited;
    answer.details = carry_out(order);
  } catch (const std::exception&) {
    const Failure failure = current_failure();
    answer = {.status = failure.status(),
              .details = fmt::format("rank {}: {}", link_.rank(), failure.what())};
    // The others may be waiting for this rank's tiles, and would never hear rank 0 again.
    if (order.task == Task::kRecut || order.task == Task::kStep) {
      Console(false).warn("tilelife-mpi: " + answer.details);
      link_.abort(answer.status);
    }
  }
  answer.signal = stopping_signal();
  return answer;
}

void Member::serve() {
  for (;;) {
    const auto order = unpack<Order>(link_.receive(0, Link::Channel::kOrders));
    if (order.task == Task::kDismiss) return link_.flush();
    link_.post(0, Link::Channel::kAnswers, pack(obey(order)));
  }
}

}  // namespace tilelife::driver
