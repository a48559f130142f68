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

// How many ranks of a job, this one included, are on this machine, and how many may run on its cores.
struct RanksNearby {
  int on_machine = 1;
  int on_same_cores = 1;
  int place_on_cores = 0;  // among those
};

// Without this, they are taken from what launchers put in the environment.
void set_ranks_nearby(RanksNearby ranks);
RanksNearby ranks_nearby();

// This process's share of the cores that it may run on, or of a quota.
int default_threads(const CgroupLimits& limits);

// As many of `threads` as the limit has room for. Each has a stack and a heap of its own, which go uncounted.
int threads_within(int threads, std::uint64_t memory_limit,
                   std::uint64_t bytes_each = std::uint64_t{1} << 20);

// Three quarters of this process's share of what is free, since the process may pass the limit by a fifth.
std::uint64_t default_memory_limit(const CgroupLimits& limits);

std::uint64_t peak_memory_bytes();

}  // namespace tilelife::driver
