// What a result records of the machine and the build that gave it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tilelife::driver {

struct Machine {
  struct Cache {
    int level;
    std::uint64_t bytes;
    int count;
  };

  // Text is empty where it is not known.
  std::string processor;
  std::string model;
  int sockets = 0;
  int cores = 0;
  int processors = 0;  // more than the cores, with SMT
  int numa_nodes = 0;
  std::uint64_t memory_bytes = 0;
  std::vector<Cache> caches;
  std::string allowed;  // the processors that the command may use
  std::string governor;
  std::string system;
  std::string compiler;
  std::string version;
  std::string date;
  bool simulated = false;

  // For people: each heading with its text. They are the same headings for any machine.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> facts() const;
  [[nodiscard]] std::string json() const;

  // Calls visit(key, field) for all but the caches.
  static void for_each_field(auto& self, const auto& visit) {
    visit("processor", self.processor), visit("model", self.model), visit("sockets", self.sockets);
    visit("cores", self.cores), visit("processors", self.processors), visit("numa_nodes", self.numa_nodes);
    visit("memory_bytes", self.memory_bytes), visit("allowed", self.allowed),
        visit("governor", self.governor);
    visit("system", self.system), visit("compiler", self.compiler), visit("version", self.version);
    visit("date", self.date), visit("simulated", self.simulated);
  }
};

// "L1" for level 0, and "memory" beyond so many levels of cache.
std::string level_name(std::size_t level, std::size_t levels);

}  // namespace tilelife::driver
