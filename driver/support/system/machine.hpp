// What this machine, and the control group that the process is in, allow.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace tilelife::driver {

inline constexpr int kMostThreads = 4096;

struct CgroupLimits {
  std::optional<std::uint64_t> memory_bytes;  // what is still free
  std::optional<double> cores;
};

// The tightest limits of the group and its ancestors, in either version of cgroups. `root` is put
// before /proc and /sys, for tests.
CgroupLimits cgroup_limits(const std::string& root = "");

// The cores that the process may run on, or fewer under a quota.
int default_threads(const CgroupLimits& limits);

// Three quarters of this process's share of what is free, since the process may pass the limit by a fifth.
std::uint64_t default_memory_limit(const CgroupLimits& limits);

std::uint64_t peak_memory_bytes();
std::string processor_name();

}  // namespace tilelife::driver
