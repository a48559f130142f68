// The processors, caches and memory of this machine, by hwloc. HWLOC_SYNTHETIC puts a made-up one in its
// place.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "driver/tasks/machine/description.hpp"

struct hwloc_topology;
struct hwloc_obj;

namespace tilelife::driver {

// Processors, by the system's numbers.
using Cpus = std::vector<int>;

// As in "0-3,8".
std::string cpus_text(std::span<const int> cpus);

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
  [[nodiscard]] std::vector<const hwloc_obj*> caches_of(int cpu) const;
  [[nodiscard]] Cpus parse_list(std::string_view text) const;
  [[nodiscard]] Cpus spread_over(const Cpus& cpus, std::size_t threads) const;

  std::shared_ptr<hwloc_topology> topology_;
  Cpus allowed_;  // with those that share most next to each other
};

const Hardware& this_hardware();

}  // namespace tilelife::driver
