#include "driver/support/system/machine.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <thread>

#include "driver/support/text.hpp"

namespace tilelife::driver {
namespace {

std::optional<std::uint64_t> leading_number(std::string_view text) {
  text = trim(text);
  std::uint64_t value = 0;
  return std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc()
             ? std::optional(value)
             : std::nullopt;
}

std::string first_line_of(const std::string& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return line;
}

// From a file of "key: value" or "key value" lines.
std::string field_of(const std::string& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return std::string(trim(std::string_view(line).substr(key.size()), " \t:"));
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
  const auto limit = leading_number(first_line_of(folder + limit_file));
  if (!limit || *limit >= std::uint64_t{1} << 62) return;
  std::uint64_t used = leading_number(first_line_of(folder + usage_file)).value_or(0);
  for (const char* cache : {"active_file", "inactive_file"})
    used -= std::min(used, leading_number(field_of(folder + "/memory.stat", prefix + cache)).value_or(0));
  tighten(limits.memory_bytes, {*limit - std::min(used, *limit)});
}

// As the launchers of Open MPI, MPICH and Slurm tell it.
std::uint64_t ranks_on_this_machine() {
  for (const char* name : {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "SLURM_STEP_TASKS_PER_NODE"}) {
    if (const char* value = secure_getenv(name))
      return std::max<std::uint64_t>(1, leading_number(value).value_or(1));
  }
  return 1;
}

void read_group(const std::string& folder, std::string_view controllers, CgroupLimits& limits) {
  if (controllers.empty()) {
    for (const char* file : {"/memory.max", "/memory.high"})
      tighten_memory(folder, file, "/memory.current", "", limits);
    const std::string cpu = first_line_of(folder + "/cpu.max");
    tighten(limits.cores, quota_in_cores(cpu, std::string_view(cpu).substr(cpu.find(' ') + 1)));
  }
  for (const std::string_view controller : words(controllers, ",")) {
    if (controller == "memory")
      tighten_memory(folder, "/memory.limit_in_bytes", "/memory.usage_in_bytes", "total_", limits);
    if (controller == "cpu") {
      tighten(limits.cores, quota_in_cores(first_line_of(folder + "/cpu.cfs_quota_us"),
                                           first_line_of(folder + "/cpu.cfs_period_us")));
    }
  }
}

}  // namespace

CgroupLimits cgroup_limits(const std::string& root) {
  CgroupLimits limits;
  std::ifstream memberships(root + "/proc/self/cgroup");
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string_view> fields = split(line, ":");
    if (fields.size() < 3) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + std::string(fields[1]);
    std::string_view group =
        trim_end(std::string_view(line).substr(fields[0].size() + fields[1].size() + 2), "/");
    for (; has_any_of(group, "/"); group = group.substr(0, group.rfind('/')))
      read_group(mount + std::string(group), fields[1], limits);
    read_group(mount, fields[1], limits);
  }
  return limits;
}

int default_threads(const CgroupLimits& limits) {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(std::thread::hardware_concurrency());
  return std::max(1, static_cast<int>(std::min<double>(cores, std::ceil(limits.cores.value_or(cores)))));
}

std::uint64_t default_memory_limit(const CgroupLimits& limits) {
  std::optional<std::uint64_t> bytes = limits.memory_bytes;
  if (const auto kibibytes = leading_number(field_of("/proc/meminfo", "MemAvailable")))
    tighten(bytes, {*kibibytes * 1024});
  if (bytes) *bytes /= ranks_on_this_machine();
  // A limit on address space must also cover libraries, stacks and the alignment of slabs.
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
      tighten(bytes, {limit.rlim_cur / 3});
  }
  return bytes.value_or(static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE))) / 4 * 3;
}

// The figure from getrusage can be a parent's, inherited across exec.
std::uint64_t peak_memory_bytes() {
  return leading_number(field_of("/proc/self/status", "VmHWM")).value_or(0) * 1024;
}

std::string processor_name() {
  const std::string name = field_of("/proc/cpuinfo", "model name");
  return name.empty() ? "unknown processor" : name;
}

}  // namespace tilelife::driver
