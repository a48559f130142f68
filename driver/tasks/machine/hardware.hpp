// The processors, caches and memory of this machine, by hwloc. HWLOC_SYNTHETIC puts a made-up one in its
// place.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

struct hwloc_topology;

namespace tilelife::driver {

// Processors, by the system's numbers.
using Cpus = std::vector<int>;

// As in "0-3,8".
std::string cpus_text(std::span<const int> cpus);

// "L1" for level 0, and "memory" beyond so many levels of cache.
inline std::string level_name(std::size_t level, std::size_t levels) {
  return level < levels ? "L" + std::to_string(level + 1) : "memory";
}

// For people: each heading with its text. They are the same headings for any machine.
using Facts = std::vector<std::pair<std::string, std::string>>;

// What a result records of the machine and the build that gave it.
struct Machine {
  std::string json;
  Facts facts;
  std::string processor;
  bool simulated = false;
};

class Hardware {
 public:
  // The calling thread must not be pinned yet.
  Hardware();

  [[nodiscard]] bool is_made_up() const;
  [[nodiscard]] Machine describe() const;

  // Where so many threads go under a value of --pin, in the order in which they work beside each other. The
  // places are fewer if there are no more, and none for "none". Ranks that share processors divide them.
  // Throws BadValue.
  [[nodiscard]] Cpus places(std::string_view pin, int threads) const;
  // For each level, the bytes of all the caches that these use.
  [[nodiscard]] std::vector<double> cache_bytes(const Cpus& cpus) const;
  // As in "socket 0, core 3".
  [[nodiscard]] std::string whereabouts(int cpu) const;

  // Keeps the calling thread to one processor, or else to all that it had.
  [[nodiscard]] bool bind(std::optional<int> cpu) const;

 private:
  std::shared_ptr<hwloc_topology> topology_;
  Cpus allowed_;  // with those that share most next to each other
};

const Hardware& this_hardware();

}  // namespace tilelife::driver
