#include "driver/support/system/machine.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>

#include "driver/support/text.hpp"
#include "tiles/threads/platform.hpp"

namespace tilelife::driver {
namespace {

std::optional<std::uint64_t> leading_number(std::string_view text) {
  text = trim(text, " \t:");
  std::uint64_t value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ec != std::errc()) return std::nullopt;
  return value;
}

// What follows the key on the first line that begins with it.
std::string text_in(const std::string& path, std::string_view key = "") {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return line.substr(key.size());
  }
  return "";
}

template <class Number>
void tighten(std::optional<Number>& limit, std::optional<Number> other) {
  if (other && (!limit || *other < *limit)) limit = other;
}

std::optional<double> quota_in_cores(std::string_view quota, std::string_view period) {
  const auto runs_for = leading_number(quota);
  const auto in_every = leading_number(period);
  if (!runs_for || !in_every || *in_every == 0) return std::nullopt;
  return static_cast<double>(*runs_for) / static_cast<double>(*in_every);
}

// What a group has left under a limit. Cached files count as used, but give way.
void tighten_memory(const std::string& folder, const char* limit_file, const char* usage_file,
                    const std::string& prefix, CgroupLimits& limits) {
  const auto limit = leading_number(text_in(folder + limit_file));
  if (!limit || *limit >= std::uint64_t{1} << 62) return;
  std::uint64_t used = leading_number(text_in(folder + usage_file)).value_or(0);
  for (const char* cache : {"active_file", "inactive_file"})
    used -= std::min(used, leading_number(text_in(folder + "/memory.stat", prefix + cache)).value_or(0));
  tighten(limits.memory_bytes, {*limit - std::min(used, *limit)});
}

std::string_view variable(const char* name) {
  const char* value = secure_getenv(name);
  return value != nullptr ? value : "";
}

// Slurm lists the tasks of each node in turn, as in "1,64(x3)".
std::optional<std::uint64_t> slurm_tasks_here() {
  std::uint64_t node = leading_number(variable("SLURM_NODEID")).value_or(0);
  for (const std::string_view entry : words(variable("SLURM_STEP_TASKS_PER_NODE"), ",")) {
    const std::size_t times = entry.find('x');
    const std::uint64_t nodes =
        times == std::string_view::npos ? 1 : leading_number(entry.substr(times + 1)).value_or(1);
    if (node < nodes) return leading_number(entry);
    node -= nodes;
  }
  return std::nullopt;
}

std::optional<RanksNearby> ranks_told;

// Version 2 of cgroups has one tree, which is no one controller's.
void read_group(const std::string& folder, std::string_view controller, CgroupLimits& limits) {
  if (controller.empty()) {
    for (const char* file : {"/memory.max", "/memory.high"})
      tighten_memory(folder, file, "/memory.current", "", limits);
    const std::string cpu = text_in(folder + "/cpu.max");
    tighten(limits.cores, quota_in_cores(cpu, std::string_view(cpu).substr(cpu.find(' ') + 1)));
  } else if (controller == "memory") {
    tighten_memory(folder, "/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_", limits);
  } else if (controller == "cpu") {
    tighten(limits.cores,
            quota_in_cores(text_in(folder + "/cpu.cfs_quota_us"), text_in(folder + "/cpu.cfs_period_us")));
  }
}

}  // namespace

CgroupLimits cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream memberships(root + "/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string_view> fields = split(line, ":");
    if (fields.size() < 3) continue;
    const std::string_view group =
        trim_end(std::string_view(line).substr(fields[0].size() + fields[1].size() + 2), "/");
    // Controllers that share a tree may be mounted in another order than they are listed, but each has a
    // link.
    for (const std::string_view controller : split(fields[1], ",")) {
      for (const std::string_view name : {controller, fields[1]}) {
        std::string folder = root + "/sys/fs/cgroup/" + std::string(name);
        for (const std::string_view step : split(group, "/"))
          read_group(folder.append(step) += '/', controller, limits);
      }
    }
  }
  return limits;
}

void set_ranks_nearby(RanksNearby ranks) { ranks_told = ranks; }

// The launchers of Open MPI, MPICH and Slurm do not say who shares cores, so those are taken to be our own.
RanksNearby ranks_nearby() {
  if (ranks_told) return *ranks_told;
  for (const auto ranks : {leading_number(variable("OMPI_COMM_WORLD_LOCAL_SIZE")),
                           leading_number(variable("MPI_LOCALNRANKS")), slurm_tasks_here()}) {
    if (ranks) return {.on_machine = static_cast<int>(std::clamp<std::uint64_t>(*ranks, 1, 1U << 30U))};
  }
  return {};
}

int default_threads(const CgroupLimits& limits) {
  const RanksNearby ranks = ranks_nearby();
  const int share = tiles::platform->processors() / ranks.on_same_cores;
  const double quota = limits.cores ? std::ceil(*limits.cores / ranks.on_machine) : share;
  return std::max(1, static_cast<int>(std::min<double>(share, quota)));
}

int threads_within(int threads, std::uint64_t memory_limit, std::uint64_t bytes_each) {
  return static_cast<int>(std::clamp<std::uint64_t>(memory_limit / bytes_each, 1, threads));
}

std::uint64_t default_memory_limit(const CgroupLimits& limits) {
  std::optional<std::uint64_t> bytes = limits.memory_bytes;
  if (const auto kibibytes = leading_number(text_in("/proc/meminfo", "MemAvailable")))
    tighten(bytes, {*kibibytes * 1024});
  if (bytes) *bytes /= static_cast<std::uint64_t>(ranks_nearby().on_machine);
  // A limit on address space must also cover libraries, stacks and the alignment of huge pages.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      tighten(bytes, {limit.rlim_cur / 3});
  }
  return bytes.value_or(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))) / 4 * 3;
}

// The figure from getrusage can be a parent's, inherited across exec.
std::uint64_t peak_memory_bytes() {
  return leading_number(text_in("/proc/self/status", "VmHWM")).value_or(0) * 1024;
}

}  // namespace tilelife::driver
